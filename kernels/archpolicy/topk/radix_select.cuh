// The passes in which the blocks of a row close in on its k-th unique key. The paths differ only in how the blocks
// combine their histograms.
//
// A counting pass puts the items of the range into a histogram, and `advance` narrows the range to one bin. The next
// pass emits the items of the better bins. Once few items are left in the boundary bin, a last pass collects them in
// place of counting them, and `rank_boundary_bin` picks among them.
//
// A block reads the row only until the items of the range fit its buffer, which is normally once. When they do not fit,
// it counts them all the same, and the next pass reads again: it emits straight from the row, and buffers only the
// narrower range. When the guess leaves fewer than k, all blocks start over without it.
#pragma once

#include <archpolicy/topk/long_row_policy.cuh>
#include <archpolicy/topk/reader.cuh>
#include <archpolicy/topk/sample.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

// The state of a row's search between two passes. It is the same in every block of the row.
template <class T, class Position>
struct alignas(16) search_state {
  key_range<T, Position> range;
  unique_key_of<T, Position> done;  // Earlier passes have emitted the items before this one.
  Position placed;                  // How many items are better than `range`. All belong to the result.
  Position wanted;                  // How many of the items in `range` do.
  unsigned bin;                     // Which bin of the previous pass `range` is.
  bool last_pass;
  bool starts_over;  // No buffer covers the range.

  __device__ static search_state first(const key_range<T, Position>& range, Position k) {
    return {range, {0, 0}, 0, k, 0, false, true};
  }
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
  // The limits of the filters: past the range's worst item, at its best, and at `done`.
  enum limit { range_end, range_begin, done, limits };

  // The first serves only before the first pass, and the second only after it.
  union {
    sample_storage<T, Position> sampling;
    boundary_bin<T, Position> boundary;
  };
  histogram<unsigned> counts;  // It must be clear before a counting pass.
  search_state<T, Position> state;
  threshold_filter<T, Position> filters[limits];
  buffer_state buffer;
  unsigned ignored;  // It takes the counts of the items that belong in no bin.

  // One warp calls this, between barriers. The filters are needed only by a block that is to read the row.
  __device__ void begin_pass(direction<T> order, const search_state<T, Position>& next, bool reads) {
    if (lane_index() == 0) {
      state = next;
      buffer.pushed = 0;
    }
    // Each pair of lanes sets the two bounds of one filter.
    const unsigned nth = lane_index() / 2;
    unique_key_of<T, Position> limit{next.range.worst.position + 1, next.range.worst.key};
    if (nth == range_begin) limit = next.range.best;
    if (nth == done) limit = next.done;
    if (reads && nth < limits) filters[nth].set(order, limit, lane_index() % 2);
  }
};

// Makes the guess, and does the fast part of the first pass. All threads make the call, after `input.seek`. If the
// winners alone would overflow the buffer, it keeps none and returns true.
template <class Arch, class Source, class Position, class T>
__device__ __forceinline__ bool begin_search(const row<Source, Position>& source,
                                             const sample<Arch, Source, Position>& votes,
                                             reader<Arch, Source, Position>& input,
                                             search_storage<T, Position>& shared) {
  // Start to load the first tile, so that its latency overlaps the guess.
  const auto first_tile = input.prefetch();
  shared.counts.template clear<Arch::policy.threads>();
  input.take_unaligned();
  const bool keeps_none = warp_uniform(input.would_overflow(source.k));
  votes.guess(source, shared.sampling, [&](const key_range<T, Position>& range) {
    shared.begin_pass(source.args.order, search_state<T, Position>::first(range, source.k), true);
    if (keeps_none && lane_index() == 0) input.close_buffer();
  });
  if (__builtin_expect(keeps_none, 0)) return true;

  // Filter the part into the buffer. Past one winner in 128 items, a thread has several candidates in most tiles.
  input.first_pass(first_tile, shared.filters[shared.range_end], source.k > source.length / 128);
  __syncwarp();
  return false;
}

// As a count of buffered candidates, this says that the buffer does not hold them all.
inline constexpr unsigned not_held = 0xffffffff;

// One block's work in one pass. `take_slots(count)` returns the first of so many slots of the output, and
// `collect(key)` adds to the boundary bin.
template <class Arch, class Source, class T, class Position, class TakeSlots, class Collect>
class radix_pass {
  using storage = search_storage<T, Position>;
  using reader = topk::reader<Arch, Source, Position>;
  using item = candidate<T, Position>;
  static constexpr bool unrolls_items = Arch::policy.threads > small_block_threads;  // See `read_rest`.

