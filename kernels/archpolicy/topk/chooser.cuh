// Which path takes a top-k. The map of this folder:
//
//   enqueue.cuh                   checks the arguments
//   chooser.cuh, thresholds.cuh   this file, and its policy
//   options.cuh                   a call as the user gives it
//   params.cuh                    a call as the chooser and the kernels see it, and the writing of results
//   input.cuh                     pointers, iterators, functions, masks and segments
//   keys.cuh                      the order
//   copy_path.cuh                 a k that is the row's length
//   warp_path.cuh                 a warp for each row, and a small k
//   lanes_path.cuh, held_path.cuh some lanes or a block for each row, with held_family.cuh and bit_planes.cuh
//   block_path.cuh                a block for each long row
//   cluster_path.cuh              a cluster for each
//   grid_path.cuh                 any number of blocks for each
//   ragged_path.cuh               gives each row to one of those, through row_list.cuh
//   sorted_output.cuh             the sort that may follow, with selection.cuh, sort_selection.cuh, sort_in_lanes.cuh
//                                 and merge_selection.cuh
//
// The three paths for long rows share long_row_policy.cuh, and one search:
//
//   sample.cuh                    guesses a threshold
//   reader.cuh, filter.cuh        read the row through that, into a buffer of candidates
//   key_range.cuh, histogram.cuh  count the candidates into bins
//   radix_select.cuh              one pass of that, and the ranking of the boundary bin
//   team_search.cuh               the loop of passes for a block or a cluster
//   ticket_search.cuh             the loop of passes for the grid path
#pragma once

#include <archpolicy/common/host/chooser.cuh>
#include <archpolicy/topk/cluster_path.cuh>
#include <archpolicy/topk/copy_path.cuh>
#include <archpolicy/topk/ragged_path.cuh>
#include <archpolicy/topk/warp_path.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

template <class Source, class Index = int>
struct chooser {
  using T = item_in<Source>;
  using policy = thresholds;
  using paths =
      path_list<topk_copy<Source>, topk_ragged<Source, Index>, topk_warp<Source>, topk_lanes<Source>, topk_held<Source>,
                topk_cluster<Source>, topk_block<Source>, topk_block<Source, true>, topk_grid<Source, Index>>;
  static constexpr const char* name = "topk_paths";
  static constexpr const char* type_class = type_class_of<T>();
  static constexpr bool ignores_suffix = true;

  __host__ __device__ static constexpr policy select(target t) {
    // A warp's step is a minimum across its lanes, which is one instruction only with `redux` and a key of 32 bits.
    const bool has_quick_steps = sizeof(T) <= 4 && t.has(feature::redux_int);
    // Items of one byte are bound by arithmetic, and a block reads them at half the rate.
    const int in_flight = streaming_bytes_per_sm(t) / (sizeof(T) == 1 ? 2 : 1);
    const int widest_block = topk_cluster<Source>::select(t).threads;
    const int max_held = topk_held<Source>::select(t).threads * held_items;
    constexpr int tile_items_per_thread = sizeof(T) == 8 ? 4 : 16;
    constexpr int buffer_items = default_buffer_bytes / candidate_bytes<T>;

    // A factor with no reason beside it is a crossover. `thresholds` says which paths each one separates.
    policy p{};
    p.warp_tile_steps = has_quick_steps ? 24 : sizeof(T) == 8 ? 8 : 16;
    p.warp_steps = has_quick_steps ? 64 : sizeof(T) == 8 ? 12 : 32;
    p.warp_rows_per_sm = 128;
    p.lanes_items = warp_size / 2 * held_items;  // Up to here, a warp holds at least two rows at once.
    // The search of long rows does twice the work on items of 8 bytes, and the bit planes hardly more.
    p.held_items = sizeof(T) == 8 ? max_held : 5 * max_held / 8;
    p.held_items_per_k = 3;
    p.held_few_items = sizeof(T) == 8 ? max_held : 3 * max_held / 4;
    p.ragged_block_bytes = 6 * in_flight;
    p.ragged_rows_per_sm = 40;
    // A cluster pays once a row is more than the first three tiles of one wide block.
    p.cluster_min_items = 3 * tile_items_per_thread * widest_block;
    p.cluster_items_per_k = sizeof(T) == 8 ? 8 : 32;
    // Only items of one byte have a limit: a block reads its part again if their ties overflow its buffer.
    p.cluster_max_items = sizeof(T) == 1 ? bytes_per_tie * buffer_items : 1 << 30;
    p.block_bytes_per_row = (sizeof(T) == 8 ? 8 : 3) * streaming_bytes_per_sm(t) / 8;
    p.block_max_k = buffer_items / 2;  // The default buffer holds the candidates of this k.
    p.block_buffer_bytes = 2 * default_buffer_bytes;
    p.again_idle_bytes = 2 * in_flight;
    p.cluster_idle_bytes = (sizeof(T) == 8 ? 1 : 3) * in_flight;
    p.wide_idle_bytes = 3 * in_flight;
    p.waves_idle_bytes = 12 * in_flight;
    return p;
  }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
