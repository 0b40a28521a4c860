// The passes in which the blocks of a row close in on its k-th unique key. The paths differ only in how the blocks
// combine their histograms.
//
// A counting pass puts the items of the range into a histogram, and `advance` narrows the range to one bin. Once few
// items are left in that boundary bin, a last pass emits all that are better and collects those of the bin, and
// `rank_boundary_bin` picks among them.
//
// A block reads the row only until its candidates fit its buffer, which is normally once. When they do not fit, it
// counts them all the same and reads again behind a tighter threshold. When the guess leaves fewer than k, all blocks
// start over without it.
#pragma once

#include <archpolicy/topk/reader.cuh>
#include <archpolicy/topk/sample.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

// These are the types that `atomicAdd` takes.
using narrow_position = unsigned;
using wide_position = unsigned long long;

// It is the same in every block of the row.
template <class T, class Position>
struct alignas(16) search_state {
  key_range<T, Position> range;
  Position wanted;  // How many of the items in `range` belong to the result. All better items do too.
  bool last_pass;
  bool starts_over;  // No buffer covers the range.
};

// The items that the last pass finds in the range.
template <class T, class Position>
struct boundary_bin {
  static constexpr unsigned capacity = 256;

  unsigned count;
  unique_key_of<T, Position> items[capacity];
};

template <class T, class Position>
struct search_storage {
  sample_storage<T, Position> sampling;
  histogram<unsigned> counts;  // It must be clear before a counting pass.
  search_state<T, Position> state;
  threshold_filter<T, Position> filter;
  buffer_state buffer;

  // One thread calls this, between barriers. The filter is needed only by a block that is to read the row.
  __device__ void begin_pass(const row<T, Position>& source, const search_state<T, Position>& next, bool reads) {
    state = next;
    buffer.pushed = 0;
    if (reads) filter = threshold_filter<T, Position>::reaching(source.call.order, next.range.worst);
  }
};

// Makes the guess, and does the fast part of the first pass. All threads make the call, after `input.seek`.
template <class Arch, class T, class Position>
__device__ __forceinline__ void begin_search(const row<T, Position>& source, const sample<Arch, T, Position>& votes,
                                             reader<Arch, T, Position>& input, search_storage<T, Position>& shared) {
  const auto first_tile = input.prefetch();
  shared.counts.template clear<Arch::policy.threads>();
  input.take_unaligned(source);
  votes.guess(source, shared.sampling, [&](const key_range<T, Position>& range) {
    shared.begin_pass(source, {range, source.k, false, true}, true);
  });

  // Past one winner in 128 items, a thread has several candidates in most tiles.
  input.first_pass(first_tile, shared.filter, source.k > source.length / 128);
}

// As a count of buffered candidates, this says that the buffer does not hold them all.
inline constexpr unsigned not_held = 0xffffffff;

// One block's work in one pass, on the `held` candidates of its buffer, or else on what `input` has started to read.
// Returns the new `held`. The caller must put a barrier after it.
template <class Arch, class T, class Position>
__device__ __forceinline__ unsigned radix_pass(const row<T, Position>& source, reader<Arch, T, Position>& input,
                                               candidate_buffer<T, Position> buffer, unsigned held, bool last_pass,
                                               search_storage<T, Position>& shared, Position& emitted,
                                               boundary_bin<T, Position>& boundary) {
  const auto unique_key_of_item = [&](candidate<T, Position> seen) {
    return unique_key_of<T, Position>{seen.position, source.call.order.key(seen.bits)};
  };
  const auto count = [&](const key_range<T, Position>& range, candidate<T, Position> seen) {
    const unique_key_of<T, Position> item = unique_key_of_item(seen);
    const unsigned bin = range.bin(item);
    if (range.holds(item)) shared.counts.add(bin);
  };
  const auto collect = [&](const key_range<T, Position>& range, const output<T>& out, candidate<T, Position> seen) {
    const unique_key_of<T, Position> item = unique_key_of_item(seen);
    if (item < range.best) {
      out.write(atomicAdd(&emitted, 1), seen.bits, seen.position);
    } else if (!(range.worst < item)) {
      boundary.items[atomicAdd(&boundary.count, 1)] = item;
    }
  };

  unsigned buffered = held;
  if (warp_uniform(held == not_held)) {
    bool complete;
    buffered = input.finish(shared.filter, complete, [&](candidate<T, Position> seen) {
      if (last_pass) {
        collect(shared.state.range, output<T>(source.call, source.index), seen);
      } else {
        count(shared.state.range, seen);
      }
    });
    if (complete) held = buffered;
  }
  if (threadIdx.x >= buffered) return held;

  // Each case has its own loop, since these few instructions are most of the time when k is large.
  constexpr unsigned threads = Arch::policy.threads;
  const key_range<T, Position> range = shared.state.range;
  if (last_pass) {
    const output<T> out(source.call, source.index);
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < buffered; i += threads) collect(range, out, buffer.items[i]);
  } else if (range.is_guess) {
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < buffered; i += threads) count(range.up_to(range.worst), buffer.items[i]);
  } else {
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < buffered; i += threads) count(range, buffer.items[i]);
  }
  return held;
}

// Returns the state after a counting pass, given where the histograms of the row's blocks together reach
// `state.wanted`.
template <class Arch, class T, class Position>
__device__ __forceinline__ search_state<T, Position> advance(Arch, const row<T, Position>& source,
                                                             const search_state<T, Position>& state,
                                                             found_bin<Position> found) {
  // `rank_boundary_bin` compares every pair, which beyond this takes longer than another pass.
  constexpr unsigned half_block = Arch::policy.threads / 2;
  constexpr unsigned few =
      half_block < boundary_bin<T, Position>::capacity ? half_block : boundary_bin<T, Position>::capacity;

  if (found.inside == 0) return {key_range<T, Position>::everything(source.length), source.k, false, true};
  return {state.range.narrow(found.bin, source.length), state.wanted - found.before, found.inside <= few, false};
}

// Emits the best `wanted` of the `count` items that the last pass collected. All threads of one block make the call. An
// item's rank is the number of better ones, which eight lanes count together.
template <class Arch, class T, class Position>
__device__ __forceinline__ void rank_boundary_bin(Arch, const row<T, Position>& source, Position wanted,
                                                  const unique_key_of<T, Position>* boundary, unsigned count) {
  constexpr unsigned lanes = 8;
#pragma unroll 1
  for (unsigned i = threadIdx.x / lanes; warp_uniform(i < count); i += Arch::policy.threads / lanes) {
    const unique_key_of<T, Position> item = boundary[i < count ? i : 0];
    unsigned place = 0;
#pragma unroll 2
    for (unsigned j = threadIdx.x % lanes; j < count; j += lanes) place += boundary[j] < item ? 1 : 0;
#pragma unroll
    for (unsigned distance = 1; distance < lanes; distance *= 2) place += __shfl_xor_sync(all_lanes, place, distance);
    if (threadIdx.x % lanes == 0 && i < count && place < wanted) source.emit(source.k - wanted + place, item);
  }
}

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
