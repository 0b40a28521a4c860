// The kernel that sorts each row's selection by unique key. sorted_output.cuh says which steps a call takes.
#pragma once

#include <archpolicy/common/device/run_search.cuh>
#include <archpolicy/common/host/path.cuh>
#include <archpolicy/topk/sort_in_lanes.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

template <class Source, class Position>
struct sort_selection : path_family {
  using T = item_in<Source>;
  using unique_key = unique_key_of<T, Position>;
  using selected = selection<Source, Position>;
  using tile = merge_tile<unique_key>;
  using policy = sort_policy;
  static constexpr const char* name = "topk_sort";

  __host__ __device__ static constexpr policy select(target) {
    return {sort_threads, sizeof(unique_key) == 8 ? 4 : 2, true};
  }

  template <class Arch>
  __device__ static void run(Arch arch, const params<Source>& args, const sort_step<T, Position>& step) {
    __shared__ tile shared;
    archpolicy::release_next_kernel(arch);
    // Find the thread's row, and pad it. Threads past the last row stay for the barriers, with no items.
    const unsigned lanes = 1u << step.lane_bits;
    const std::int64_t index =
        (std::int64_t{blockIdx.x / step.blocks_per_row} * sort_threads + threadIdx.x) >> step.lane_bits;
    selected winners(args, min_of(index, args.shape.rows - 1), step);
    const unsigned block = blockIdx.x % step.blocks_per_row;
    if (index < args.shape.rows) {
      winners.pad(std::int64_t{block} * lanes + (threadIdx.x & (lanes - 1)), std::int64_t{step.blocks_per_row} * lanes);
    } else {
      winners.source.k = 0;
    }
    if (step.method == sort_method::network) return sort_tile_at(winners, shared, Position{block} * sort_tile);
    if (step.method == sort_method::copies) return copy_tile_at(winners, Position{block} * sort_tile);
    rank_items_at(winners, shared.slots, Position{block} * (sort_threads / step.slices));
  }

 private:
  __device__ static void copy_tile_at(const selected& winners, Position first) {
    constexpr unsigned at_once = 4;
#pragma unroll 1
    for (Position base = first + threadIdx.x; base < min_of<Position>(first + sort_tile, winners.source.k);
         base += at_once * sort_threads) {
      unique_key items[at_once];
#pragma unroll
      for (unsigned j = 0; j < at_once; ++j) {
        const Position slot = min_of<Position>(base + j * sort_threads, winners.source.k - 1);
        items[j] = winners.step.from != nullptr ? winners.step.from[winners.base() + slot] : winners.load(slot);
      }
#pragma unroll
      for (unsigned j = 0; j < at_once; ++j) {
        if (base + j * sort_threads < winners.source.k) winners.put(base + j * sort_threads, items[j]);
      }
    }
  }

  // Sorts the tile that starts at slot `first`, of which each thread has 8 items.
  __device__ static void sort_tile_at(const selected& winners, tile& shared, Position first) {
    constexpr unsigned items = tile::items;
    __shared__ alignas(items) unsigned char orders[sort_tile];
    const unsigned threads = 1u << winners.step.lane_bits;
    const unsigned lanes = min_of<unsigned>(threads, warp_size);
    const unsigned thread = threadIdx.x & (threads - 1);
    const auto count =
        static_cast<unsigned>(first < winners.source.k ? min_of<Position>(winners.source.k - first, sort_tile) : 0);

    // Each warp, or each row's group of lanes, sorts its items with the network.
    const unsigned warp_offset = (thread & ~(lanes - 1)) * items;
    const unsigned in_lanes = warp_offset < count ? min_of(count - warp_offset, lanes * items) : 0;
    unique_key* const unsorted = shared.slots + (threadIdx.x & ~(lanes - 1)) * items;
    unsigned char* const order = orders + (threadIdx.x & ~(lanes - 1)) * items;
    if (warp_uniform(in_lanes > 0)) topk::sort_in_lanes(winners, first + warp_offset, in_lanes, lanes, unsorted, order);

    // A row of several warps merges their runs in pairs, in shared memory.
    if (threads > warp_size) {
      unique_key held[items];
#pragma unroll
      for (unsigned j = 0; j < items; ++j) {
        const unsigned nth = lane_index() * items + j;
        held[j] = nth < in_lanes ? unique_key(unsorted[order[nth]]) : selected::sentinel();
      }
#pragma unroll 1
      for (unsigned run = warp_sort_items;; run *= 2) {
        shared.store(held);
        if (run == threads * items) break;
        const unsigned begin = threadIdx.x * items & ~(2 * run - 1);
        shared.merge(begin, begin + run, begin + 2 * run, threadIdx.x * items, selected::sentinel(), held);
      }
    }

    // Write the tile, with consecutive threads on consecutive slots.
#pragma unroll 1
    for (unsigned i = thread; i < count; i += threads) {
      winners.put(first + i, threads > warp_size ? shared[(threadIdx.x - thread) * items + i] : unsorted[order[i]]);
    }
  }

  // Counts the items below `item` in this warp's slice of a chunk. All threads make the call.
  __device__ static unsigned count_in_chunk(const selected& winners, unique_key* chunk, Position first, unsigned count,
                                            const unique_key& item, unsigned slice) {
#pragma unroll
    for (unsigned i = 0; i < sort_tile; i += sort_threads) {
      const unsigned at = i + threadIdx.x;
      chunk[at] = detail::either(at < count, winners.load(first + min_of(at, count - 1)), selected::sentinel());
    }
    __syncthreads();
    constexpr unsigned round_items = 16;  // The slices take turns at so many items, in one unrolled round.
    unsigned lower = 0;
#pragma unroll 1
    for (unsigned round = slice * round_items; round < count; round += winners.step.slices * round_items) {
#pragma unroll
      for (unsigned i = 0; i < round_items; ++i) lower += chunk[round + i] < item ? 1 : 0;
    }
    return lower;
  }

  // Moves each item to its rank within its group. A warp's items are in one run, and a block's are in one chunk.
  __device__ static void rank_items_at(const selected& winners, unique_key* chunk, Position first) {
    __shared__ Position shares[sort_threads];
    const sort_step<T, Position>& step = winners.step;
    if (first >= winners.source.k) return;
    const unsigned block_items = sort_threads / step.slices;
    const unsigned slice = threadIdx.x / block_items;
    const Position slot = first + threadIdx.x % block_items;
    const Position at = min_of<Position>(slot, winners.source.k - 1);
    const Position group = at / step.group * step.group;
    const Position count = min_of<Position>(step.group, winners.source.k - group);

    // Count the lower items of the group: by comparing with each, or by a binary search in each other run.
    unique_key item;
    Position rank;
    if (step.method == sort_method::comparisons) {
      item = winners.load(at);
      rank = count_in_chunk(winners, chunk, group, static_cast<unsigned>(count), item, slice);
    } else {
      item = step.from[winners.base() + at];
      const auto local_run = static_cast<unsigned>((at - group) / step.run);
      rank = detail::count_in_other_runs(step.from + winners.base() + group, count, step.run, local_run, item, item,
                                         slice, step.slices);
      if (slice == 0) rank += at - group - local_run * step.run;
    }
    rank = detail::sum_of_slices(shares, rank, step.slices);
    if (slice == 0 && slot < winners.source.k) winners.put(group + rank, item);
  }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
