// Which path takes a top-k. The map of this folder:
//
//   enqueue.cuh                   checks the arguments
//   chooser.cuh                   this file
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

struct thresholds {
  // A warp takes a row if tiles * (k + `warp_tile_steps`) <= `warp_steps`, where a tile has 256 items.
  int warp_tile_steps;
  int warp_steps;
  int warp_rows_per_sm;  // It takes at most so many rows of a whole tile, and fewer of shorter ones.

  // Lanes take rows of up to `lanes_items`, unless those are few and k is large. A block holds those of up to
  // `held_items` plus `held_items_per_k` * k, or of up to `held_few_items` if there are no more rows than SMs. That
  // doubles where it saves the launch of a sort.
  int lanes_items;
  int held_items;
  int held_items_per_k;
  int held_few_items;

  // Ragged rows are listed by length if a block might have to read more than `ragged_block_bytes` of one, or if they
  // may be too long for lanes and are more than `ragged_rows_per_sm` * SMs.
  int ragged_block_bytes;
  int ragged_rows_per_sm;

  // With no more rows than SMs, a cluster takes those of more than `cluster_min_items` less `cluster_items_per_k` * k.
  int cluster_min_items;
  int cluster_items_per_k;
  int cluster_max_items;  // A block of a cluster takes at most this many.

  // Small blocks take rows of up to `block_bytes_per_row` * rows / SMs. They are slow to end a row with many
  // candidates, so k must be below `block_max_k`.
  int block_bytes_per_row;
  int block_max_k;

  int block_buffer_bytes;  // Their candidates must fit this much, since a larger buffer leaves room for fewer blocks.

  // The grid path costs some microseconds more, but keeps every SM busy. Another path may leave each SM idle for as
  // long as it takes to read this much.
  int cluster_idle_bytes;
  int wide_idle_bytes;
  int waves_idle_bytes;  // With more rows than SMs, this takes the place of those two.
  int again_idle_bytes;  // For rows that are read twice, this takes the place of all three.

