// What the sources of the tuning program share.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <archpolicy/tune.cuh>

#include <cstdint>
#include <string>
#include <vector>

namespace tuning {

struct settings {
  std::string header;
  bool is_quick;
};
inline settings options;

using job = archpolicy::status (*)(archpolicy::tuner&);

inline std::vector<job>& jobs() {
  static std::vector<job> all;
  return all;
}

// A source file adds its jobs by defining one of these.
struct add_jobs {
  add_jobs(std::initializer_list<job> added) { jobs().insert(jobs().end(), added); }
};

// Both ends of each size class and lengths between, as far as memory allows. One short of a power of two leaves the
// last tile nearly full, which is where a large tile is at its worst.
inline std::vector<long long> sizes(std::size_t bytes_per_item) {
  std::size_t free = 0;
  std::size_t total = 0;
  static_cast<void>(cudaMemGetInfo(&free, &total));
  std::vector<long long> fitting;
  for (const long long size : {10'000, 1 << 16, (1 << 17) - 1, 300'000, (1 << 20) - 1, 1 << 20, (1 << 21) - 1,
                               5'000'000, 12'000'000, (1 << 25) - 1, 1 << 25, (1 << 26) - 1, 250'000'000}) {
    if (fitting.empty() || size * bytes_per_item < free / 2) fitting.push_back(size);
  }
  return fitting;
}

}  // namespace tuning
