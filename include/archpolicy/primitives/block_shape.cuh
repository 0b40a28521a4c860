// A thread's place in a block of any shape. The hardware makes warps of consecutive ranks.
#pragma once

#include <archpolicy/arch/current_arch.cuh>
#include <archpolicy/core/traits.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// Whether every launch has one row of exactly the policy's threads. Only the `Arch` of a family can promise that.
template <class Arch, class = void>
inline constexpr bool has_flat_block = false;
template <class Arch>
inline constexpr bool has_flat_block<Arch, std::enable_if_t<Arch::has_flat_block>> = true;

template <class Arch>
__device__ __forceinline__ int thread_rank() {
  if constexpr (has_flat_block<Arch>) {
    return static_cast<int>(threadIdx.x);
  } else {
    return static_cast<int>((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x);
  }
}

// The block's size, which is at most `Threads`.
template <class Arch, int Threads = max_threads_per_block>
__device__ __forceinline__ int block_threads() {
  if constexpr (has_flat_block<Arch>) {
    return Threads;
  } else {
    return min_of(static_cast<int>(blockDim.x * blockDim.y * blockDim.z), Threads);
  }
}

// `count`, or fewer if the block ends before so many threads from `first` on.
template <class Arch>
__device__ __forceinline__ int existing_threads(int count, [[maybe_unused]] int first = 0) {
  if constexpr (has_flat_block<Arch>) {
    return count;
  } else {
    return min_of(count, block_threads<Arch>() - first);
  }
}

// Whether the block has several warps, of which the last is short.
template <class Arch>
__device__ __forceinline__ bool has_short_warp() {
  return block_threads<Arch>() % warp_size != 0 && block_threads<Arch>() > warp_size;
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
