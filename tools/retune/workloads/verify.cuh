// Checks a result on the device, where it lies.
#pragma once

#include <cstdint>

#include "memory.cuh"

namespace bench {

template <class Test>
static __global__ void find_wrong(std::int64_t count, Test is_wrong, int* found) {
  const std::int64_t step = std::int64_t{gridDim.x} * blockDim.x;
  for (std::int64_t i = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += step) {
    if (is_wrong(i)) *found = 1;
  }
}

// Whether `is_wrong` is false for each index below `count`.
template <class Test>
static bool none_wrong(std::int64_t count, Test is_wrong) {
  static const array<int> found(1);
  check(cudaMemset(found.get(), 0, sizeof(int)));
  find_wrong<<<1024, 256>>>(count, is_wrong, found.get());
  check(cudaGetLastError());
  return found.read()[0] == 0;
}

}  // namespace bench
