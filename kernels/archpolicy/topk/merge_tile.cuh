// A block's tile of unique keys in shared memory, within which each thread merges 8 items of two sorted runs.
#pragma once

#include <archpolicy/topk/selection.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

template <class Key>
struct merge_tile {
  static constexpr unsigned items = max_network_items;

  // A gap after each thread's items keeps the threads on different banks. A merge may look one thread past the end.
  Key places[(sort_threads + 2) * (items + 1)];

  __device__ Key& operator[](unsigned i) { return places[i + i / items]; }

  // Thread t's items become those from 8t on. It begins and ends with a barrier.
  __device__ void take(const Key (&local)[items]) {
    __syncthreads();
#pragma unroll
    for (unsigned j = 0; j < items; ++j) places[threadIdx.x * (items + 1) + j] = local[j];
    __syncthreads();
  }

  // Gives the items from `first` on of the merge of the runs that lie between `begin`, `middle` and `end`. No item
  // comes after `last`, which stands for those past the end.
  __device__ void merge(unsigned begin, unsigned middle, unsigned end, unsigned first, Key last, Key (&merged)[items]) {
    // The first items of the result are those of the left run up to `left`, and of the right one up to `sum - left`.
    const unsigned sum = first + middle;
    unsigned left = max_of(sum, begin + end) - end;
    for (unsigned high = min_of(first, middle); left < high;) {
      const unsigned at = (left + high) / 2;
      const Key a = (*this)[at];
      const Key b = (*this)[sum - 1 - at];
      left = a < b ? at + 1 : left;
      high = a < b ? high : at;
    }
    unsigned right = sum - left;
    const auto item_at = [&](unsigned at, unsigned limit) { return detail::either(at < limit, (*this)[at], last); };
    Key a = item_at(left, middle);
    Key b = item_at(right, end);
#pragma unroll
    for (Key& next : merged) {
      const bool is_left = a < b;
      next = detail::either(is_left, a, b);
      left += is_left ? 1 : 0;
      right += is_left ? 0 : 1;
      const Key following = item_at(is_left ? left : right, is_left ? middle : end);
      a = detail::either(is_left, following, a);
      b = detail::either(!is_left, following, b);
    }
  }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
