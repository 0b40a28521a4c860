// The stable order of the keys that a block holds, by a merge sort of their indices. Its time hardly depends on the
// keys. It compares no key but those, and whatever `less` answers, all its accesses are within bounds.
#pragma once

#include <archpolicy/common/sample_sort/held_items.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sample_sort {

template <class Job, int Items, class Less>
class held_merge {
  using key = typename Job::key;
  using index = std::uint16_t;
  // The larger a thread's share, the less its searches count. An odd one keeps the threads on different banks.
  static constexpr unsigned share = max_of(Items, sizeof(key) <= 8 ? 13 : sizeof(key) <= 16 ? 9 : 3) | 1;

 public:
  __device__ held_merge(held_storage<Job, Items>& shared, const Less& less, unsigned count)
      : shared_(shared),
        less_(less),
        count_(count),
        first_(min_of(threadIdx.x * share, count)),
        last_(min_of(first_ + share, count)) {}

  // It ends in a barrier.
  __device__ void run() const {
    const int rounds = 32 - __clz(static_cast<int>(ceil_div(count_, share)) - 1);
    index* from = rounds % 2 == 0 ? shared_.order : shared_.counts;
    index* to = rounds % 2 == 0 ? shared_.counts : shared_.order;
    if (first_ < last_) order_share(from);
#pragma unroll 1
    for (int round = 0; round < rounds; ++round) {
      if (2 << round <= warp_size) {
        __syncwarp();
      } else {
        __syncthreads();
      }
      const unsigned begin = (threadIdx.x >> (round + 1) << (round + 1)) * share;
      const unsigned middle = min_of(begin + (share << round), count_);
      if (first_ < last_) merge(from, to, begin, middle, min_of(middle + (share << round), count_));
      index* const merged = to;
      to = from;
      from = merged;
    }
    __syncthreads();
    if constexpr (Job::compares) keep_every_item();
  }

 private:
  // Every pair is compared. The ranks have 4 bits each.
  __device__ void order_share(index* to) const {
    const unsigned size = last_ - first_;
    std::uint64_t ranks = 0xfedcba9876543210;
#pragma unroll 1
    for (unsigned j = 0; j < size; ++j) {
      key own = shared_.keys[first_ + j];
      unsigned passed = 0;
#pragma unroll
      for (unsigned i = 0; i + 1 < share; ++i) {
        if (i == j) break;
        if (less_(own, shared_.keys[first_ + i])) ranks += std::uint64_t{1} << 4 * i, ++passed;
      }
      ranks -= std::uint64_t{passed} << 4 * j;
      if constexpr (Job::compares) to[first_ + j] = static_cast<index>(first_);
    }
#pragma unroll
    for (unsigned j = 0; j < share; ++j) {
      if (j < size) to[first_ + (ranks >> 4 * j & 15)] = static_cast<index>(first_ + j);
    }
  }

  __device__ void merge(const index* from, index* to, unsigned begin, unsigned middle, unsigned end) const {
    // Search the merge path. The items before this thread's are those up to `left`, and those up to `sum - left`.
    const unsigned sum = first_ + middle;
    unsigned left = max_of(sum, begin + end) - end;
#pragma unroll 1
    for (unsigned high = min_of(first_, middle); left < high;) {
      const unsigned at = (left + high) / 2;
      const bool is_past = less_(shared_.keys[from[sum - 1 - at]], shared_.keys[from[at]]);
      left = is_past ? left : at + 1;
      high = is_past ? at : high;
    }

    // Merge serially from there, with the head of each run in registers.
    unsigned right = sum - left;
    unsigned left_index = from[min_of(left, end - 1)];
    unsigned right_index = from[min_of(right, end - 1)];
    key left_key = shared_.keys[left_index];
    key right_key = shared_.keys[right_index];
#pragma unroll 1
    for (unsigned i = first_; i < last_; ++i) {
      const bool is_right = right < end && (left >= middle || less_(right_key, left_key));
      to[i] = static_cast<index>(is_right ? right_index : left_index);
      const unsigned next = (is_right ? right : left) + 1;
      const unsigned next_index = from[min_of(next, end - 1)];
      const key next_key = shared_.keys[next_index];
      if (is_right) right = next, right_index = next_index, right_key = next_key;
      if (!is_right) left = next, left_index = next_index, left_key = next_key;
    }
  }

  // If `less` is no strict weak order, the merges may have named an item twice. Then the items stay as they lie.
  __device__ void keep_every_item() const {
    index* const is_named = shared_.counts;
    for (unsigned i = threadIdx.x; i < count_; i += held_threads) is_named[i] = 0;
    __syncthreads();
    for (unsigned i = threadIdx.x; i < count_; i += held_threads) is_named[shared_.order[i]] = 1;
    __syncthreads();
    bool lacks = false;
    for (unsigned i = threadIdx.x; i < count_; i += held_threads) lacks |= is_named[i] == 0;
    if (__syncthreads_or(lacks) == 0) return;
    for (unsigned i = threadIdx.x; i < count_; i += held_threads) shared_.order[i] = static_cast<index>(i);
    __syncthreads();
  }

  held_storage<Job, Items>& shared_;
  const Less& less_;
  unsigned count_;
  unsigned first_;
  unsigned last_;
};

}  // namespace detail::sample_sort
ARCHPOLICY_DETAIL_END_NAMESPACE
