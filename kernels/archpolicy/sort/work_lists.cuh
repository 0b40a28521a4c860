// The lists by which segments reach the kernel for their length.
#pragma once

#include <archpolicy/sort/radix_passes.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sort {

// They start as zeros. Each counter that takes atomic additions has a cache line of its own.
struct list_counts {
  alignas(128) unsigned for_warps;
  alignas(128) unsigned for_blocks;
  alignas(128) big_count reserved;  // The high word counts long segments, and the low one their tiles.
  unsigned tiles;                   // Those that were stored.
};

// A list may be too short for the segments, or be missing. Its count then says so, and its reader looks through all the
// segments instead.
struct work_lists {
  list_counts* counts;  // It is null for a batch, and where the scratch has no room for lists.
  span* for_warps;
  span* for_blocks;
  tile_span* tiles;
  big_count* histograms;
  std::int64_t min_tiled;  // Shorter segments leave the room for tiles to the longer ones.
  unsigned warps_room;
  unsigned blocks_room;
  unsigned tiles_room;
  unsigned histograms_room;
  int warp_items;
  int tile_items;
  int histogram_size;

  // All lanes make the call, and those that are to `list` their segment say so.
  __device__ void add(span segment, bool list) const {
    if (counts == nullptr || !warp_uniform(list)) return;
    append(for_warps, counts->for_warps, warps_room, segment, list && segment.length <= warp_items);
    append(for_blocks, counts->for_blocks, blocks_room, segment, segment.length > warp_items);
  }

  // One warp offers a long segment to the radix kernel, and learns whether there was room. One addition reserves a
  // histogram and consecutive tiles. So the segments that fit are the first to have asked, and their tiles have no gap.
  __device__ bool add_tiles(span segment) const {
    if (tiles_room == 0 || segment.length < min_tiled) return false;
    const std::int64_t count = ceil_div<std::int64_t>(segment.length, tile_items);
    if (count > tiles_room) return false;
    big_count reserved = lane_index() == 0 ? atomicAdd(&counts->reserved, (big_count{1} << 32) + count) : 0;
    reserved = archpolicy::shuffle(reserved, 0);
    const auto first_tile = static_cast<unsigned>(reserved);
    const auto index = static_cast<unsigned>(reserved >> 32);
    if (first_tile + count > tiles_room || index >= histograms_room) return false;

    if (lane_index() == 0) atomicMax(&counts->tiles, static_cast<unsigned>(first_tile + count));
    for (int i = static_cast<int>(lane_index()); i < histogram_size; i += warp_size) {
      histograms[std::int64_t{index} * histogram_size + i] = 0;
    }
    for (std::int64_t i = lane_index(); i < count; i += warp_size) {
      const std::int64_t first = i * tile_items;
      tiles[first_tile + i] = {segment.begin, first, clamp_count(segment.length - first, tile_items), index};
    }
    return true;
  }

 private:
  __device__ static void append(span* to, unsigned& count, unsigned room, span segment, bool wanted) {
    const unsigned lanes = __ballot_sync(all_lanes, wanted);
    if (lanes == 0) return;
    const unsigned at = take_slots(&count, lanes, wanted);
    if (wanted && at < room) to[at] = segment;
  }
};

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
