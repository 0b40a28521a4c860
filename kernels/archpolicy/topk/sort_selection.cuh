// The kernel that sorts each row's selection by unique key. sorted_output.cuh says which steps a call takes.
#pragma once

#include <archpolicy/common/device/digit_tile.cuh>
#include <archpolicy/common/device/run_search.cuh>
#include <archpolicy/common/device/sort_network.cuh>
#include <archpolicy/common/host/path.cuh>
#include <archpolicy/topk/params.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

inline constexpr int sort_threads = digit_values;
inline constexpr int sort_warps = sort_threads / warp_size;
// A tile of the widest unique keys takes 32 KiB, which leaves room within the limit on static shared memory.
inline constexpr int sort_tile = sort_threads * most_network_items;

enum class sort_way {
  network,      // A warp sorts a whole row.
  digits,       // A block sorts a tile by radix passes.
  comparisons,  // Each item counts the lower ones of its chunk.
  searches,     // Each item counts the lower ones in the other runs of its group.
};

template <class T, class Position>
struct sort_step {
  sort_way way;
  const bits_of<T>* values;  // The first step reads the unsorted selection,
  const Position* positions;
  const unique_key_of<T, Position>* from;  // and each later one the runs of the step before it.
  unique_key_of<T, Position>* to;          // It is null in the last step, which writes the call's output.
  Position run;                            // The length of the runs that it reads.
  Position group;                          // The length of those that it makes.
  unsigned slices;                         // So many warps share the counting for 32 items.
  unsigned blocks_per_row;
};

template <class T, class Position>
struct sort_selection : path_family {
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
  __device__ static void run(Arch arch, const params<T>& call, const sort_step<T, Position>& step) {
    __shared__ typename tile::storage shared;
    archpolicy::release_next_kernel(arch);
    if (step.way == sort_way::network) {
      const std::int64_t index = std::int64_t{blockIdx.x} * sort_warps + warp_index();
      if (warp_uniform(index >= call.shape.rows)) return;
      return selection{{call, index}, step}.sort_in_warp(shared.keys + warp_index() * (sort_tile / sort_warps));
    }
    const selection own{{call, blockIdx.x / step.blocks_per_row}, step};
    const unsigned block = blockIdx.x % step.blocks_per_row;
    if (step.to == nullptr) {
      own.source.pad(std::int64_t{block} * sort_threads + threadIdx.x,
                     std::int64_t{step.blocks_per_row} * sort_threads);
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

  // A short row fills only its first `source.k` slots, and the rest take no part.
  struct selection {
    row<T, Position> source;
    const sort_step<T, Position>& step;

    __device__ std::int64_t base() const { return source.index * source.call.k; }

    __device__ unique_key load(Position slot) const {
      return {step.positions[base() + slot], source.call.order.key(step.values[base() + slot])};
    }

    // An item at or past `end` comes after all others.
    __device__ unique_key load_before(Position end, Position slot) const {
      return slot < end ? load(slot) : unique_key{~Position{0}, direction<T>::last_key};
    }

    __device__ void put(Position slot, const unique_key& item) const {
      if (step.to == nullptr) return source.emit(slot, item);
      step.to[base() + slot] = item;
    }

    template <int Items>
    __device__ void sort_into(unique_key* sorted) const {
      unique_key items[Items];
#pragma unroll
      for (int i = 0; i < Items; ++i) items[i] = load_before(source.k, i * warp_size + lane_index());
      detail::sort_in_network(items);
#pragma unroll
      for (int i = 0; i < Items; ++i) sorted[lane_index() * Items + i] = items[i];
    }

    __device__ void sort_in_warp(unique_key* sorted) const {
      if (warp_uniform(source.k <= 2 * warp_size)) {
        sort_into<2>(sorted);
      } else if (warp_uniform(source.k <= 4 * warp_size)) {
        sort_into<4>(sorted);
      } else {
        sort_into<most_network_items>(sorted);
      }
      __syncwarp();
      source.pad(lane_index(), warp_size);
#pragma unroll 1
      for (unsigned slot = lane_index(); slot < source.k; slot += warp_size) source.emit(slot, sorted[slot]);
    }

    template <class Arch>
    __device__ void sort_tile_at(Arch arch, typename tile::storage& shared, Position first) const {
      if (first >= source.k) return;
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
        if (i < count) chunk[i + threadIdx.x] = load_before(first + count, first + i + threadIdx.x);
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
