// The kernel that sorts each row's selection by unique key. sorted_output.cuh says which steps a call takes.
#pragma once

#include <archpolicy/common/device/digit_tile.cuh>
#include <archpolicy/common/device/run_search.cuh>
#include <archpolicy/common/host/path.cuh>
#include <archpolicy/topk/sort_in_lanes.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

template <class Source, class Position>
struct sort_selection : path_family {
  using T = item_in<Source>;
  using unique_key = unique_key_of<T, Position>;
  using tile = digit_tile<unique_key, no_value, sort_threads, most_network_items, false>;
  static constexpr const char* name = "topk_sort";

  struct policy {
    int threads;
    int min_blocks;
    bool dependent_launch;
  };

  __host__ __device__ static constexpr policy select(target) {
    return {sort_threads, sizeof(unique_key) == 8 ? 4 : 2, true};
  }

  template <class Arch>
  __device__ static void run(Arch arch, const params<Source>& call, const sort_step<T, Position>& step) {
    __shared__ typename tile::storage shared;
    archpolicy::release_next_kernel(arch);
    const bool by_lanes = step.way == sort_way::network;
    const std::int64_t index = by_lanes ? (std::int64_t{blockIdx.x} * sort_threads + threadIdx.x) >> step.lane_bits
                                        : blockIdx.x / step.blocks_per_row;
    sorter own{{call, lesser(index, call.shape.rows - 1), step}};
    const unsigned block = blockIdx.x % step.blocks_per_row;
    const unsigned lanes = 1u << step.lane_bits;
    if (index < call.shape.rows) {
      own.pad(by_lanes ? threadIdx.x & (lanes - 1) : std::int64_t{block} * sort_threads + threadIdx.x,
              by_lanes ? lanes : std::int64_t{step.blocks_per_row} * sort_threads);
    } else {
      own.source.k = 0;
    }
    if (by_lanes) {
      const unsigned first = (threadIdx.x & ~(lanes - 1)) * most_network_items;
      return topk::sort_in_lanes(own, shared.keys + first, reinterpret_cast<unsigned char*>(shared.places) + first);
    }
    if (step.way == sort_way::digits) return own.sort_tile_at(arch, shared, Position{block} * sort_tile);
    own.rank_items_at(shared.keys, Position{block} * (sort_threads / step.slices));
  }

 private:
  // A byte of the position or of the key.
  struct digit {
    bool of_key;
    int shift;

    __device__ unsigned operator()(const unique_key& item) const {
      return static_cast<unsigned>((of_key ? item.key : item.position) >> shift) % digit_values;
    }
    __device__ digit plus(unsigned zero) const { return {of_key, shift + static_cast<int>(zero)}; }
  };

  struct sorter : selection<Source, Position> {
    using selected = selection<Source, Position>;
    using selected::base;
    using selected::load;
    using selected::put;
    using selected::source;
    using selected::step;

    template <class Arch>
    __device__ void sort_tile_at(Arch arch, typename tile::storage& shared, Position first) const {
      if (warp_uniform(first >= source.k)) return;
      const auto count = static_cast<unsigned>(lesser<Position>(source.k - first, sort_tile));
      tile items(shared, static_cast<int>(count));
      const unique_key one = load(first);
      items.make_keys([&](int i) { return load(first + i); });
      unique_key varying{};
      items.for_each_key([&](const unique_key& item) {
        varying = {varying.position | (item.position ^ one.position), varying.key | (item.key ^ one.key)};
      });
      // Unique keys differ, so only a lone item needs no pass.
      if (count == 1 && threadIdx.x == 0) shared.keys[0] = one;
      constexpr int position_digits = sizeof(Position);
#pragma unroll 1
      for (int nth = 0; nth < position_digits + static_cast<int>(sizeof(T)); ++nth) {
        const digit by{nth >= position_digits, (nth < position_digits ? nth : nth - position_digits) * digit_bits};
        if (items.any(by(varying) != 0)) items.pass(arch, by);
      }
#pragma unroll 1
      for (unsigned i = threadIdx.x; i < count; i += sort_threads) put(first + i, shared.keys[i]);
    }

    // The lower items in this warp's slice of a chunk. All threads make the call.
    __device__ unsigned count_in_chunk(unique_key* chunk, Position first, unsigned count, const unique_key& own,
                                       unsigned slice) const {
#pragma unroll
      for (unsigned i = 0; i < sort_tile; i += sort_threads) {
        const unsigned at = i + threadIdx.x;
        chunk[at] = detail::either(at < count, load(first + lesser(at, count - 1)), selected::nothing());
      }
      __syncthreads();
      constexpr unsigned round_items = 16;
      unsigned lower = 0;
#pragma unroll 1
      for (unsigned round = slice * round_items; round < count; round += step.slices * round_items) {
#pragma unroll
        for (unsigned i = 0; i < round_items; ++i) lower += chunk[round + i] < own ? 1 : 0;
      }
      return lower;
    }

    // A warp's items are in one run, and a block's are in one chunk.
    __device__ void rank_items_at(unique_key* chunk, Position first) const {
      __shared__ Position shares[sort_threads];
      if (first >= source.k) return;
      const unsigned block_items = sort_threads / step.slices;
      const unsigned slice = threadIdx.x / block_items;
      const Position slot = first + threadIdx.x % block_items;
      const Position at = lesser<Position>(slot, source.k - 1);
      const Position group = at / step.group * step.group;
      const Position count = lesser<Position>(step.group, source.k - group);
      unique_key own;
      Position rank;
      if (step.way == sort_way::comparisons) {
        own = load(at);
        rank = count_in_chunk(chunk, group, static_cast<unsigned>(count), own, slice);
      } else {
        own = step.from[base() + at];
        const auto own_run = static_cast<unsigned>((at - group) / step.run);
        rank = detail::count_in_other_runs(step.from + base() + group, count, step.run, own_run, own, own, slice,
                                           step.slices);
        if (slice == 0) rank += at - group - own_run * step.run;
      }
      rank = detail::sum_of_slices(shares, rank, step.slices);
      if (slice == 0 && slot < source.k) put(group + rank, own);
    }
  };
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
