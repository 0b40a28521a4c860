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
struct search {
  window<T, Position> range;
  Position wanted;  // From `range`. All better items are wanted too.
  bool last_round;
  bool starts_over;  // The range grew, so no buffer covers it.
};

// One for the row. Its counters start at 0.
template <class T, class Position>
struct harvest {
  static constexpr unsigned capacity = 256;

  Position emitted;
  unsigned collected;
  rank_of<T, Position> edge[capacity];
};

template <class T, class Position>
struct block_storage {
  sample_storage<T, Position> sampling;
  histogram<unsigned> counts;  // Must be clear before a counting round.
  reader_storage reading;
  search<T, Position> next;
};

// As a count of buffered candidates: the buffer does not hold them all.
inline constexpr unsigned not_held = 0xffffffff;

// One block's work in one round, on the `held` candidates of its buffer, or else on what `input` has started to read.
// Returns the new `held`. The caller must put a barrier after it.
template <class Arch, class T, class Position>
__device__ __forceinline__ unsigned play_round(const row<T, Position>& source, const search<T, Position>& state,
                                               reader<Arch, T, Position>& input, candidate_buffer<T, Position> buffer,
                                               unsigned held, block_storage<T, Position>& shared,
                                               harvest<T, Position>& results) {
  const auto visit = [&](word_of<T> bits, Position position) {
    const rank_of<T, Position> item{position, source.call.order.key(bits)};
    if (state.range.worst < item) return;
    const bool better = item < state.range.best;
    if (!state.last_round) {
      if (!better) shared.counts.add(state.range.bin(item));
    } else if (better) {
      source.emit(claim_slot(&results.emitted), bits, position);
    } else {
      results.edge[claim_slot(&results.collected)] = item;
    }
  };

  unsigned buffered = held;
  if (held == not_held) {
    buffered = input.finish(source, state.range.worst, buffer, shared.reading, visit);
    if (buffered <= buffer.capacity) {
      held = buffered;
    } else {
      buffered = shared.reading.filled;
    }
  }
#pragma unroll 1
  for (unsigned i = threadIdx.x; i < buffered; i += Arch::policy.threads) {
    const candidate<T, Position> item = buffer.items[i];
    visit(item.bits, item.position);
  }
  return held;
}

// The state after a counting round. For a whole warp; `cell(i)` sums the histograms of the row's blocks.
template <class Arch, class T, class Position, class Cell>
__device__ __forceinline__ search<T, Position> advance(Arch, const row<T, Position>& source,
                                                       const search<T, Position>& state, Cell cell) {
  // `settle` compares every pair, which beyond this takes longer than another round.
  constexpr unsigned half_block = Arch::policy.threads / 2;
  constexpr unsigned few = half_block < harvest<T, Position>::capacity ? half_block : harvest<T, Position>::capacity;

  const location<Position> found = locate(state.wanted, cell);
  if (found.inside == 0) return {window<T, Position>::everything(source.length), source.k, false, true};
  return {state.range.narrow(found.bin, source.length), state.wanted - found.before, found.inside <= few, false};
}

// Emits the best `wanted` of the `count` items that the last round collected. For one whole block.
template <class Arch, class T, class Position>
__device__ __forceinline__ void settle(Arch, const row<T, Position>& source, Position wanted,
                                       const rank_of<T, Position>* edge, unsigned count) {
#pragma unroll 1
  for (unsigned i = warp_index(); i < count; i += Arch::policy.threads / warp_size) {
    const rank_of<T, Position> item = edge[i];
    unsigned place = 0;
#pragma unroll 1
    for (unsigned j = lane_index(); j - lane_index() < count; j += warp_size) {
      place += count_lanes(j < count && edge[j] < item);
    }
    if (lane_index() == 0 && place < wanted) source.emit(source.k - wanted + place, item);
  }
}

}  // namespace archpolicy::kernels_detail::topk
