// The scratch of a reduce or a scan over segments, and the rule by which a segment is split among blocks.
#pragma once

#include <archpolicy/common/segments/order.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// A block has a thread for each.
inline constexpr int max_split_segments = 128;

struct segment_counters {
  std::uint64_t tickets;  // The low word counts those taken. blocks.cuh says what the high one is for.
  unsigned whole;         // These count the segments that asked for a place in each list.
  unsigned longest;
  unsigned next_longest;
  unsigned spans_done[max_split_segments];
};

template <class T>
struct segment_lists {
  segment_counters* counters;
  segment_extent* whole;  // The long segments that get a block each. It is null if there is only the blocks' launch.
  segment_extent* split;  // Those that many blocks share: the longest in its first half, and the next in its second.
  T* span_totals;
  unsigned whole_room;

  // Splitting costs about as long as four rounds of one block take.
  template <class Job>
  __host__ __device__ static constexpr std::int64_t min_split_length() {
    using order = segment_order<Job>;
    return (order::takes_rows ? 4 : 8) * order::warps * order::max_chunk_items;
  }

  // Fewer than `shares` segments can be longer than this. The quotient need not be exact, and the margin keeps it from
  // being too small.
  template <class Job>
  __device__ static std::int64_t max_whole_length(std::uint64_t all_items, int shares) {
    const float share = 1.001f * __fdividef(__ull2float_ru(all_items), static_cast<float>(shares));
    return max_of(min_split_length<Job>(), static_cast<std::int64_t>(share));
  }
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
