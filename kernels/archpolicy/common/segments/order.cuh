// The order in which a segment's items are joined. It depends on the segment's length alone, and for the sum of 1- and
// 2-byte items on its alignment. So equal segments have equal bits, whichever warps and blocks do them:
//
//   a chunk   is what a warp loads at once. chunk.cuh gives its total.
//   a span    is some consecutive chunks. Their totals are joined one by one.
//   a segment is up to `max_spans` spans. Their totals are joined one by one.
//
// A `Job` has:
//
//   in, shape             Its input, and its `segments`.
//   partial               What is joined.
//   term(item, position)  An item as a `partial`. A position counts from its segment's start.
//   scan                  A `segmented_scan`.
//   in_order()            Its operator, or a cheaper one for operands that are in the order of their items.
//   commutes              Whether the operator may take the terms in any order.
//   is_scan               If so, it has `out`, `is_exclusive` and `result(total)`. If not, it has
//                         `finish(segment, begin, total)`, where the total of no items does not exist.
#pragma once

#include <archpolicy/common/device/iterators.cuh>
#include <archpolicy/common/device/segmented_scan.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

struct segment_extent {
  std::int64_t segment;
  std::int64_t begin;
  std::int64_t length;
};

template <class Segments>
__device__ __forceinline__ segment_extent extent_of(Segments shape, std::int64_t segment) {
  const auto begin = static_cast<std::int64_t>(shape.begins[segment]);
  const auto end = static_cast<std::int64_t>(shape.ends[segment]);
  return {segment, begin, end > begin ? end - begin : 0};
}

template <class Job>
struct segment_order {
  using in_type = decltype(Job::in);
  using item = item_of<in_type>;
  using partial = typename Job::partial;
  using total = optional_total<partial>;
  static constexpr bool is_pointer = std::is_pointer_v<in_type>;
  static constexpr int threads = sizeof(item) <= 32 && sizeof(partial) <= 32 ? 256 : 128;
  static constexpr int warps = threads / warp_size;

  // A lane joins this many consecutive items, which take 16 registers. An iterator's items may be costly, so more lanes
  // share them.
  static constexpr int staged_bytes = max_of<int>(sizeof(item), Job::is_scan ? sizeof(partial) : 1);
  static constexpr int lane_items = floor_power_of_two(clamp(64 / staged_bytes, 1,
                                                             is_pointer     ? 16
                                                             : Job::is_scan ? 8
                                                                            : 4));
  static constexpr int tile_items = lane_items * warp_size;

  // Past one tile, a reduce in any order takes rows of 32 adjacent items, and needs no shared memory. Items of under 4
  // bytes would be bound by their loads, so they come in vectors.
  static constexpr bool takes_rows = Job::commutes && !Job::is_scan;
  static constexpr bool takes_vectors = is_pointer && sizeof(item) < 4 && alignof(item) == sizeof(item);
  static constexpr int max_rows =
      takes_vectors ? 64 / sizeof(item) : floor_power_of_two(clamp<int>(128 / sizeof(item), 1, is_pointer ? 32 : 16));
  static constexpr int max_chunk_items = takes_rows ? max_rows * warp_size : tile_items;

  // One thread joins the totals of a segment's spans, so they are about as many as the blocks of a large GPU.
  static constexpr int max_spans = sizeof(partial) <= 8 ? 512 : 64;

  __device__ static int chunk_items(std::int64_t length) {
    if (!takes_rows || length <= tile_items) return tile_items;
    if (is_pointer || length >= warps * max_chunk_items) return max_chunk_items;
    return ceil_div(static_cast<int>(length), threads) * warp_size;
  }

  // A span has 32 KiB of 4-byte items, or a multiple of that.
  __device__ static std::int64_t span_items(std::int64_t length) {
    constexpr std::uint64_t least = (takes_rows ? 1 : 2) * warps * max_chunk_items;
    return static_cast<std::int64_t>(least * ceil_div<std::uint64_t>(length, least * max_spans));
  }

  __device__ static total nothing(const Job& job) { return job.scan.without_init().init; }

  __device__ static void append(const Job& job, total& sum, const partial& later) {
    appender<decltype(job.in_order()), decltype(job.scan)::is_sum>{job.in_order()}(sum, later);
  }
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
