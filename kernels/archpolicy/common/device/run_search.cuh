// The merge of several sorted runs, in which each item finds its rank by a binary search in each other run.
#pragma once

#include <archpolicy/core/math.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

inline constexpr int interleaved_searches = 4;  // A thread makes so many at once, which hides their loads.

// `group` holds `count` items in runs of `run`. Returns how many are below `earlier_bound` in the runs before
// `local_run`, and below `later_bound` in those after it. `slices` threads share those runs. No item is below `Item{}`.
template <class Item, class Index>
__device__ __forceinline__ Index count_in_other_runs(const Item* group, Index count, Index run, unsigned local_run,
                                                     Item earlier_bound, Item later_bound, unsigned slice,
                                                     unsigned slices) {
  constexpr unsigned ways = interleaved_searches;
  const auto others = static_cast<unsigned>((count - 1) / run);
  const Index first_step = Index{1} << (63 - __clzll(static_cast<long long>(run)));
  Index before = 0;
  for (unsigned other = slice * ways; other < others; other += slices * ways) {
    // Start a search in each of the next `ways` runs. One past the last has a bound that no item is below.
    Index at[ways];
    Index end[ways];
    Item bound[ways] = {};
#pragma unroll
    for (unsigned i = 0; i < ways; ++i) {
      const bool exists = other + i < others;
      const bool is_earlier = other + i < local_run;
      at[i] = exists ? (other + i + (is_earlier ? 0 : 1)) * run : 0;
      end[i] = min_of(at[i] + run, count);
      if (exists) bound[i] = is_earlier ? earlier_bound : later_bound;
      before -= at[i];
    }
    // Advance them together, by halving steps, so that their loads overlap.
    for (Index size = first_step; size > 0; size /= 2) {
      Item seen[ways];
#pragma unroll
      for (unsigned i = 0; i < ways; ++i) seen[i] = group[min_of(at[i] + size, end[i]) - 1];
#pragma unroll
      for (unsigned i = 0; i < ways; ++i) at[i] = seen[i] < bound[i] ? min_of(at[i] + size, end[i]) : at[i];
    }
#pragma unroll
    for (const Index found : at) before += found;
  }
  return before;
}

// Several warps may share the work for 32 items, each with a slice of it. All threads make the call, and those of the
// first slice get their item's sum.
template <unsigned Threads, class Index>
__device__ __forceinline__ Index sum_of_slices(Index (&shares)[Threads], Index local, unsigned slices) {
  if (slices == 1) return local;
  shares[threadIdx.x] = local;
  __syncthreads();
  const unsigned block_items = Threads / slices;
  if (threadIdx.x >= block_items) return local;
  for (unsigned other = threadIdx.x + block_items; other < Threads; other += block_items) local += shares[other];
  return local;
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
