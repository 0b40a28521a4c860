// Shorthands for work within a warp of a one-dimensional block.
#pragma once

#include <archpolicy/primitives/warp.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

__device__ __forceinline__ unsigned lane_index() { return threadIdx.x % warp_size; }
__device__ __forceinline__ unsigned warp_index() { return threadIdx.x / warp_size; }

// Takes a condition that is the same in all lanes. The vote tells the compiler so, which then emits no second,
// divergent copy of each collective that follows.
__device__ __forceinline__ bool warp_uniform(bool condition) { return __any_sync(all_lanes, condition) != 0; }
__device__ __forceinline__ bool in_first_warp() { return warp_uniform(threadIdx.x < warp_size); }

__device__ __forceinline__ unsigned count_lanes(bool vote) { return __popc(__ballot_sync(all_lanes, vote)); }
__device__ __forceinline__ unsigned count_below(unsigned lanes) { return __popc(lanes & ((1u << lane_index()) - 1)); }

// All lanes make the call. The `peers` of a lane that is `wanted` get consecutive slots from `*count`, by one atomic
// addition. Other lanes may have other peers and another counter.
__device__ __forceinline__ unsigned take_slots(unsigned* count, unsigned peers, bool wanted) {
  const unsigned first = wanted && count_below(peers) == 0 ? atomicAdd(count, __popc(peers)) : 0;
  return archpolicy::shuffle(first, __ffs(static_cast<int>(peers)) - 1) + count_below(peers);
}

// The first index from `low` on that is not `is_before`, or `high`. The whole warp searches, with 32 probes a round.
template <class Index, class IsBefore>
__device__ __forceinline__ Index warp_partition_point(Index low, Index high, IsBefore is_before) {
  while (warp_uniform(low < high)) {
    const Index stride = (high - low + warp_size - 1) / warp_size;
    const Index at = low + (lane_index() + 1) * stride - 1;
    low += count_lanes(at < high && is_before(at)) * stride;
    if (low + stride - 1 < high) high = low + stride - 1;
  }
  return low;
}

// The lanes whose `flag` is not 0. Of a single bit, the compiler would make the condition in three instructions.
__device__ __forceinline__ unsigned lanes_with_flag(unsigned flag) {
#if ARCHPOLICY_DETAIL_ASM_HAS_PREDICATES
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }" : "+r"(flag));
  return flag;
#else
  return __ballot_sync(all_lanes, flag != 0);
#endif
}

// A word whose lowest `count` bits are set, or all 32 if it is more.
__device__ __forceinline__ unsigned low_bits(unsigned count) { return __funnelshift_lc(~0u, 0, count); }

// A barrier for the block's first `threads`, which are whole warps. The others may meanwhile wait in `__syncthreads`.
__device__ __forceinline__ void sync_first_threads(unsigned threads) {
  asm volatile("bar.sync 1, %0;" ::"r"(threads) : "memory");
}

// Every lane of a whole warp gets the sum.
template <class Arch>
__device__ __forceinline__ unsigned warp_sum([[maybe_unused]] Arch arch, unsigned value) {
  if constexpr (Arch::target.has(feature::redux_int)) {
    return detail::redux(arch, value, plus{}, true);
  } else {
#pragma unroll
    for (int distance = 1; distance < warp_size; distance *= 2) value += __shfl_xor_sync(all_lanes, value, distance);
    return value;
  }
}

// The inclusive sums over a whole warp. A shuffle itself says whether it had a source. Tests of the lane's number would
// be kept from one sum to the next, and leave a loop in between with too few predicates.
template <class Arch, class Count>
__device__ __forceinline__ Count warp_prefix_sum([[maybe_unused]] Arch arch, Count value) {
  if constexpr (sizeof(Count) == 4) {
#pragma unroll
    for (int distance = 1; distance < warp_size; distance *= 2) {
      asm volatile("{ .reg .pred p; .reg .u32 t; shfl.sync.up.b32 t|p, %0, %1, 0, 0xffffffff; @p add.u32 %0, %0, t; }"
                   : "+r"(value)
                   : "r"(distance));
    }
    return value;
  } else {
    return archpolicy::warp_scan(arch, value, plus{}).inclusive;
  }
}

// Every lane gets the minimum. `redux` needs no shuffle for that, which halves the time of a short loop around it.
template <class Arch, class Word>
__device__ __forceinline__ Word warp_min(Arch arch, Word value) {
  if constexpr (sizeof(Word) == 4 && Arch::target.has(feature::redux_int)) {
    return detail::redux(arch, value, minimum{}, true);
  } else {
    return archpolicy::shuffle(archpolicy::warp_reduce(arch, value, minimum{}), 0);
  }
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
