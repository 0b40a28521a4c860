// Philox4x32-10, of Salmon, Moraes, Dror and Shaw (2011): 128 random bits for each key and counter.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include <archpolicy/core/compiler.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

__host__ __device__ inline uint4 philox(std::uint64_t key, uint4 counter) {
  auto low = static_cast<unsigned>(key);
  auto high = static_cast<unsigned>(key >> 32);
  for (int round = 0; round < 10; ++round, low += 0x9e3779b9, high += 0xbb67ae85) {
    const std::uint64_t first = std::uint64_t{0xd2511f53} * counter.x;
    const std::uint64_t second = std::uint64_t{0xcd9e8d57} * counter.z;
    counter = {static_cast<unsigned>(second >> 32) ^ counter.y ^ low, static_cast<unsigned>(second),
               static_cast<unsigned>(first >> 32) ^ counter.w ^ high, static_cast<unsigned>(first)};
  }
  return counter;
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
