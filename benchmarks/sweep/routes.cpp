// Fits the lines of the route table to a CSV of `bench_sweep_own`, and prints them. It needs no GPU.
//
//   bench_sweep_routes SM ORIGIN CSV...
#include <fstream>
#include <iostream>
#include <sstream>

#include "sweep/fit.hpp"

namespace {

// A case has a line for each mode.
void read_samples(const char* path, std::vector<sweep::sample>& samples) {
  std::ifstream csv(path);
  std::string line;
  if (!std::getline(csv, line)) throw std::runtime_error(std::string("cannot read ") + path);
  for (std::size_t mode = 0; std::getline(csv, line); mode = (mode + 1) % sweep::modes.size()) {
    std::istringstream cells(line);
    const auto next = [&](char end = ',') {
      std::string cell;
      return std::getline(cells, cell, end), cell;
    };
    sweep::sample& s = mode == 0 ? samples.emplace_back() : samples.back();
    s.call = next('/');
    s.call_class = next();
    s.variant = next();
    s.count = std::stoll(next());
    s.items = std::stoll(next());
    if (next() != "1") throw std::runtime_error("this case did not take our kernel: " + line);
    s.input = next();
    s.ours[mode] = std::stod(next());
    next();
    s.stock[mode] = std::stod(next());
  }
}

std::string count_text(long long count) {
  using namespace archpolicy::cub_detail;
  if (count == no_end) return "no_end";
  return count >= Mi   ? std::to_string(count / Mi) + " * Mi"
         : count >= Ki ? std::to_string(count / Ki) + " * Ki"
                       : std::to_string(count);
}

std::string lengths_text(const sweep::cub_lengths& cub) {
  if (cub.is_none()) return "never_cub";
  if (cub.is_all()) return "always_cub";
  const std::string below = cub.below > 0 ? ", " + count_text(cub.below) : "";
  const bool has_end = cub.to != archpolicy::cub_detail::no_end;
  return "{" + count_text(cub.from) + (has_end || cub.below > 0 ? ", " + count_text(cub.to) : "") + below + "}";
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 4) return std::cerr << "usage: bench_sweep_routes SM ORIGIN CSV...\n", 2;
  std::vector<sweep::sample> samples;
  for (int i = 3; i < argc; ++i) read_samples(argv[i], samples);
  for (const auto& [name, cases] : sweep::by_line(samples)) {
    std::cout << "    {\"" << name.first << "\", \"" << name.second << "\", " << argv[1] << ", "
              << lengths_text(sweep::fit(cases).cub) << ", " << argv[2] << "},\n";
  }
} catch (const std::exception& error) {
  return std::cerr << error.what() << '\n', 2;
}
