#include "releases.hpp"

#include <algorithm>
#include <cstdio>
#include <iterator>
#include <stdexcept>

#include "release_table.hpp"

namespace inspector {

namespace {

constexpr release newest = all_releases[std::size(all_releases) - 1];

version driver_of_branch(version number) {
  if (number.major > newest.driver.major) {
    throw std::invalid_argument("driver " + std::to_string(number.major) +
                                " is newer than archpolicy's table: give the CUDA version that nvidia-smi shows");
  }
  version cuda;
  for (const release& row : all_releases) {
    if (!(number < row.driver) || (number.major == row.driver.major && number.minor == 0)) cuda = row.cuda;
  }
  return cuda;
}

}  // namespace

std::string to_string(version v) { return std::to_string(v.major) + "." + std::to_string(v.minor); }
std::string to_string(archpolicy::sm gpu) { return to_string(version{gpu.number / 10, gpu.number % 10}); }

std::string driver_name(version cuda) {
  for (const release& row : all_releases) {
    if (!(row.cuda < cuda) && !(cuda < row.cuda))
      return to_string(cuda) + " (" + std::to_string(row.driver.major) + ")";
  }
  return to_string(cuda);
}

version parse_driver(const std::string& text) {
  const char* digits = text.c_str() + std::min(text.find_first_not_of(" \t\r\nrR"), text.size());
  char major[4] = "";
  char minor[4] = "0";
  int end = 0;
  std::sscanf(digits, "%3[0-9] %n.%3[0-9] %n.%*3[0-9] %n", major, &end, minor, &end, &end);

  version cuda;
  if (end != 0 && digits[end] == '\0') {
    const version number{std::stoi(major), std::stoi(minor)};
    if (number.major >= 100) cuda = driver_of_branch(number);
    if (number.major >= 11 && number.major < 20) cuda = number;
  }
  if (!cuda) throw std::invalid_argument("'" + text + "' is not a driver from CUDA 11.0 (450) on, such as 12.8 or 570");
  return cuda;
}

std::vector<archpolicy::sm> gpus_of_generation(const std::string& name) {
  std::vector<archpolicy::sm> gpus;
  for (const generation& row : all_generations) {
    for (const version gpu : row.gpus) {
      if (gpu && name == row.name) gpus.push_back({gpu.major * 10 + gpu.minor});
    }
  }
  return gpus;
}

version first_driver_for_gpu(archpolicy::sm gpu) {
  for (const sm_toolkits& row : all_sm_toolkits) {
    if (row.sm == gpu.number) return row.first;
  }
  return {};
}

version last_driver_for_gpu(archpolicy::sm gpu) {
  const bool retired = std::count(std::begin(retired_sms), std::end(retired_sms), gpu.number) != 0;
  return retired ? last_driver_for_retired_sms : version{};
}

version first_driver_for_ptx(version isa) {
  // The two numbers have moved in step since CUDA 13.0, whose PTX is 9.0.
  if (newest.ptx < isa) return {isa.major + newest.cuda.major - newest.ptx.major, isa.minor};
  return std::find_if(std::begin(all_releases), std::end(all_releases),
                      [&](const release& row) { return !(row.ptx < isa); })
      ->cuda;
}

// From CUDA 11 on, a cubin loads on every driver of its toolkit's major version.
version first_driver_for_cubin(version toolkit) { return std::max(version{toolkit.major, 0}, all_releases[0].cuda); }

version first_driver_for_zstd() { return first_driver_with_zstd; }

version newest_major_release() { return {newest.cuda.major, 0}; }

}  // namespace inspector
