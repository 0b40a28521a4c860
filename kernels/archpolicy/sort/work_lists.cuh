// The lists by which segments reach the kernel for their length.
#pragma once

#include <archpolicy/sort/radix_passes.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sort {

// They start as zeros.
struct list_counts {
  alignas(128) unsigned for_warps;
  alignas(128) unsigned for_blocks;
  alignas(128) big_count reserved;  // The long segments above 32 bits, and their tiles below.
  unsigned tiles;                   // Those that were stored.
};

// Each list has room for all that disjoint segments within the array can put there. No others are stored.
struct work_lists {
  list_counts* counts;  // It is null for a batch, which needs no lists.
  span* for_warps;
  span* for_blocks;
  tile_span* tiles;
  big_count* histograms;
  unsigned warps_room;
  unsigned blocks_room;
  unsigned tiles_room;
  unsigned histograms_room;
  int warp_items;
  int block_items;
  int tile_items;
  int histogram_size;

  // All lanes make the call, and those that are to `list` their segment say so.
  __device__ void add(span own, bool list) const {
    if (!warp_uniform(list)) return;
    append(for_warps, counts->for_warps, warps_room, own, list && own.length <= warp_items);
    append(for_blocks, counts->for_blocks, blocks_room, own, own.length > warp_items && own.length <= block_items);
    add_tiles(own);
  }

  // The same for only those segments that no block can hold. One addition reserves a histogram and consecutive tiles.
  // So the segments that fit are the first to have asked, and their tiles have no gap.
  __device__ void add_tiles(span own) const {
    bool wanted = own.length > block_items;
    big_count reserved = 0;
    if (wanted) {
      const std::int64_t count = ceil_div<std::int64_t>(own.length, tile_items);
      wanted = count <= tiles_room;
      if (wanted) reserved = atomicAdd(&counts->reserved, (big_count{1} << 32) + count);
      const std::int64_t end = static_cast<unsigned>(reserved) + count;
      wanted = wanted && end <= tiles_room && reserved >> 32 < histograms_room;
      if (wanted) atomicMax(&counts->tiles, static_cast<unsigned>(end));
    }
    for (unsigned lanes = __ballot_sync(all_lanes, wanted); lanes != 0; lanes &= lanes - 1) {
      const int lane = __ffs(static_cast<int>(lanes)) - 1;
      const span each = archpolicy::shuffle(own, lane);
      const big_count at = archpolicy::shuffle(reserved, lane);
      const auto segment = static_cast<unsigned>(at >> 32);
      for (int i = static_cast<int>(lane_index()); i < histogram_size; i += warp_size) {
        histograms[std::int64_t{segment} * histogram_size + i] = 0;
      }
      for (std::int64_t i = lane_index(); i * tile_items < each.length; i += warp_size) {
        const std::int64_t first = i * tile_items;
        tiles[static_cast<unsigned>(at) + i] = {each.begin, first, clamp_count(each.length - first, tile_items),
                                                segment};
      }
    }
  }

 private:
  __device__ static void append(span* to, unsigned& count, unsigned room, span own, bool wanted) {
    const unsigned lanes = __ballot_sync(all_lanes, wanted);
    if (lanes == 0) return;
    const unsigned first = lane_index() == 0 ? atomicAdd(&count, __popc(lanes)) : 0;
    const unsigned at = archpolicy::shuffle(first, 0) + count_below(lanes);
    if (wanted && at < room) to[at] = own;
  }
};

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
