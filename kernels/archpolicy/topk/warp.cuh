// Shorthands for work within a warp.
#pragma once

#include <archpolicy/primitives/warp.cuh>

namespace archpolicy::kernels_detail::topk {

inline constexpr unsigned all_lanes = 0xffffffff;

__device__ __forceinline__ unsigned lane_index() { return threadIdx.x % warp_size; }
__device__ __forceinline__ unsigned warp_index() { return threadIdx.x / warp_size; }
// A condition on which the whole warp agrees. The vote tells the compiler so, which then emits no second, divergent
// copy of each collective that follows.
__device__ __forceinline__ bool agreed(bool condition) { return __any_sync(all_lanes, condition) != 0; }
__device__ __forceinline__ bool in_first_warp() { return agreed(threadIdx.x < warp_size); }

__device__ __forceinline__ unsigned count_lanes(bool vote) { return __popc(__ballot_sync(all_lanes, vote)); }
__device__ __forceinline__ unsigned count_below(unsigned lanes) { return __popc(lanes & ((1u << lane_index()) - 1)); }

// In every lane. `redux` gives that without the shuffle, which would double the time of the warp path's inner loop.
template <class Arch, class Word>
__device__ __forceinline__ Word warp_min(Arch, Word value) {
  if constexpr (sizeof(Word) == 4 && Arch::target.has(feature::redux_int)) {
    return __reduce_min_sync(all_lanes, value);
  } else {
    return shuffle(warp_reduce(Arch{}, value, minimum{}), 0);
  }
}

}  // namespace archpolicy::kernels_detail::topk
