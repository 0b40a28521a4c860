// Orders the k selected items of each row: a merge sort of each tile in shared memory, then of ever longer runs.
#pragma once

#include <archpolicy/topk/problem.cuh>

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
        if (step.merged == nullptr) output<T>(call, source.index).pad(slot);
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
  // Unlike cub::BlockMergeSort it stops once the items are one run, and k is usually far less than a tile.
  template <class Arch>
  __device__ static void sort_tile(Arch, const problem<T>& call, const sort_step<T, Position>& step, std::int64_t first,
                                   unsigned count, rank* items) {
    constexpr unsigned share = tile / Arch::policy.threads;
    const rank last{~Position{0}, direction<T>::last_key};
    const unsigned at = threadIdx.x * share;
    const unsigned end = ceil_div(count, share) * share;

    rank own[share];
#pragma unroll
    for (unsigned i = 0; i < share; ++i) {
      own[i] =
          at + i < count ? rank{step.positions[first + at + i], call.order.key(step.values[first + at + i])} : last;
    }
#pragma unroll
    for (unsigned pass = 0; pass < share; ++pass) {
#pragma unroll
      for (unsigned i = pass % 2; i + 1 < share; i += 2) {
        const rank a = own[i];
        const rank b = own[i + 1];
        own[i] = b < a ? b : a;
        own[i + 1] = b < a ? a : b;
      }
    }

    for (unsigned run = share;; run *= 2) {
#pragma unroll
      for (unsigned i = 0; i < share; ++i) {
        if (at < end) items[at + i] = own[i];
      }
      __syncthreads();
      if (run >= end) return;

      // Finds where this thread's share of the two runs' merge starts in each, and merges that much.
      const unsigned a_begin = at & ~(2 * run - 1);
      const unsigned a_end = a_begin + run;
      if (at < end && a_end < end) {
        const unsigned b_end = a_end + run < end ? a_end + run : end;
        unsigned a = at > a_begin + (b_end - a_end) ? at - (b_end - a_end) : a_begin;
        for (unsigned high = at < a_end ? at : a_end; a < high;) {
          const unsigned middle = (a + high) / 2;
          const bool b_wins = items[a_end + at - middle - 1] < items[middle];
          a = b_wins ? a : middle + 1;
          high = b_wins ? middle : high;
        }
        unsigned b = a_end + at - a;
        rank from_a = a < a_end ? items[a] : last;
        rank from_b = b < b_end ? items[b] : last;
#pragma unroll
        for (rank& item : own) {
          const bool b_wins = from_b < from_a;
          item = b_wins ? from_b : from_a;
          const unsigned next = b_wins ? ++b : ++a;
          const rank loaded = next < (b_wins ? b_end : a_end) ? items[next] : last;
          from_a = b_wins ? from_a : loaded;
          from_b = b_wins ? loaded : from_b;
        }
      }
      __syncthreads();
    }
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
