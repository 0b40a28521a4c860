// A block's merge sort of a tile, and the step that merges sorted runs in global memory. Both are stable. A
// caller whose items are all different says so with `Distinct`, which saves the work for ties.
#pragma once

#include <cstdint>

#include <archpolicy/core/math.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// Sorts `count` items by `<` into `items`, which is shared memory with room for `Threads * PerThread`. `load(i)` gives
// item `i`, and `last` must not be less than any. `PerThread` is a power of two. All threads make the call, and it ends
// in a barrier. Unlike cub::BlockMergeSort it stops once the items are one run, so a short input takes few passes.
template <unsigned PerThread, bool Distinct, class T, class Load>
__device__ __forceinline__ void block_merge_sort(T* items, unsigned count, const T& last, Load load) {
  static_assert((PerThread & (PerThread - 1)) == 0);
  const unsigned at = threadIdx.x * PerThread;
  const unsigned end = round_up(count, PerThread);

  // Each thread sorts its own items by odd-even transposition.
  T own[PerThread];
#pragma unroll
  for (unsigned i = 0; i < PerThread; ++i) own[i] = at + i < count ? load(at + i) : last;
#pragma unroll
  for (unsigned pass = 0; pass < PerThread; ++pass) {
#pragma unroll
    for (unsigned i = pass % 2; i + 1 < PerThread; i += 2) {
      const T a = own[i];
      const T b = own[i + 1];
      own[i] = b < a ? b : a;
      own[i + 1] = b < a ? a : b;
    }
  }

  for (unsigned run = PerThread;; run *= 2) {
#pragma unroll
    for (unsigned i = 0; i < PerThread; ++i) {
      if (at < end) items[at + i] = own[i];
    }
    __syncthreads();
    if (run >= end) return;

    // The merge path search finds where this thread's part of the merge starts in each of the two runs.
    const unsigned a_begin = at & ~(2 * run - 1);
    const unsigned a_end = a_begin + run;
    if (at < end && a_end < end) {
      const unsigned b_end = a_end + run < end ? a_end + run : end;
      unsigned a = at > a_begin + (b_end - a_end) ? at - (b_end - a_end) : a_begin;
      for (unsigned high = at < a_end ? at : a_end; a < high;) {
        const unsigned middle = (a + high) / 2;
        const bool b_wins = items[a_end + at - middle - 1] < items[middle];
        a = b_wins ? a : middle + 1;
        high = b_wins ? middle : high;
      }
      unsigned b = a_end + at - a;
      T from_a = a < a_end ? items[a] : last;
      T from_b = b < b_end ? items[b] : last;
#pragma unroll
      for (T& item : own) {
        // An item of the second run that ties with `last` must still beat the end of the first.
        const bool b_wins = (!Distinct && a >= a_end) || from_b < from_a;
        item = b_wins ? from_b : from_a;
        const unsigned next = b_wins ? ++b : ++a;
        const T loaded = next < (b_wins ? b_end : a_end) ? items[next] : last;
        from_a = b_wins ? from_a : loaded;
        from_b = b_wins ? loaded : from_b;
      }
    }
    __syncthreads();
  }
}

// `runs` holds `count` items in sorted runs of `run_length`, a power of two. Returns where the item at `slot` goes when
// each pair of runs is merged: its place in its own run, plus the items of the other run that come before it.
template <bool Distinct, class T>
__device__ __forceinline__ std::int64_t merged_slot(const T* runs, std::int64_t count, std::int64_t run_length,
                                                    std::int64_t slot, const T& item) {
  const std::int64_t own = slot & -run_length;
  const std::int64_t other = own ^ run_length;
  std::int64_t low = other;
  std::int64_t high = other + run_length < count ? other + run_length : count;
  while (low < high) {
    const std::int64_t middle = (low + high) / 2;
    if (!Distinct && other < own ? !(item < runs[middle]) : runs[middle] < item) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return (own & ~run_length) + (slot - own) + (low - other);
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
