// Seeded segments, whose offsets are made on the device.
#pragma once

#include "inputs.cuh"

namespace bench {

struct segment_shape {
  int count;
  int mean_length;
  bool is_skewed;  // Then a few hold most items. Otherwise each is from empty to twice the mean.

  // The size class of a reduce or a scan follows the count of segments.
  std::int64_t items() const { return count; }
  __host__ __device__ int all_items() const { return count * mean_length; }

  // Offset `i`, from 0 to `count`.
  __device__ int operator()(std::int64_t i) const {
    if (i == 0 || i == count) return static_cast<int>(i * mean_length);
    if (!is_skewed) return static_cast<int>(i * mean_length - random_bits(i) % mean_length);
    return static_cast<int>(all_items() / sqrt(1.0 + count - i) * i / count);
  }
};

// The segment that holds item `i`.
__device__ inline int segment_of(const int* offsets, int count, std::int64_t i) {
  int segment = 0;
  for (int step = 1 << 30; step > 0; step /= 2) {
    if (step < count - segment && offsets[segment + step] <= i) segment += step;
  }
  return segment;
}

}  // namespace bench
