// The items that a block of the sample sort holds in shared memory. They stay where they were loaded, and the block
// finds their `order`: for each rank, the item's index.
#pragma once

#include <archpolicy/common/device/block_sums.cuh>
#include <archpolicy/common/sample_sort/job.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sample_sort {

inline constexpr int held_threads = 512;
inline constexpr int held_warps = held_threads / warp_size;
inline constexpr int held_index_bits = 13;
inline constexpr int held_bins = 1 << held_index_bits;

// Consecutive items in global memory, and the index that the first gets.
struct alignas(16) piece {
  std::int64_t from;
  int index;
  int length;
};

// An array that needs no constructor.
template <class T, int Count>
struct alignas(max_of<std::size_t>(alignof(T), 16)) raw_array {
  unsigned char bytes[Count * sizeof(T)];

  __device__ T& operator[](unsigned index) { return reinterpret_cast<T*>(bytes)[index]; }
};

// The sizes of a block's arrays, where a thread has so many items.
template <class Job>
struct held_sizes {
  static constexpr int splitter_bytes = Job::compares ? sizeof(typename Job::key) + 8 : 20;
  int items;

  __host__ __device__ constexpr int capacity() const { return held_threads * items; }

  // The order shares these bytes with the splitters, and with the words of held_sort.cuh.
  __host__ __device__ constexpr int order_bytes() const { return max_of(capacity() * (Job::compares ? 2 : 4), 4096); }

  // A child also needs some samples.
  __host__ __device__ constexpr int max_fan() const {
    return static_cast<int>(
        floor_power_of_two(min_of(min_of(order_bytes() / splitter_bytes, capacity() / 8), held_threads)));
  }

  __host__ __device__ constexpr int shared_bytes() const {
    constexpr int small_members = 832;
    return capacity() * Job::item_bytes + order_bytes() + 2 * held_bins + small_members;
  }
};

template <class Job, int Items>
struct held_storage {
  static constexpr int capacity = held_threads * Items;
  static constexpr int max_fan = held_sizes<Job>{Items}.max_fan();
  static_assert(capacity < held_bins);

  struct compared_splitters {
    raw_array<typename Job::key, max_fan> tree;
    std::int64_t places[max_fan];
  };
  struct coded_splitters {
    std::uint64_t keys[max_fan];
    std::int64_t places[max_fan];
    unsigned codes[max_fan];
  };

  raw_array<typename Job::key, capacity> keys;
  raw_array<typename Job::value, Job::has_values ? capacity : 1> values;
  union alignas(16) {
    std::uint16_t order[capacity];
    unsigned words[Job::compares ? 1 : capacity];
    std::conditional_t<Job::compares, compared_splitters, coded_splitters> splitters;
  };
  union alignas(16) {
    std::uint16_t counts[held_bins + 8];  // For each bin, or for each warp and child. A merge has its other order here.
    piece pieces[held_threads];
  };
  unsigned sums[4][held_warps];
  std::uint64_t wide[2][held_warps];
};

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

  // `visit(round, index)` gets some rounds without an item too. Their index is that of any slot. It skips rounds only a
  // few at a time, so that the others' loads overlap.
  template <class Visit>
  __device__ void for_each_slot(Visit visit) const {
    constexpr int rounds_per_test = 2;
#pragma unroll
    for (int round = 0; round < Items; ++round) {
      if (round % rounds_per_test == 0 && round >= rounds_) break;
      visit(round, index(round));
    }
  }

  // The same for the rounds with an item.
  template <class Visit>
  __device__ void for_each(Visit visit) const {
    for_each_slot([&](int round, unsigned at) {
      if (has(round)) visit(round, at);
    });
  }

 private:
  int rounds_;
  int first_;
  int left_;
};

// In a split's `order`, this bit marks an item that follows another of its warp and its child.
inline constexpr unsigned follows_peer = 1 << 15;

// Writes the `order` of the items by their children, and returns where child `threadIdx.x` starts. It ends in a
// barrier.
//
// Atomics are the quickest way to rank a warp's items within their children. The hardware serves the lanes in order,
// but PTX does not promise that. So the caller checks that each marked item has a greater index than the one before,
// and otherwise repeats the split `by_votes`, which is stable by construction.
template <bool Upsets, class Arch, class Storage, int Items>
__device__ __forceinline__ unsigned order_by_child(Arch arch, Storage& shared, const held_rounds<Items>& own,
                                                   unsigned (&children)[Items], int fan, bool by_votes) {
  constexpr int rank_shift = 16;
  std::uint16_t* const counts = shared.counts + warp_index() * held_threads;
  for (int i = static_cast<int>(lane_index()); 8 * i < fan; i += warp_size) reinterpret_cast<uint4*>(counts)[i] = {};
  __syncwarp();

  // Atomics on one address take turns, so votes also serve a warp of which many lanes have one child.
  constexpr unsigned max_turns = 12;
  if (by_votes || count_lanes(children[0] == archpolicy::shuffle(children[0], 0)) > max_turns) {
#pragma unroll
    for (int round = 0; round < Items; ++round) {
      if (round >= own.rounds()) continue;
      // A lane without an item counts at the end of the last child.
      const unsigned child = own.has(round) ? children[round] : fan - 1;
      const unsigned earlier = counts[child];
      // With a ballot for each bit, ptxas 13.0 runs out of predicates on sm_100.
      const unsigned peers = __match_any_sync(all_lanes, child);
      const unsigned rank = earlier + count_below(peers);
      __syncwarp();
      if (peers >> lane_index() == 1) counts[child] = static_cast<std::uint16_t>(rank + 1);
      __syncwarp();
      children[round] = rank << rank_shift | child;
    }
  } else {
#pragma unroll
    for (int nth = 0; nth < Items; ++nth) {
      const int round = Upsets ? Items - 1 - nth : nth;
      const unsigned shift = children[round] % 2 * 16;
      children[round] |=
          atomicAdd(reinterpret_cast<unsigned*>(counts) + children[round] / 2, (own.has(round) ? 1u : 0) << shift) >>
          shift << rank_shift;
    }
  }
  __syncthreads();

  // A thread for each child turns the warps' counts into their first ranks.
  const bool has_child = static_cast<int>(threadIdx.x) < fan;
  std::uint16_t* const column = shared.counts + threadIdx.x;
  unsigned total = 0;
  if (has_child) {
#pragma unroll
    for (int warp = 0; warp < held_warps; ++warp) total += column[warp * held_threads];
  }
  const unsigned start = detail::block_prefix_sum(arch, shared.sums[0], total, held_warps).before;
  if (has_child) {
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
  for (int round = 0; round < Items; ++round) {
    const unsigned rank = children[round] >> rank_shift;
    const unsigned at = counts[children[round] & 0xffff] + rank;
    children[round] = at << rank_shift | (own.index(round) + min_of(rank, 1u) * follows_peer);
  }
#pragma unroll
  for (int round = 0; round < Items; ++round) {
    if (own.has(round)) shared.order[children[round] >> rank_shift] = static_cast<std::uint16_t>(children[round]);
  }
  __syncthreads();
  return start;
}

}  // namespace detail::sample_sort
ARCHPOLICY_DETAIL_END_NAMESPACE
