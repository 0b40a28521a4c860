// Orders the k selected items of each row: a bitonic sort of each tile, then merges of ever longer runs.
#pragma once

#include <archpolicy/topk/problem.cuh>
#include <archpolicy/topk/warp.cuh>

namespace archpolicy::kernels_detail::topk {

template <class T, class Position>
struct sort_step {
  // The first step reads the unsorted selection, and each later one the runs that the step before it wrote.
  const bits_of<T>* values;
  const Position* positions;
  const rank_of<T, Position>* runs;
  std::int64_t run_length;
  rank_of<T, Position>* merged;  // Null in the last step, which writes the call's output.
};

template <class T, class Position>
struct sort_selection {
  using rank = rank_of<T, Position>;
  static constexpr const char* name = "topk_sort";
  static constexpr unsigned tile = 2048;

  struct policy {
    int threads;
    bool dependent_launch;
  };

  __host__ __device__ static constexpr policy select(target) { return {512, true}; }

  // A block for each tile of each row.
  template <class Arch>
  __device__ static void run(Arch, const problem<T>& call, const sort_step<T, Position>& step, unsigned tiles) {
    const row<T, Position> source(call, blockIdx.x / tiles);
    const std::int64_t base = source.index * call.k;
    const std::int64_t first = std::int64_t{blockIdx.x % tiles} * tile;
    const unsigned count = call.k - first < tile ? static_cast<unsigned>(call.k - first) : tile;
    // A short row fills only its first slots, and the rest take no part in the sort.
    const std::int64_t left = static_cast<std::int64_t>(source.k) - first;
    const unsigned real = left < 0 ? 0 : left < count ? static_cast<unsigned>(left) : count;

    __shared__ rank items[tile];
    if (step.runs == nullptr) sort_tile(Arch{}, call, step, base + first, real, items);
    for (unsigned i = threadIdx.x; i < count; i += Arch::policy.threads) {
      std::int64_t slot = first + i;
      if (i >= real) {
        if (step.merged == nullptr) source.pad(slot);
        continue;
      }
      const rank item = step.runs == nullptr ? items[i] : step.runs[base + slot];
      if (step.runs != nullptr) slot = merged_slot(step.runs + base, source.k, step.run_length, slot, item);
      if (step.merged != nullptr) {
        step.merged[base + slot] = item;
      } else {
        source.emit(static_cast<Position>(slot), item);
      }
    }
  }

 private:
  template <class Arch>
  __device__ static void sort_tile(Arch, const problem<T>& call, const sort_step<T, Position>& step, std::int64_t first,
                                   unsigned count, rank* items) {
    constexpr unsigned threads = Arch::policy.threads;
    const unsigned size = count <= 1 ? 1 : 2u << (31 - __clz(static_cast<int>(count - 1)));
    for (unsigned i = threadIdx.x; i < size; i += threads) {
      items[i] = i < count ? rank{step.positions[first + i], call.order.key(step.values[first + i])}
                           : rank{~Position{0}, direction<T>::last_key};
    }
    __syncthreads();

    // A warp's 32 pairs lie in the same 64 items at every distance up to 32, so those stages need no block barrier.
    const auto stage = [&](unsigned run, unsigned distance) {
      for (unsigned pair = threadIdx.x; pair < size / 2; pair += threads) {
        const unsigned low = 2 * pair - (pair & (distance - 1));
        const rank a = items[low];
        const rank b = items[low + distance];
        if ((b < a) == ((low & run) == 0)) {
          items[low] = b;
          items[low + distance] = a;
        }
      }
    };
    for (unsigned run = 2; run <= size; run *= 2) {
      unsigned distance = run / 2;
      if (distance > warp_size) __syncthreads();
      for (; distance > warp_size; distance /= 2) {
        stage(run, distance);
        __syncthreads();
      }
      for (; distance > 0 && warp_index() * warp_size < size / 2; distance /= 2) {
        stage(run, distance);
        __syncwarp();
      }
    }
    __syncthreads();
  }

  // An item's slot after the merge is its place in its own run plus the better items of the other.
  __device__ static std::int64_t merged_slot(const rank* runs, std::int64_t count, std::int64_t run_length,
                                             std::int64_t slot, rank item) {
    const std::int64_t own = slot & -run_length;
    const std::int64_t other = own ^ run_length;
    std::int64_t low = other;
    std::int64_t high = other + run_length < count ? other + run_length : count;
    while (low < high) {
      const std::int64_t middle = (low + high) / 2;
      if (runs[middle] < item) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return (own & ~run_length) + (slot - own) + (low - other);
  }
};

}  // namespace archpolicy::kernels_detail::topk
