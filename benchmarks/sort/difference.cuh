// Holds two results to the same bits.
#pragma once

#include <cstddef>

#include <archpolicy/common/device/order.cuh>

namespace bench {

template <class T>
static __global__ void find_difference(const T* a, const T* b, std::size_t count, int* found) {
  using bits = archpolicy::detail::unsigned_of<sizeof(T)>;
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    if (reinterpret_cast<const bits*>(a)[i] != reinterpret_cast<const bits*>(b)[i]) *found = 1;
  }
}

}  // namespace bench
