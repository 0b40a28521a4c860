// What the two paths that hold a row in registers share: their policy, and the way from a set of items to the output.
//
// The threads list their chosen items in shared memory, so that the stores to the output are coalesced. An item's bits
// are then read again, from the cache.
#pragma once

#include <archpolicy/common/device/sort_ptx.cuh>
#include <archpolicy/common/host/sizing.cuh>
#include <archpolicy/topk/bit_planes.cuh>
#include <archpolicy/topk/row_list.cuh>
#include <archpolicy/topk/sorted_output.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

struct held_policy {
  int threads;
  int min_blocks;

  ARCHPOLICY_FIELDS(threads, min_blocks);

  // Only the launches of the ragged path overlap.
  static constexpr bool dependent_launch = true;
  static constexpr bool waits_in_run = true;
};

// An entry is a thread's number times 32, plus the number of one of its items.
using list_entry = unsigned short;

// Writes an entry for each of a thread's chosen items.
__device__ __forceinline__ void list_chosen(unsigned chosen, unsigned thread, list_entry* to) {
  while (chosen != 0) {
    const unsigned i = 31 - __clz(static_cast<int>(chosen));
    chosen ^= 1u << i;
    *to++ = static_cast<list_entry>(thread * held_items + i);
  }
}

// How many of `count` unique keys are before `item`.
template <class Word>
__device__ __forceinline__ unsigned rank_among(const unique_key<Word, narrow_position>* keys, unsigned count,
                                               unique_key<Word, narrow_position> item) {
  unsigned negated = 0;
  ARCHPOLICY_DETAIL_TRY_UNROLL(4)
  for (unsigned j = 0; j < count; ++j) {
    const auto other = keys[j];
    detail::decrement_if_less(negated, other.key, other.position, item.key, item.position);
  }
  return -negated;
}

struct held_schedule : sorting_schedule {
  bool sorts;  // Whether the kernel sorts its selection itself.
};

template <class Source>
struct held_family : path_family {
  using T = item_in<Source>;
  using sort_key = unique_key_of<T, narrow_position>;
  using policy = held_policy;
  using schedule = held_schedule;
  static constexpr int shared_alignment = vector_bytes;
  static constexpr const char* type_class = class_of_source<Source>;

  // The threads that fill half of an SM. Each needs 32 registers beside those of its items.
  __host__ __device__ static constexpr int threads_in_half(target t) {
    return t.limits().regs_per_sm / 2 / (sizeof(T) == 8 ? 128 : 64);
  }

  // The bytes of shared memory for each listed item: its entry, and ahead of all those its key if the kernel sorts.
  __host__ __device__ static constexpr int listed_bytes(bool sorts) {
    return static_cast<int>(sizeof(list_entry) + (sorts ? sizeof(sort_key) : 0));
  }

  // The kernel sorts by comparing every pair. The factors are crossovers against a second launch: the pairs must
  // be few beside the items moved, and may be more if the rows are so few that the launch itself counts.
  static schedule schedule_sort(const resources<policy>& at, const problem& p) {
    schedule s{};
    const std::int64_t pairs = p.k <= 256 ? p.k * p.k : max_items;
    const bool saves_time = pairs <= 6 * (p.length + 2 * p.k) || (pairs <= 16 * p.length && p.rows <= at.sm_count) ||
                            (p.k <= warp_size && p.rows <= 64 * at.sm_count);
    s.sorts = p.sorted && p.k > 1 && saves_time;
    if (!s.sorts) s.template add_sort<T>(p, at.sm_count);
    return s;
  }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
