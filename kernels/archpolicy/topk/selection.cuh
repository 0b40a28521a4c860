// What the kernels that sort a row's selection share. sorted_output.cuh says which steps a call takes.
#pragma once

#include <archpolicy/common/device/sort_network.cuh>
#include <archpolicy/topk/params.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

inline constexpr int warp_sort_items = max_network_items * warp_size;  // One warp's network sorts so many.
inline constexpr int sort_threads = 256;
// A tile of the widest unique keys takes 37 KiB, which leaves room within the limit on static shared memory.
inline constexpr int sort_tile = sort_threads * max_network_items;

struct sort_policy {
  int threads;
  int min_blocks;
  bool dependent_launch;
};

enum class sort_method {
  network,      // Some threads sort a whole row, or a block sorts a tile.
  comparisons,  // Each item counts the lower ones of its chunk.
  searches,     // Each item counts the lower ones in the other runs of its group.
  merges,       // A block makes a tile of the merge of two runs.
  copies,       // A block copies a tile, on its way to the sample sort or back.
};

template <class T, class Position>
struct sort_step {
  sort_method method;
  const bits_of<T>* values;  // The first step reads the unsorted selection,
  const Position* positions;
  const unique_key_of<T, Position>* from;  // and each later one the runs of the step before it.
  unique_key_of<T, Position>* to;          // It is null in the last step, which writes the call's output.
  Position run;                            // The length of the runs that it reads.
  Position group;                          // The length of those that it makes.
  unsigned slices;                         // So many warps share the counting for 32 items.
  unsigned blocks_per_row;
  unsigned lane_bits;  // A row has 2 to the power of this many threads in the network.
};

// A short row fills only its first `source.k` slots, and the rest take no part.
template <class Source, class Position>
struct selection {
  using T = item_in<Source>;
  using unique_key = unique_key_of<T, Position>;

  row<Source, Position> source;
  const sort_step<T, Position>& step;

  __device__ selection(const params<Source>& args, std::int64_t index, const sort_step<T, Position>& of_launch)
      : source(row<Source, Position>::at(args, index)), step(of_launch) {
    if constexpr (is_masked<Source>) {
      // If the mask admits fewer than k items, the selection ends in padding. A binary search finds where.
      const auto is_padding = [&](Position slot) { return step.positions[base() + slot] == ~Position{0}; };
      if (source.k == 0 || !is_padding(source.k - 1)) return;
      for (Position real = 0; real < source.k;) {
        const Position middle = real + (source.k - real) / 2;
        if (is_padding(middle)) {
          source.k = middle;
        } else {
          real = middle + 1;
        }
      }
    }
  }

  __device__ std::int64_t base() const { return source.index * source.args.k; }

  __device__ unique_key load(Position slot) const {
    return {detail::kept(step.positions + base())[slot],
            source.args.order.key(detail::kept(step.values + base())[slot])};
  }

  // The sentinel sorts after all items.
  __device__ static unique_key sentinel() { return {~Position{0}, direction<T>::last_key}; }

  __device__ void put(Position slot, const unique_key& item) const {
    if (step.to == nullptr) return source.emit(slot, item);
    step.to[base() + slot] = item;
  }

  // The last step fills the slots that the row leaves.
  __device__ void pad(std::int64_t thread, std::int64_t threads) const {
    const bool may_be_short = is_masked<Source> || source.args.is_ragged;
    if (may_be_short && step.to == nullptr) source.pad(source.k, source.args.k, thread, threads);
  }
};

// A block's tile of unique keys in shared memory, within which each thread merges 8 items of two sorted runs.
template <class Key>
struct merge_tile {
  static constexpr unsigned items = max_network_items;

  // A gap after each thread's items keeps the threads on different banks. A merge may look one thread past the end.
  Key slots[(sort_threads + 2) * (items + 1)];

  __device__ Key& operator[](unsigned i) { return slots[i + i / items]; }

  // Thread t's items become those from 8t on. It begins and ends with a barrier.
  __device__ void store(const Key (&held)[items]) {
    __syncthreads();
#pragma unroll
    for (unsigned j = 0; j < items; ++j) slots[threadIdx.x * (items + 1) + j] = held[j];
    __syncthreads();
  }

  // Gives the items from `first` on of the merge of the runs that lie between `begin`, `middle` and `end`. No item
  // comes after `last`, which stands for those past the end.
  __device__ void merge(unsigned begin, unsigned middle, unsigned end, unsigned first, Key last, Key (&merged)[items]) {
    // Search the merge path. The first items of the result are those of the left run up to `left`, and of the right one
    // up to `sum - left`.
    const unsigned sum = first + middle;
    unsigned left = max_of(sum, begin + end) - end;
    for (unsigned high = min_of(first, middle); left < high;) {
      const unsigned at = (left + high) / 2;
      const Key a = (*this)[at];
      const Key b = (*this)[sum - 1 - at];
      left = a < b ? at + 1 : left;
      high = a < b ? high : at;
    }
    // Merge serially from there, with the head of each run in a register.
    unsigned right = sum - left;
    const auto item_at = [&](unsigned at, unsigned limit) { return detail::either(at < limit, (*this)[at], last); };
    Key a = item_at(left, middle);
    Key b = item_at(right, end);
#pragma unroll
    for (Key& next : merged) {
      const bool is_left = a < b;
      next = detail::either(is_left, a, b);
      left += is_left ? 1 : 0;
      right += is_left ? 0 : 1;
      const Key following = item_at(is_left ? left : right, is_left ? middle : end);
      a = detail::either(is_left, following, a);
      b = detail::either(!is_left, following, b);
    }
  }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
