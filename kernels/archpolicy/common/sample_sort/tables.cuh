// The scratch of a sample sort, and the rule by which a part is split. path.cuh has the words.
#pragma once

#include <cmath>

#include <archpolicy/common/device/ptx_math.cuh>
#include <archpolicy/common/host/scratch.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sample_sort {

// More samples would hardly even out the children any further.
inline constexpr int max_samples_per_child = 128;

// The phases take turns: an even one has a ticket for each part of a level, and an odd one for each of their tiles.
struct phase {
  static constexpr unsigned over = ~0u;

  unsigned number;
  unsigned first_ticket;
  unsigned last_ticket;

  __device__ unsigned level() const { return number / 2; }
  __device__ bool is_of_tiles() const { return number % 2 != 0; }
};

// It starts as zeros, which make phase 0 with its one ticket. Blocks poll `now`, so it has a cache line of its own.
struct counters {
  alignas(128) unsigned tickets;
  alignas(128) unsigned done;
  // What the parts of this level have taken of each table.
  unsigned tiles;
  unsigned children;
  unsigned long long offsets;
  alignas(128) phase now;
};

// A part has a piece in each tile of its parent.
struct piece_list {
  std::int64_t first_tile;  // Where the tile of the first piece begins.
  std::uint64_t offsets;    // The index of that piece's offset in its tile. The next child's follows it.
  unsigned count;
  unsigned stride;  // From one piece's offset to the next one's.
};

struct tile_task {
  piece_list pieces;  // It has no count if the part's next tile says where it ends.
  std::int64_t to;
  std::int64_t place;     // Of its first item.
  std::uint64_t offsets;  // The index of the offsets that it writes: each child's, and then its size.
  unsigned splitters;
  unsigned first_piece;   // Among the part's.
  std::uint16_t skipped;  // So many items of that piece belong to the tile before.
  std::uint16_t size;
  std::uint16_t fan;
};

// The first item of a child.
template <class Key>
struct splitter {
  Key key;
  std::int64_t place;
};

struct level_plan {
  // Under a strict weak order, random splitters leave no part this deep. Under any other, its places divide it.
  static constexpr unsigned max_keyed_levels = 40;

  std::int64_t items;
  int leaf_items;  // The mean size that the last planned level aims at. It is at least half a tile.
  int levels;    // So many are planned. The last one writes to the spare arrays, and they take turns before and after.
  int root_fan;  // It is 0 if a block holds all the items.
  int max_fan;

  // A child's size scatters as the root of its count of samples. The mean leaves room for so many of those deviations,
  // and a part that is too large all the same costs four more phases. Those count for less in a long sort.
  static level_plan of(std::int64_t items, int tile_items, int max_fan) {
    const double deviations = items < 1 << 25 ? 4.5 : 3;
    const double tiles = static_cast<double>(items) / tile_items;
    level_plan plan{items, 0, 1, 0, 0};
    const double quick_fan = max_of(max_fan / 2, 2);
    for (double reach = min_of(32.0, quick_fan); reach < tiles;) reach = std::pow(quick_fan, ++plan.levels);
    const double samples = min_of<double>(max_samples_per_child, tile_items / std::pow(1.5 * tiles, 1.0 / plan.levels));
    plan.leaf_items = max_of(static_cast<int>(tile_items / (1 + deviations / std::sqrt(samples))), tile_items / 2);
    const double fan = std::pow(static_cast<double>(items) / plan.leaf_items, 1.0 / plan.levels);
    plan.root_fan = items <= tile_items ? 0 : min_of(static_cast<int>(std::ceil(fan)), max_fan);
    plan.max_fan = min_of(plan.root_fan * 4 / 3 + 4, max_fan);
    return plan;
  }

  __device__ bool writes_spare(unsigned level) const { return (levels - level) % 2 != 0; }

  // A part past the planned levels needs one more split to reach the spare arrays, or two if it lies there.
  __device__ int fan_of(std::int64_t size, unsigned level) const {
    if (level == 0) return root_fan;
    const float leaves = __fdividef(static_cast<float>(size), static_cast<float>(leaf_items));
    return clamp(__float2int_ru(writes_spare(level) ? leaves : rough_root(leaves)), 1, max_fan);
  }
};

// Levels take turns in the halves of `parts` and of `offsets`.
template <class Job>
struct work {
  level_plan plan;
  typename Job::spare spare;
  counters* counts;
  piece_list* parts;
  std::uint16_t* offsets;
  tile_task* tiles;
  splitter<typename Job::key>* splitters;
  std::uint64_t max_parts;
  std::uint64_t max_offsets;

  __device__ piece_list* parts_of(unsigned level) const { return parts + level % 2 * max_parts; }
  __device__ std::uint64_t first_offset_of(unsigned level) const { return level % 2 * max_offsets; }
};

template <class Job>
struct tables {
  level_plan plan;
  scratch_array<piece_list> parts;
  scratch_array<std::uint16_t> offsets;
  scratch_array<tile_task> tiles;
  scratch_array<splitter<typename Job::key>> splitters;

  // They hold any level of any input. Of `full` tiles' items, the spare arrays have at most as many parts that are
  // split, and those have at most twice as many children. Each of these adds a tile, and a child for rounding.
  static tables add_to(scratch_layout& scratch, const level_plan& plan, int tile_items) {
    const std::int64_t full = plan.items / tile_items + 1;
    const std::int64_t split = 2 * full + plan.max_fan;
    const std::int64_t parts = 2 * full + split + 2;
    return {plan, scratch.add<piece_list>(2 * parts),
            scratch.add<std::uint16_t>(2 * (full * (plan.max_fan + 1) + parts + split)),
            scratch.add<tile_task>(full + split), scratch.add<splitter<typename Job::key>>(parts)};
  }

  work<Job> in(unsigned char* data, const typename Job::spare& spare, counters* counts) const {
    return {plan,
            spare,
            counts,
            parts.in(data),
            offsets.in(data),
            tiles.in(data),
            splitters.in(data),
            parts.bytes / sizeof(piece_list) / 2,
            offsets.bytes / sizeof(std::uint16_t) / 2};
  }
};

}  // namespace detail::sample_sort
ARCHPOLICY_DETAIL_END_NAMESPACE
