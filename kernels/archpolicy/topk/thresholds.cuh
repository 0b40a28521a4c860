// The policy of top-k's chooser. Each path's `suits` reads it.
#pragma once

#include <archpolicy/policy/fields.hpp>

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

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
