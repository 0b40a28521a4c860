// The sweep's problems. Every size is uniform in its logarithm.
#pragma once

#include <cub/device/device_scan.cuh>

#include "../workloads/shapes.cuh"
#include "variant.cuh"

namespace sweep {

inline constexpr int max_count = 1 << 22;  // Of rows or segments.

// The length of segment `i`.
struct segment_length {
  static constexpr const char* names[] = {"equal", "uniform", "power law", "one long"};

  int kind;
  int mean;
  int count;
  std::uint64_t seed;

  __device__ long long operator()(std::uint64_t i) const {
    const double fraction = static_cast<double>((bench::random_bits(seed + i) >> 11) + 1) * 0x1p-53;
    if (kind == 0) return mean;
    if (kind == 1) return llround(2 * mean * fraction);
    // Pareto's, with an index of 1.2, whose mean is six times its least.
    if (kind == 2) return llround(fmin(mean / 6.0 * pow(fraction, -1 / 1.2), 1.0 * mean * count));
    return i == seed % count ? 1LL * mean * count / 2 : llround(mean * fraction);
  }
};

struct at_most {
  const long long* offsets;
  long long limit;

  __device__ int operator()(std::uint64_t i) const { return static_cast<int>(min(offsets[i], limit)); }
};

class problem_source {
 public:
  explicit problem_source(int* offsets) : offsets_(offsets) {}

  // Sets the sizes of `p` and its offsets, and returns the name of its kind of input.
  const char* draw(problem& p, const variant& v, int room, bench::shape_source& source) {
    const int max_items = std::min(v.max_items, room);
    p.items = static_cast<int>(source.log_uniform(100, max_items));
    p.run = static_cast<int>(source.log_uniform(1, 1000));
    p.share = static_cast<int>(source.one_in(2) ? source.log_uniform(1, 128) : 256 - source.log_uniform(8, 128));
    if (v.form == shape::array) return "random";
    p.count = static_cast<int>(source.log_uniform(1, std::min(p.items / 2, max_count)));
    const int mean = p.items / p.count;
    p.items = p.count * mean;
    if (v.form == shape::rows) return "equal";

    const auto seed = static_cast<std::uint64_t>(source.log_uniform(1 << 30, 1LL << 50));
    const segment_length length{static_cast<int>(bench::random_bits(seed) % 4), mean, p.count, seed};
    bench::fill(sums_.get(), p.count + 1, length);
    std::size_t bytes = scratch_.size();
    bench::check(cub::DeviceScan::ExclusiveSum(scratch_.get(), bytes, sums_.get(), p.count + 1));
    bench::fill(offsets_, p.count + 1, at_most{sums_.get(), max_items});
    bench::check(cudaMemcpy(&p.items, offsets_ + p.count, sizeof(int), cudaMemcpyDeviceToHost));
    p.items = std::max(p.items, 1);
    return segment_length::names[length.kind];
  }

 private:
  int* offsets_;
  bench::array<long long> sums_{max_count + 1};
  bench::array<char> scratch_{4 << 20};
};

}  // namespace sweep