  ARCHPOLICY_FIELDS(warp_tile_steps, warp_steps, warp_rows_per_sm, lanes_items, held_items, held_items_per_k,
                    held_few_items, ragged_block_bytes, ragged_rows_per_sm, cluster_min_items, cluster_items_per_k,
                    cluster_max_items, block_bytes_per_row, block_max_k, block_buffer_bytes, cluster_idle_bytes,
                    wide_idle_bytes, waves_idle_bytes, again_idle_bytes);
};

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

  static path_set suits(const policy& p, const device& gpu, target code, const problem& shape) {
    // Only the grid path, which is the fallback, has positions of 64 bits.
    if (shape.length > max_narrow_length) return path_mask(false, false, false, false, false, false, false, false);
    const std::int64_t k = shape.largest_k();
    const std::int64_t bytes = shape.length * std::int64_t{sizeof(T)};
    const bool is_one_wave = shape.rows <= gpu.sm_count;
    const int cluster = cluster_size(gpu, code, shape);
    const bool is_held =
        shape.length <= (is_one_wave ? std::int64_t{p.held_few_items} * (shape.sorted && k <= max_sorted_held_k ? 2 : 1)
                                     : p.held_items + p.held_items_per_k * k);
    const bool needs_classes =
        shape.rows > 1 && (bytes / max_of<std::int64_t>(gpu.sm_count / shape.rows, 1) > p.ragged_block_bytes ||
                           (shape.length > max_lanes_length && shape.rows * (is_held ? 1 : unheld_row_weight) >
                                                                   std::int64_t{p.ragged_rows_per_sm} * gpu.sm_count));

    // A block keeps its candidates in shared memory, and reads the row again if they do not fit. When k is a large part
    // of the row, the grid path does so too. That is bound by instructions, so it needs both block slots of every SM.
    // For one reading, a block on three quarters of the SMs can keep memory busy.
    const bool all_read_again = k * items_per_dense_winner > shape.length;
    const auto suits_team = [&](int blocks, int idle_bytes, bool holds) {
      const std::int64_t slots = !holds        ? 2 * gpu.sm_count
                                 : is_one_wave ? max_of(gpu.sm_count * 3 / 4, 1)
                                               : gpu.sm_count;
      const std::int64_t all = shape.rows * blocks;
      // The last wave leaves some slots without a block. The mean one could have read this many bytes meanwhile.
      const std::int64_t idle = bytes / blocks * ((is_one_wave ? slots : round_up(all, slots)) - all) / slots;
      return holds ? idle <= (is_one_wave ? idle_bytes : p.waves_idle_bytes)
                   : all_read_again && idle <= p.again_idle_bytes;
    };
    const std::int64_t room = largest_buffer(gpu.smem_per_sm);
    const bool cluster_pays = is_one_wave && shape.length + p.cluster_items_per_k * k > p.cluster_min_items;
    const bool suits_lanes =
        shape.length <= p.lanes_items && (k <= warp_size || shape.rows > few_rows_per_sm * gpu.sm_count);
    const bool suits_cluster =
        cluster_pays && shape.length / cluster <= p.cluster_max_items &&
        suits_team(cluster, p.cluster_idle_bytes, holds_candidates<topk_cluster<Source>>(code, shape, cluster * room));
    const bool suits_block = bytes <= grows_with_rows(0, p.block_bytes_per_row, max_items, shape.rows, gpu) &&
                             k < p.block_max_k &&
                             holds_candidates<topk_block<Source>>(code, shape, p.block_buffer_bytes);
    return path_mask(k == shape.length && shape.length > p.lanes_items, shape.is_ragged && needs_classes,
                     suits_warp(p, gpu, shape), suits_lanes, is_held, suits_cluster, suits_block,
                     suits_team(1, p.wide_idle_bytes, holds_candidates<topk_block<Source, true>>(code, shape, room)));
  }

 private:
  // These crossovers are not fields of the policy, so the tuner does not move them.
  static constexpr int max_sorted_held_k = 128;  // Up to this k, a block holds longer rows to save the sort's launch.
  static constexpr int unheld_row_weight = 4;    // A ragged row that is too long for the held path counts as so many.
  static constexpr int few_rows_per_sm = 4;  // With no more rows than this, lanes leave a k above 32 to the held path.
  static constexpr int max_warp_k = 24;      // Nearer to 32, the warp ranks several times k items in pairs.
  // Past one winner in so many items, the candidates are too many to keep, and every path reads the row twice.
  static constexpr int items_per_dense_winner = items_per_kept_candidate + 5;

  // Whether the items of a row that pass the sampled filter fit `bytes`. The bound on their number costs the host some
  // 50 ns, so k and the generous estimate 4 k + length / 16 settle most calls first.
  template <class Path>
  ARCHPOLICY_DETAIL_NOINLINE static bool holds_candidates(target code, const problem& shape, std::int64_t bytes) {
    const std::int64_t room = bytes / candidate_bytes<T>;
    if (shape.largest_k() > room) return false;
    if (min_of(shape.length, 4 * shape.largest_k() + shape.length / 16) <= room) return true;
    const long_row_policy policy =
        archpolicy::with_size_class<Path>(shape.items(), [code](auto path) { return policy_of<decltype(path)>(code); });
    return sample_plan<narrow_position>::of(shape, policy).survivors(shape.length, policy.threads) <= room;
  }

  static int cluster_size(const device& gpu, target code, const problem& shape) {
    using path = topk_cluster<Source>;
    const int size = cluster_size_to_fill(gpu.sm_count, shape.rows, largest_cluster_of(gpu.sm));
    const bool may_stay =
        size <= small_cluster ||
        (path::ties_fit_small_buffers(shape.length, size) &&
         holds_candidates<path>(code, shape, path::bound_for_small_buffers(size) * candidate_bytes<T>));
    return may_stay ? size : small_cluster;
  }

  static constexpr bool suits_warp(const policy& p, const device& gpu, const problem& shape) {
    constexpr std::int64_t tile = default_warp_items * warp_size;
    const std::int64_t tile_items = clamp<std::int64_t>(shape.length, warp_size, tile);
    return shape.k <= max_warp_k && shape.rows <= std::int64_t{p.warp_rows_per_sm} * gpu.sm_count * tile_items / tile &&
           ceil_div(shape.length, tile) * (shape.k + p.warp_tile_steps) <= p.warp_steps;
  }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
