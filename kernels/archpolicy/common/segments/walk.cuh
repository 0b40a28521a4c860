// A warp's or a block's way through whole spans of one segment.
#pragma once

#include <archpolicy/common/segments/chunk.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// All threads of the team make the call. `Warps` is 1, or all of the block's, which then take a chunk each in a round
// and share their totals through `chunk_totals`.
//
// Only a segment that `MayBeShort` may fit one tile. It does the items from `from` up to `to`, and returns `sum` joined
// with their total. With `scans`, it writes their results too, and every thread gets that total. Without, only the
// first warp's lane 0 does.
template <int Warps, bool MayBeShort, class Arch, class Job, class Total = optional_total<typename Job::partial>>
__device__ __forceinline__ Total walk_spans(Arch arch, const Job& job,
                                            typename segment_tile<Arch, Job>::storage& shared,
                                            typename Job::partial* chunk_totals, const segment_extent& whole,
                                            std::int64_t from, std::int64_t to, Total sum,
                                            [[maybe_unused]] bool scans) {
  using order = segment_order<Job>;
  const int warp = Warps == 1 ? 0 : static_cast<int>(archpolicy::shuffle(warp_index(), 0));
  const int chunk = order::chunk_items(whole.length);
  const std::int64_t span = order::span_items(whole.length);
  std::int64_t span_end = from + span;
  Total in_span = order::nothing(job);
#pragma unroll 1
  for (int side = 0; from < to; side ^= Warps) {
    // Each warp reduces its chunk.
    const int round_items = clamp_count(to - from, Warps * chunk);
    const int count = archpolicy::shuffle(clamp(round_items - warp * chunk, 0, chunk), 0);
    segment_tile<Arch, Job> tile(shared, job);
    typename Job::partial own{};
    if (count > 0) {
      const std::int64_t position = from + warp * chunk;
      if constexpr (!order::takes_rows) {
        own = tile.reduce_chunk(whole.begin, position, count);
      } else if (MayBeShort && whole.length <= order::tile_items) {
        own = tile.reduce_chunk(whole.begin, 0, count);
      } else if constexpr (order::takes_vectors) {
        own = detail::reduce_in_vectors(arch, job, whole.begin, position, count);
      } else {
        own = detail::reduce_in_rows(arch, job, whole.begin, position, count);
      }
    }

    // Join the round's totals one by one, and note those before this warp's. The two sides of `chunk_totals` take
    // turns, which saves a second barrier.
    [[maybe_unused]] Total before = in_span;
    if constexpr (Warps == 1) {
      if (Job::is_scan || lane_index() == 0) order::append(job, in_span, own);
    } else {
      if (lane_index() == 0) chunk_totals[side + warp] = own;
      __syncthreads();
      if (Job::is_scan || threadIdx.x == 0) {
#pragma unroll
        for (int i = 0; i < Warps; ++i) {
          if (i == warp) before = in_span;
          if (i * chunk < round_items) order::append(job, in_span, chunk_totals[side + i]);
        }
      }
    }
    if constexpr (Job::is_scan) {
      if (scans && count > 0) {
        Total prefix = sum;
        if (before.exists) order::append(job, prefix, before.value);
        tile.scan(prefix);
      }
    }

    // At the end of a span, its total joins those of the earlier ones.
    from += round_items;
    if (from == span_end || from == to) {
      if (in_span.exists) order::append(job, sum, in_span.value);
      in_span = order::nothing(job);
      span_end += span;
    }
  }
  return sum;
}

// One warp does a whole segment.
template <bool MayBeShort, class Arch, class Job>
__device__ __forceinline__ void do_by_warp(Arch arch, const Job& job, typename segment_tile<Arch, Job>::storage& shared,
                                           const segment_extent& whole) {
  const auto start = Job::is_scan ? job.scan.init : segment_order<Job>::nothing(job);
  [[maybe_unused]] const auto sum =
      detail::walk_spans<1, MayBeShort>(arch, job, shared, nullptr, whole, 0, whole.length, start, true);
  if constexpr (!Job::is_scan) {
    if (lane_index() == 0) job.finish(whole.segment, whole.begin, {sum.value, whole.length > 0});
  }
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
