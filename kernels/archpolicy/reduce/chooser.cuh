// Which path takes a reduction. The map of this folder:
//
//   enqueue.cuh                      checks the arguments
//   chooser.cuh                      this file
//   rows_path.cuh                    a warp, or part of one, for each row
//   grid_path.cuh                    any number of blocks for each row, and the joining of their totals
//   family.cuh                       the base of those paths
//   segments_path.cuh                the one path for segments, and its checks
//   share.cuh                        what a reducer is, and how warps divide a row
//   {sum,tree,extreme}_reducer.cuh   the sum of numbers, any associative operator, and argmin and argmax
//   unordered_reducer.cuh            a commutative operator, which is what CUB and Thrust ask for
//   pack_best.cuh                    the extreme of one vector's items
#pragma once

#include <archpolicy/common/host/chooser.cuh>
#include <archpolicy/reduce/grid_path.cuh>
#include <archpolicy/reduce/rows_path.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::reduce {

template <class In, class Out, class Op = plus, class Transform = unchanged, class Result = result_of<In, Out>>
struct chooser : reduce_family<In, Out, Op, Transform, Result> {
  using policy = thresholds;
  using reducer = typename chooser::reduce_family::reducer;
  using whole_grid = reduce_grid<In, Out, Op, Transform, Result>;
  using paths = path_list<reduce_rows<In, Out, Op, Transform, Result>, whole_grid>;
  static constexpr const char* name = "reduce_paths";

  // A warp is the quickest while it needs about one trip to memory, so the sizes are multiples of what it loads at
  // once. Its trips follow one another, and further rows on the SM hide them.
  __host__ __device__ static constexpr policy select(target t) {
    constexpr int warp = warp_size * reducer::lane_items(streaming_vectors) * sizeof(item_of<In>);
    return {warp, warp / 2, warps_per_sm(t) / 2 * warp};
  }

  // The scratch that serves one row of up to `length` items under any policy. A block has at least a warp's items.
  static std::size_t scratch_up_to(target, std::int64_t length) {
    const int max_blocks = max_threads_per_block * join_totals<reducer>::fan_in;
    return typename whole_grid::schedule{}.add_arrays(
        1, clamp_count(ceil_div<std::int64_t>(length, warp_size), max_blocks));
  }

  // The same for any batch of up to `items`. Rows have several blocks only while those are a few waves in all.
  static std::size_t scratch_for_rows(target code, const device& gpu, std::int64_t items) {
    const std::int64_t blocks = detail::max_over_policies<whole_grid>(code, [&](auto p) {
      return min_of(std::int64_t{p.waves} * gpu.sm_count * (gpu.max_threads_per_sm / p.threads), items);
    });
    return typename whole_grid::schedule{}.add_arrays(blocks, blocks);
  }
};

}  // namespace detail::reduce
ARCHPOLICY_DETAIL_END_NAMESPACE