 public:
  __device__ radix_pass(Arch, const row<Source, Position>& source, search_storage<T, Position>& shared,
                        TakeSlots take_slots, Collect collect, bool is_last)
      : source_(source), shared_(shared), take_slots_(take_slots), collect_(collect), is_last_(is_last) {}

  // It works on the `held` candidates of the buffer, or else on what `input` has started to read. `is_full` says
  // that the buffer is known to have no room. Returns the new `held`. The caller must put a barrier after it.
  __device__ unsigned run(reader& input, candidate_buffer<T, Position> buffer, unsigned held, bool is_full) const {
    // Read what is left of the part, and learn whether the buffer took all its candidates.
    unsigned buffered = held;
    if (warp_uniform(held == not_held)) {
      if (__builtin_expect(warp_uniform(input.has_tile()), 0)) read_rest(input, buffer, is_full);
      __syncthreads();
      bool complete;
      buffered = input.buffered(complete);
      if (__builtin_expect(warp_uniform(complete), 1)) {
        held = buffered;
      } else if (unrolls_items) {
        shared_.counts.sum_groups(Arch{});
        __syncthreads();
      }
    }
    if (threadIdx.x >= buffered) return held;

    // Visit the buffer. The first pass has a separate loop, since it takes most of the time when k is large.
    const search_state<T, Position> state = shared_.state;
    item next = buffer.items[threadIdx.x];
    const auto for_each_buffered = [&](auto visit) {
#pragma unroll 1
      for (unsigned i = threadIdx.x; i < buffered; i += Arch::policy.threads) {
        const item seen = next;
        next = buffer.items[min_of(i + Arch::policy.threads, buffered - 1)];
        if (!is_masked<Source> || seen.position != reader::masked_out) visit(seen);
      }
    };
    if (state.range.grows) {
      const auto range = key_range<T, Position>::up_to(state.range.worst);
      for_each_buffered([&](item seen) {
        const unique_key_of<T, Position> key = unique_key_of_item(seen);
        const unsigned bin = range.bin(key);
        if (!(range.worst < key)) shared_.counts.add(bin);
      });
    } else {
      const output<Source> out(source_);
      for_each_buffered([&](item seen) {
        if (emit_unless_inside(state, out, seen)) take_inside(state.range, seen);
      });
    }
    return held;
  }

 private:
  __device__ unique_key_of<T, Position> unique_key_of_item(item seen) const {
    return {seen.position, source_.args.order.key(seen.bits)};
  }

  // Emits an item that has won since the previous pass. Returns whether it is in the range.
  __device__ bool emit_unless_inside(const search_state<T, Position>& state, const output<Source>& out,
                                     item seen) const {
    const unique_key_of<T, Position> key = unique_key_of_item(seen);
    if (key < state.range.best && !(key < state.done)) out.write(take_slots_(1), seen.bits, seen.position);
    return state.range.holds(key);
  }

  __device__ void take_inside(const key_range<T, Position>& range, item seen) const {
    if (is_last_) {
      collect_(unique_key_of_item(seen));
    } else {
      shared_.counts.add(range.bin(unique_key_of_item(seen)));
    }
  }

  // Reads the tiles that `first_pass` has left. A whole warp makes the call. Any share of the items may be winners, or
  // in the range, so a wide block has an unrolled loop over all items for each. The rest takes a loop over the hits.
  __device__ void read_rest(reader& input, candidate_buffer<T, Position> buffer, bool is_full) const {
    const search_state<T, Position>& state = shared_.state;
    const unique_key_of<T, Position> origin{0, 0};
    const int filters = !unrolls_items ? 1 : 1 + (origin < state.range.best ? 1 : 0) + (origin < state.done ? 1 : 0);
    input.for_each_tile([&](typename reader::tile& current, unsigned valid) {
      // Test the tile against the range's end, its beginning, and the end of what earlier passes have emitted.
      unsigned passed = 0;
      unsigned better = 0;
      unsigned winners = 0;
      bool is_near = !unrolls_items || (source_.args.has_ids && filters > 1);
#pragma unroll 1
      for (int limit = 0; limit < filters; ++limit) {
        const unsigned hits = input.passing(current, shared_.filters[limit], is_near) & valid;
        if (limit == storage::range_end) passed = hits;
        if (limit == storage::range_begin) better = hits;
        winners = better & ~(limit == storage::done ? hits : 0);
      }
      // Emit the new winners straight from the tile, if the filters were exact.
      if (unrolls_items && warp_uniform(!is_near && winners != 0)) emit(input, current, is_near ? 0 : winners);
      const unsigned rest = is_near ? passed : passed & ~better;
      if (rest == 0) return;

      // Count what a full buffer cannot take. With items of one byte, this unrolled loop would spill registers.
      if (sizeof(T) > 1 && is_full && !is_near && !is_last_ && !state.range.grows && !state.range.by_position()) {
        const key_range<T, Position> range = state.range;
        return input.for_each_item(current, rest, [&, shift = range.shift()](unsigned hit, item seen) {
          shared_.counts.add_to_bin_if(hit, range.bin_of_key(source_.args.order.key(seen.bits), shift),
                                       shared_.ignored);
        });
      }
      // Buffer the other items of the range, and count or collect those that find no room.
      input.for_each_hit(current, rest, [&](item seen) {
        if (is_near && !emit_unless_inside(state, output<Source>(source_), seen)) return;
        unsigned slot = 0;
        is_full = is_full || !input.reserve(1, slot);
        if (is_full) return take_inside(state.range, seen);
        buffer.items[slot] = seen;
      });
    });
  }

