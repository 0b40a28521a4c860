// The few warp collectives that top-k needs. CUB's headers would take longer to compile than all of its kernels.
#pragma once

#include <archpolicy/dispatch.cuh>

namespace archpolicy::kernels_detail::topk {

inline constexpr unsigned all_lanes = 0xffffffff;

__device__ __forceinline__ unsigned lane_index() { return threadIdx.x % warp_size; }
__device__ __forceinline__ unsigned warp_index() { return threadIdx.x / warp_size; }
__device__ __forceinline__ unsigned count_lanes(bool vote) { return __popc(__ballot_sync(all_lanes, vote)); }
__device__ __forceinline__ unsigned count_below(unsigned lanes) { return __popc(lanes & ((1u << lane_index()) - 1)); }

template <class Arch, class Word>
__device__ __forceinline__ Word warp_min(Arch, Word value) {
  if constexpr (sizeof(Word) == 4 && Arch::target.has(feature::redux_int)) {
    return __reduce_min_sync(all_lanes, value);
  } else {
#pragma unroll
    for (int distance = warp_size / 2; distance > 0; distance /= 2) {
      const Word other = __shfl_xor_sync(all_lanes, value, distance);
      value = other < value ? other : value;
    }
    return value;
  }
}

template <class Count>
__device__ __forceinline__ Count warp_inclusive_sum(Count value) {
#pragma unroll
  for (unsigned distance = 1; distance < warp_size; distance *= 2) {
    const Count lower = __shfl_up_sync(all_lanes, value, distance);
    if (lane_index() >= distance) value += lower;
  }
  return value;
}

// A slot for each lane that is here, with one atomic for them all.
template <class Count>
__device__ __forceinline__ Count claim_slot(Count* counter) {
  const unsigned here = __activemask();
  const unsigned below = count_below(here);
  Count first = 0;
  if (below == 0) first = atomicAdd(counter, static_cast<Count>(__popc(here)));
  return __shfl_sync(here, first, __ffs(static_cast<int>(here)) - 1) + below;
}

}  // namespace archpolicy::kernels_detail::topk
