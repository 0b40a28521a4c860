// The kernel that merges pairs of sorted runs of a large selection. A block makes one tile of the result. It finds
// where that tile begins and ends in both runs, and each thread then does the same within shared memory.
#pragma once

#include <archpolicy/common/device/registers.cuh>
#include <archpolicy/common/host/path.cuh>
#include <archpolicy/topk/selection.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

template <class Source, class Position>
struct merge_selection : path_family {
  using T = item_in<Source>;
  using unique_key = unique_key_of<T, Position>;
  using policy = sort_policy;
  static constexpr const char* name = "topk_merge";

  __host__ __device__ static constexpr policy select(target t) {
    const int wanted = sizeof(unique_key) == 8 ? 6 : 4;
    return {sort_threads, min_of(wanted, blocks_per_sm(t.limits(), sort_threads, 0)), true};
  }

  // The runs are whole tiles, but for the last.
  template <class Arch>
  __device__ static void run(Arch arch, const params<Source>& args, const sort_step<T, Position>& step) {
    constexpr unsigned items = sort_tile / sort_threads;
    __shared__ merge_tile<unique_key> tile;
    __shared__ Position cuts[2];
    archpolicy::release_next_kernel(arch);
    const selection<Source, Position> winners(args, blockIdx.x / step.blocks_per_row, step);
    const Position first = Position{blockIdx.x % step.blocks_per_row} * sort_tile;
    winners.pad(first / items + threadIdx.x, std::int64_t{step.blocks_per_row} * sort_threads);
    if (first >= winners.source.k) return;

    // Two warps find where the tile begins and ends in its pair of runs.
    const Position group = first & ~(2 * step.run - 1);
    const Position left_count = min_of(step.run, winners.source.k - group);
    const Position right_count = min_of(step.run, winners.source.k - group - left_count);
    const unique_key* const left = step.from + winners.base() + group;
    const unique_key* const right = left + left_count;
    const auto count = static_cast<unsigned>(min_of<Position>(winners.source.k - first, sort_tile));
    if (warp_uniform(warp_index() < 2)) {
      const Position cut = cut_by_warp(left, left_count, right, right_count, first - group + warp_index() * count);
      if (lane_index() == 0) cuts[warp_index()] = cut;
    }
    __syncthreads();

    // Load the two ranges between those cuts into shared memory, end to end.
    const auto from_left = static_cast<unsigned>(cuts[1] - cuts[0]);
    const unique_key* const left_items = left + cuts[0];
    const unique_key* const right_items = right + (first - group - cuts[0]) - from_left;
    unique_key held[items];
#pragma unroll
    for (unsigned j = 0; j < items; ++j) {
      const unsigned i = min_of(j * sort_threads + threadIdx.x, count - 1);
      held[j] = (i < from_left ? left_items : right_items)[i];
    }
#pragma unroll
    for (unsigned j = 0; j < items; ++j) tile[j * sort_threads + threadIdx.x] = held[j];
    __syncthreads();

    // Each thread merges 8 items. They pass through shared memory again, so that the stores are coalesced.
    tile.merge(0, from_left, count, min_of(threadIdx.x * items, count), winners.sentinel(), held);
    tile.store(held);
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < count; i += sort_threads) winners.put(first + i, tile[i]);
  }

 private:
  // How many of the first `merged` items of the result come from the left run.
  __device__ static Position cut_by_warp(const unique_key* left, Position left_count, const unique_key* right,
                                         Position right_count, Position merged) {
    const Position least = merged > right_count ? merged - right_count : 0;
    return detail::warp_partition_point(least, min_of(merged, left_count), [&](Position at) {
      const unique_key a = left[at];
      const unique_key b = right[merged - 1 - at];
      return a < b;
    });
  }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
