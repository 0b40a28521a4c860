// retune HEADER [--verbose] [--quick]: runs every job that was linked in, and adds its rows to those of the header.
#include <algorithm>
#include <fstream>

#include "jobs.cuh"
#include "stored_rows.hpp"

int main(int argc, char** argv) {
  if (argc < 2) return std::fputs("usage: retune HEADER [--verbose] [--quick]\n", stderr), 2;
  const auto has = [&](std::string_view option) { return std::find(argv + 2, argv + argc, option) != argv + argc; };
  tuning::options = {argv[1], has("--quick")};
  archpolicy::tuner tuner(stderr, has("--verbose"));
  try {
    std::ostringstream earlier;
    earlier << std::ifstream(argv[1], std::ios::binary).rdbuf();
    archpolicy::detail::tuning_job::rows_of(tuner) = tuning::read_rows(earlier.str());
  } catch (const std::runtime_error& error) {
    return std::fprintf(stderr, "%s is left as it is: %s\n", argv[1], error.what()), 1;
  }
  if (archpolicy::device gpu; !archpolicy::current_device(gpu).ok()) {
    return std::fprintf(stderr, "%s\n", archpolicy::current_device(gpu).message()), 1;
  }
  for (const tuning::job job : tuning::jobs()) {
    archpolicy::status outcome = job(tuner);
    if (outcome.declined()) {
      std::fprintf(stderr, "%s\n", outcome.message());
      continue;
    }
    // The header is written after each job, so that a later failure loses nothing.
    if (outcome.ok()) outcome = tuner.write(argv[1]);
    if (!outcome.ok()) return std::fprintf(stderr, "%s\n", outcome.message()), 1;
  }
  std::fprintf(stderr, "wrote %s\n", argv[1]);
}
