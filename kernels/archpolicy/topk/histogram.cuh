// Counts for the bins of a key range, and the search for the bin in which they reach a number.
#pragma once

#include <archpolicy/common/device/warp.cuh>
#include <archpolicy/topk/key_range.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

// The first 32 cells count groups of 32 bins, and the rest the bins. So one warp finds a bin in two reads a lane, which
// also makes it cheap to read the histograms of other blocks.
template <class Count>
struct alignas(16) histogram {
  static constexpr unsigned size = warp_size + bin_count;
  static_assert(bin_count == warp_size * warp_size);

  Count cells[size];

  __device__ void add(unsigned bin) {
    atomicAdd(&cells[bin / warp_size], 1);
    atomicAdd(&cells[warp_size + bin], 1);
  }

  // Counts an item in its bin alone, with no branch. `sum_groups` must follow.
  __device__ void add_to_bin_if(unsigned wanted, unsigned bin, Count& otherwise) {
    atomicAdd(wanted != 0 ? &cells[warp_size + bin] : &otherwise, 1);
  }

  // Sets each group's count from its bins. All threads make the call, between barriers.
  template <class Arch>
  __device__ void sum_groups(Arch) {
#pragma unroll 1
    for (unsigned group = warp_index(); warp_uniform(group < warp_size); group += Arch::policy.threads / warp_size) {
      const unsigned sum = warp_sum(Arch{}, cells[warp_size + group * warp_size + lane_index()]);
      if (lane_index() == 0) cells[group] = sum;
    }
  }

  // This lane's share of the items in the bins before `bin`.
  __device__ Count share_before(unsigned bin) const {
    const unsigned lane = lane_index();
    return (lane < bin / warp_size ? cells[lane] : 0) +
           (lane < bin % warp_size ? cells[warp_size + bin / warp_size * warp_size + lane] : 0);
  }

  template <int Threads>
  __device__ void clear() {
    constexpr unsigned vectors = sizeof(cells) / (sizeof(uint4));
#pragma unroll
    for (unsigned first = 0; first < vectors; first += Threads) {
      if (first + threadIdx.x < vectors) reinterpret_cast<uint4*>(cells)[first + threadIdx.x] = uint4{};
    }
  }
};

template <class Count>
struct found_bin {
  unsigned bin;
  Count before;  // The items in the bins before it.
  Count inside;  // The items in it. If all bins together hold too few, this is 0 and `bin` is `bin_count`.
};

// Finds the bin of the `nth` item, counting from 1. A whole warp makes the call. `cell(level, i)` reads a histogram, or
// sums several.
template <class Arch, class Count, class Cell>
__device__ __forceinline__ found_bin<Count> find_bin(Arch, Count nth, Cell cell) {
  // Level 0 finds the group of 32 bins, and level 1 the bin within it, each by a prefix sum over the lanes.
  found_bin<Count> found{0, 0, 0};
#pragma unroll
  for (unsigned level = 0; level < 2; ++level) {
    const Count count = cell(level, (level + found.bin) * warp_size + lane_index());
    const Count prefix = found.before + warp_prefix_sum(Arch{}, count);
    const unsigned lane = count_lanes(prefix < nth);
    if (level == 0 && lane == warp_size) return {bin_count, __shfl_sync(all_lanes, prefix, warp_size - 1), 0};
    found = {found.bin * warp_size + lane, __shfl_sync(all_lanes, prefix - count, lane),
             level == 0 ? 0 : __shfl_sync(all_lanes, count, lane)};
  }
  return found;
}

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
