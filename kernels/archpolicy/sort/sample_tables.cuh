// The scratch of the sample path, and the rule by which a part is split. sample_path.cuh has the words.
#pragma once

#include <archpolicy/sort/job.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sort {

// The phases take turns: an even one has a ticket for each part of a level, and an odd one for each of their tiles.
struct sample_phase {
  static constexpr unsigned over = ~0u;

  unsigned number;
  unsigned first_ticket;
  unsigned last_ticket;

  __device__ unsigned level() const { return number / 2; }
  __device__ bool is_of_tiles() const { return number % 2 != 0; }
};

// It starts as zeros, which make phase 0 with its one ticket. Blocks poll `phase`, so it has a cache line of its own.
struct sample_counters {
  alignas(128) unsigned tickets;
  alignas(128) unsigned done;
  // What the parts of this level have taken of each table.
  unsigned tiles;
  unsigned children;
  unsigned long long offsets;
  unsigned long long entries;
  alignas(128) sample_phase phase;
};

// A part has a piece in each tile of its parent.
struct part_task {
  std::int64_t parent_begin;
  std::uint64_t offsets;  // The index of the first piece's offset. The next child's follows it.
  unsigned pieces;
  unsigned stride;  // From one piece's offset to the next one's.
};

struct tile_task {
  std::int64_t to;
  std::int64_t place;     // Of its first item.
  std::int64_t source;    // Where the parent's tile that has its first piece begins.
  std::uint64_t entries;  // The index of that piece's entry.
  std::uint64_t offsets;  // The index of the offsets that it writes: each child's, and then its size.
  unsigned pieces;
  unsigned splitters;
  int size;
  int fan;
};

// A part that is split lists its pieces, and then an end. An entry has the piece's place and its offset in its tile.
struct piece_entry {
  std::uint64_t word;

  __device__ static piece_entry of(std::int64_t place, unsigned offset) {
    return {static_cast<std::uint64_t>(place) << 16 | offset};
  }
  __device__ std::int64_t place() const { return static_cast<std::int64_t>(word >> 16); }
  __device__ unsigned offset() const { return static_cast<std::uint16_t>(word); }
};

// The first item of a child.
struct splitter {
  std::uint64_t key;  // As `key_order` gives it.
  std::int64_t place;
};

struct sample_plan {
  std::int64_t items;
  int leaf_items;  // The mean size that the last planned level aims at. It is at least half a tile.
  int levels;  // So many are planned. The last one writes to the spare arrays, and they take turns before and after.
  int root_fan;
  int max_fan;

  __device__ bool writes_spare(unsigned level) const { return (levels - level) % 2 != 0; }

  // A part past the planned levels needs one more split to reach the spare arrays, or two if it lies there.
  __device__ int fan_of(std::int64_t size, unsigned level) const {
    if (level == 0) return root_fan;
    const float leaves = __fdividef(static_cast<float>(size), static_cast<float>(leaf_items));
    return clamp(__float2int_ru(writes_spare(level) ? leaves : sqrtf(leaves)), 1, max_fan);
  }
};

template <class Keys, class Value>
struct sample_work {
  sample_plan plan;
  arrays<Keys, Value> spare;
  sample_counters* counters;
  part_task* parts;  // Of this level and of the next, which take turns in its halves.
  unsigned max_parts;
  tile_task* tiles;
  splitter* splitters;
  std::uint16_t* offsets;
  piece_entry* entries;

  __device__ part_task* parts_of(unsigned level) const { return parts + std::size_t{level % 2} * max_parts; }
};

struct sample_tables {
  scratch_array<part_task> parts;
  scratch_array<tile_task> tiles;
  scratch_array<splitter> splitters;
  scratch_array<std::uint16_t> offsets;
  scratch_array<piece_entry> entries;
  unsigned max_parts;

  // They hold any level of any input. Of `full` tiles' items, the spare arrays have at most as many parts that are
  // split, and those have at most twice as many children. Each of these adds a tile, and two children for rounding.
  static sample_tables add_to(scratch_layout& scratch, const sample_plan& plan, int tile_items) {
    const std::int64_t full = plan.items / tile_items + 1;
    const std::int64_t parts = 6 * full + 2 * plan.max_fan;
    const std::int64_t pieces = full * (plan.max_fan + 1) + 2 * parts;
    return {scratch.add<part_task>(2 * parts),  scratch.add<tile_task>(parts / 2), scratch.add<splitter>(parts),
            scratch.add<std::uint16_t>(pieces), scratch.add<piece_entry>(pieces),  static_cast<unsigned>(parts)};
  }
};

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
