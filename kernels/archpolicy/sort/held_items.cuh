// The items that a block of the sample path holds in shared memory. They stay where they were loaded, and the block
// finds their `order`: for each rank, the item's index.
#pragma once

#include <archpolicy/primitives/block.cuh>
#include <archpolicy/sort/job.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sort {

inline constexpr int held_threads = 512;  // It is also the greatest fan.
inline constexpr int held_warps = held_threads / warp_size;
inline constexpr int held_index_bits = 13;
inline constexpr int held_bins = 1 << held_index_bits;

// Consecutive items in global memory, and the index that the first gets.
struct alignas(16) piece {
  std::int64_t from;
  int index;
  int length;
};

template <class Keys, class Value, int Items>
struct alignas(16) held_storage {
  static constexpr int capacity = held_threads * Items;
  static_assert(capacity < held_bins);

  typename Keys::bits keys[capacity];
  Value values[value_bytes<Value> == 0 ? 1 : capacity];
  union alignas(16) {
    std::uint16_t order[capacity];
    unsigned words[capacity];
    std::uint16_t witnesses[held_bins];
    struct {
      std::uint64_t keys[held_threads];
      std::int64_t places[held_threads];
      unsigned codes[held_threads];
      unsigned tree[held_threads];
    } splitters;
  };
  union alignas(16) {
    std::uint16_t counts[held_bins + 8];  // For each bin, or for each warp and child.
    piece pieces[held_threads];
  };
  block_storage<unsigned, held_threads> sums;
  block_storage<std::uint64_t, held_threads> wide[2];
};

// It is at least the size of a `held_storage`.
__host__ __device__ constexpr int held_storage_bytes(int items, int item_bytes) {
  return held_threads * items * item_bytes + max_of(held_threads * items * 4, 2 * held_bins) + 2 * held_bins + 384;
}

// A thread's items. Each warp has consecutive ones, in rounds of 32, and few items are spread over all warps.
template <int Items>
class held_rounds {
 public:
  __device__ explicit held_rounds(int count) : rounds_(ceil_div(count, held_threads)) {
    const int warp_first = static_cast<int>(warp_index()) * rounds_ * warp_size;
    first_ = warp_first + static_cast<int>(lane_index());
    left_ = min_of(count - warp_first, rounds_ * warp_size) - static_cast<int>(lane_index());
  }

  __device__ int rounds() const { return rounds_; }
  __device__ unsigned index(int round) const { return first_ + round * warp_size; }
  __device__ bool has(int round) const { return round * warp_size < left_; }

  // `visit(round, index)`. It skips rounds a few at a time, so that the others' loads overlap.
  template <class Visit>
  __device__ void for_each(Visit visit) const {
    constexpr int rounds_per_test = 3;
#pragma unroll
    for (int round = 0; round < Items; ++round) {
      if (round % rounds_per_test == 0 && round >= rounds_) break;
      if (has(round)) visit(round, index(round));
    }
  }

 private:
  int rounds_;
  int first_;
  int left_;
};

// An item on its way to a group: the group, its rank among its warp's items of that group, and its index.
struct grouped {
  static constexpr int rank_shift = held_index_bits;
  static constexpr int group_shift = rank_shift + 9;

  unsigned word;

  __device__ static grouped of(unsigned group, unsigned index) { return {group << group_shift | index}; }
  __device__ unsigned group() const { return word >> group_shift; }
  __device__ unsigned rank() const { return word % (1u << group_shift) >> rank_shift; }
  __device__ unsigned index() const { return word % (1u << rank_shift); }
};

// Writes the `order` of the items by their groups, stably, and returns where group `threadIdx.x` starts. A round
// without an item must be in the last group, at whose end it then lands. It ends in a barrier.
template <class Arch, class Storage, int Items>
__device__ __forceinline__ unsigned order_by_group(Arch arch, Storage& shared, grouped (&items)[Items], int rounds,
                                                   int groups) {
  // Each warp ranks its items within their groups. Votes say which lanes have the same, so no order of atomics counts.
  std::uint16_t* const own = shared.counts + warp_index() * held_threads;
#pragma unroll
  for (int i = 0; i < held_threads / 8; i += warp_size) reinterpret_cast<uint4*>(own)[i + lane_index()] = {};
  __syncwarp();
#pragma unroll
  for (int round = 0; round < Items; ++round) {
    if (round >= rounds) continue;
    const unsigned group = items[round].group();
    const unsigned earlier = own[group];
    unsigned peers = lanes_with_digit(group);
    if (groups > digit_values) {
      const unsigned high = __ballot_sync(all_lanes, group >= digit_values);
      peers &= group >= digit_values ? high : ~high;
    }
    const unsigned rank = earlier + count_below(peers);
    __syncwarp();
    if (peers >> lane_index() == 1) own[group] = static_cast<std::uint16_t>(rank + 1);
    __syncwarp();
    items[round].word |= rank << grouped::rank_shift;
  }
  __syncthreads();

  // A thread for each group turns the warps' counts into their first ranks.
  const bool has_group = static_cast<int>(threadIdx.x) < groups;
  std::uint16_t* const column = shared.counts + threadIdx.x;
  unsigned total = 0;
  if (has_group) {
#pragma unroll
    for (int warp = 0; warp < held_warps; ++warp) total += column[warp * held_threads];
  }
  const unsigned start = archpolicy::block_scan(arch, shared.sums, total, plus{}).inclusive - total;
  if (has_group) {
    unsigned next = start;
#pragma unroll
    for (int warp = 0; warp < held_warps; ++warp) {
      const unsigned count = column[warp * held_threads];
      column[warp * held_threads] = static_cast<std::uint16_t>(next);
      next += count;
    }
  }
  __syncthreads();

#pragma unroll
  for (int round = 0; round < Items; ++round)
    items[round].word = (own[items[round].group()] + items[round].rank()) << 16 | items[round].index();
#pragma unroll
  for (int round = 0; round < Items; ++round) {
    if (round < rounds) shared.order[items[round].word >> 16] = static_cast<std::uint16_t>(items[round].word);
  }
  __syncthreads();
  return start;
}

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
