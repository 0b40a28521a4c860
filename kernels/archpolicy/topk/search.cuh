// The rounds in which the blocks of a row close in on its k-th rank. The paths differ only in how the blocks meet.
//
// A counting round puts the items of the window into a histogram, and `advance` narrows the window to one bin. Once few
// items are left in it, a last round emits all that are better and collects the rest, and `settle` ranks those.
// A block reads the row only until its candidates fit its buffer: normally once. When they do not fit, it counts them
// all the same and reads again behind a tighter bound. When the guess leaves fewer than k, all start over without it.
#pragma once

#include <archpolicy/topk/reader.cuh>
#include <archpolicy/topk/sample.cuh>

namespace archpolicy::kernels_detail::topk {

// What `atomicAdd` takes.
using narrow_position = unsigned;
using wide_position = unsigned long long;

// The same in every block of the row.
template <class T, class Position>
struct alignas(16) search {
  window<T, Position> range;
  Position wanted;  // From `range`. All better items are wanted too.
  bool last_round;
  bool starts_over;  // No buffer covers the range.
};

// The items that the last round finds in the window.
template <class T, class Position>
struct edge_list {
  static constexpr unsigned capacity = 256;

  unsigned count;
  rank_of<T, Position> items[capacity];
};

template <class T, class Position>
struct block_storage {
  sample_storage<T, Position> sampling;
  histogram<unsigned> counts;  // Must be clear before a counting round.
  search<T, Position> state;
  sieve<T, Position> filter;
  buffer_state buffer;

  // For one thread, between barriers. The sieve is needed only by a block that is to read the row.
  __device__ void begin_round(const row<T, Position>& source, const search<T, Position>& next, bool reads) {
    state = next;
    buffer.pushed = 0;
    if (reads) filter = sieve<T, Position>::reaching(source.call.order, next.range.worst);
  }
};

// The guess, and the fast part of the first round. For the whole block, after `input.seek`.
template <class Arch, class T, class Position>
__device__ __forceinline__ void begin_search(const row<T, Position>& source, const sample<Arch, T, Position>& votes,
                                             reader<Arch, T, Position>& input, block_storage<T, Position>& shared) {
  const auto first_tile = input.prime();
  shared.counts.template clear<Arch::policy.threads>();
  input.take_loose(source);
  votes.guess(source, shared.sampling, [&](const window<T, Position>& range) {
    shared.begin_round(source, {range, source.k, false, true}, true);
  });

  input.skim(first_tile, shared.filter, source.k > source.length / 128);
}

// As a count of buffered candidates: the buffer does not hold them all.
inline constexpr unsigned not_held = 0xffffffff;

// One block's work in one round, on the `held` candidates of its buffer, or else on what `input` has started to read.
// Returns the new `held`. The caller must put a barrier after it.
template <class Arch, class T, class Position>
__device__ __forceinline__ unsigned play_round(const row<T, Position>& source, reader<Arch, T, Position>& input,
                                               candidate_buffer<T, Position> buffer, unsigned held, bool last_round,
                                               block_storage<T, Position>& shared, Position& emitted,
                                               edge_list<T, Position>& edge) {
  const auto rank_of_item = [&](candidate<T, Position> seen) {
    return rank_of<T, Position>{seen.position, source.call.order.key(seen.bits)};
  };
  const auto count = [&](const window<T, Position>& range, candidate<T, Position> seen) {
    const rank_of<T, Position> item = rank_of_item(seen);
    const unsigned bin = range.bin(item);
    if (range.holds(item)) shared.counts.add(bin);
  };
  const auto collect = [&](const window<T, Position>& range, const output<T>& out, candidate<T, Position> seen) {
    const rank_of<T, Position> item = rank_of_item(seen);
    if (item < range.best) {
      out.write(atomicAdd(&emitted, 1), seen.bits, seen.position);
    } else if (!(range.worst < item)) {
      edge.items[atomicAdd(&edge.count, 1)] = item;
    }
  };

  unsigned buffered = held;
  if (agreed(held == not_held)) {
    bool complete;
    buffered = input.finish(shared.filter, complete, [&](candidate<T, Position> seen) {
      if (last_round) {
        collect(shared.state.range, output<T>(source.call, source.index), seen);
      } else {
        count(shared.state.range, seen);
      }
    });
    if (complete) held = buffered;
  }
  if (threadIdx.x >= buffered) return held;

  // A loop for each case, since these few instructions are most of the time when k is large.
  constexpr unsigned threads = Arch::policy.threads;
  const window<T, Position> range = shared.state.range;
  if (last_round) {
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

// The state after a counting round, given where the histograms of the row's blocks together reach `state.wanted`.
template <class Arch, class T, class Position>
__device__ __forceinline__ search<T, Position> advance(Arch, const row<T, Position>& source,
                                                       const search<T, Position>& state, location<Position> found) {
  // `settle` compares every pair, which beyond this takes longer than another round.
  constexpr unsigned half_block = Arch::policy.threads / 2;
  constexpr unsigned few =
      half_block < edge_list<T, Position>::capacity ? half_block : edge_list<T, Position>::capacity;

  if (found.inside == 0) return {window<T, Position>::everything(source.length), source.k, false, true};
  return {state.range.narrow(found.bin, source.length), state.wanted - found.before, found.inside <= few, false};
}

// Emits the best `wanted` of the `count` items that the last round collected. For one whole block, a team of lanes to
// each item.
template <class Arch, class T, class Position>
__device__ __forceinline__ void settle(Arch, const row<T, Position>& source, Position wanted,
                                       const rank_of<T, Position>* edge, unsigned count) {
  constexpr unsigned team = 8;
#pragma unroll 1
  for (unsigned i = threadIdx.x / team; agreed(i < count); i += Arch::policy.threads / team) {
    const rank_of<T, Position> item = edge[i < count ? i : 0];
    unsigned place = 0;
#pragma unroll 2
    for (unsigned j = threadIdx.x % team; j < count; j += team) place += edge[j] < item ? 1 : 0;
#pragma unroll
    for (unsigned distance = 1; distance < team; distance *= 2) place += __shfl_xor_sync(all_lanes, place, distance);
    if (threadIdx.x % team == 0 && i < count && place < wanted) source.emit(source.k - wanted + place, item);
  }
}

}  // namespace archpolicy::kernels_detail::topk