  // Writes a warp's winners of a tile, so that each store goes to consecutive slots.
  __device__ void emit(const reader& input, const typename reader::tile& current, unsigned winners) const {
    const output<Source> out(source_);
    const unsigned total = warp_sum(Arch{}, __popc(winners));
    Position slot = archpolicy::shuffle(lane_index() == 0 ? take_slots_(total) : 0, 0);
    input.for_each_item(current, winners, [&](unsigned hit, item seen) {
      const unsigned lanes = lanes_with_flag(hit);
      out.store(slot + count_below(lanes), seen.bits, static_cast<std::int64_t>(seen.position), hit);
      slot += __popc(lanes);
    });
  }

  const row<Source, Position>& source_;
  storage& shared_;
  TakeSlots take_slots_;
  Collect collect_;
  bool is_last_;
};

// Returns the state after a counting pass, given where the histograms of the row's blocks together reach
// `state.wanted`.
template <class Arch, class Source, class T, class Position>
__device__ __forceinline__ search_state<T, Position> advance(Arch, const row<Source, Position>& source,
                                                             const search_state<T, Position>& state,
                                                             found_bin<Position> found) {
  // `rank_boundary_bin` compares every pair, which beyond this takes longer than another pass.
  constexpr unsigned max_ranked = min_of<unsigned>(Arch::policy.threads / 2, boundary_bin<T, Position>::capacity);
  // If the range held too few items, the guess was too tight, and the search starts over with all keys.
  if (found.inside == 0) {
    const auto everything = key_range<T, Position>::everything(source.length);
    if (!is_masked<Source> || state.range.worst < everything.worst) return state.first(everything, source.k);
    // The mask admits fewer than k items. All are better than an empty range past the row's end.
    return {{{source.length, everything.worst.key}, everything.worst, 0, false},
            {0, 0},
            found.before,
            0,
            found.bin,
            true,
            false};
  }
  return {state.range.narrow(found.bin, source.length),
          state.range.best,
          state.placed + found.before,
          state.wanted - found.before,
          found.bin,
          found.inside <= max_ranked,
          false};
}

// Emits the wanted ones of the `count` items that the last pass collected. All threads of one block make the call. An
// item's rank is the number of better ones, which eight lanes count together.
template <class Arch, class Source, class T, class Position>
__device__ __forceinline__ void rank_boundary_bin(Arch, const row<Source, Position>& source,
                                                  const search_state<T, Position>& state,
                                                  const unique_key_of<T, Position>* boundary, unsigned count) {
  constexpr unsigned lanes = 8;
  const Position placed = state.placed;
  const Position wanted = state.wanted;
#pragma unroll 1
  for (unsigned i = threadIdx.x / lanes; warp_uniform(i < count); i += Arch::policy.threads / lanes) {
    const unique_key_of<T, Position> item = boundary[i < count ? i : 0];
    unsigned rank = 0;
#pragma unroll 2
    for (unsigned j = threadIdx.x % lanes; j < count; j += lanes) rank += boundary[j] < item ? 1 : 0;
#pragma unroll
    for (unsigned distance = 1; distance < lanes; distance *= 2) rank += __shfl_xor_sync(all_lanes, rank, distance);
    if (threadIdx.x % lanes == 0 && i < count && rank < wanted) source.emit(placed + rank, item);
  }
  if constexpr (is_masked<Source>) source.pad(placed + wanted, source.k, threadIdx.x, Arch::policy.threads);
}

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
