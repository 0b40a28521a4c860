// Seeded inputs, made on the device.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <type_traits>

#include "memory.cuh"

namespace bench {

// The name of a type in the CSV.
template <class T>
constexpr const char* type_name() {
  if (std::is_same_v<T, __half>) return "f16";
  if (std::is_same_v<T, __nv_bfloat16>) return "bf16";
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? "f32" : "f64";
  return sizeof(T) == 1 ? "i8" : sizeof(T) == 2 ? "i16" : sizeof(T) == 4 ? "i32" : "i64";
}

// SplitMix64's output for step `i`.
__host__ __device__ inline std::uint64_t random_bits(std::uint64_t i) {
  std::uint64_t h = (i + 1) * 0x9e3779b97f4a7c15;
  h = (h ^ h >> 30) * 0xbf58476d1ce4e5b9;
  h = (h ^ h >> 27) * 0x94d049bb133111eb;
  return h ^ h >> 31;
}

__device__ inline float random_normal(std::uint64_t i) {
  const std::uint64_t h = random_bits(i);
  return sqrtf(-2 * logf(static_cast<float>((h >> 40) + 1) * 0x1p-24f)) * cospif((h & 0xffffff) * 0x1p-23f);
}

// Uniform bits for an integer type, the standard normal distribution for any other.
template <class T>
struct random_item {
  __device__ T operator()(std::uint64_t i) const {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(random_bits(i));
    } else {
      return static_cast<T>(random_normal(i));
    }
  }
};

template <class T, class Make>
static __global__ void fill_kernel(T* items, std::size_t count, Make make) {
  const std::size_t step = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += step) items[i] = make(i);
}

// items[i] = make(i)
template <class T, class Make = random_item<T>>
void fill(T* items, std::size_t count, Make make = {}) {
  fill_kernel<<<2048, 512>>>(items, count, make);
  check(cudaGetLastError());
}

}  // namespace bench
