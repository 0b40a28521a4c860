// Streams one block's part of a row through the threshold filter, into a buffer of candidates.
#pragma once

#include <archpolicy/common/device/l2_hints.cuh>
#include <archpolicy/common/device/registers.cuh>
#include <archpolicy/common/device/warp.cuh>
#include <archpolicy/primitives/aligned_split.cuh>
#include <archpolicy/topk/filter.cuh>
#include <archpolicy/topk/long_row_policy.cuh>
#include <archpolicy/topk/params.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

template <class T, class Position>
struct candidate_buffer {
  candidate<T, Position>* items;
  unsigned capacity;
};

// A block keeps this in shared memory.
struct buffer_state {
  unsigned pushed;  // It must be 0 before a pass.
  unsigned filled;  // Where the buffer ends, once a thread has found no room.
};

// The row's aligned vectors are cut into tiles, which are dealt to the parts in turn. Its unaligned head and tail go to
// part 0. A reading of the part is `seek`, `take_unaligned` and `for_each_tile`. The first reading is the one that must
// be fast, so it has `prefetch` and `first_pass` too, which normally leave no tile. A set of a thread's items has a bit
// for each.
template <class Arch, class Source, class Position>
class reader {
  using T = item_in<Source>;
  using word = word_of<T>;
  using difference = std::make_signed_t<Position>;
  static constexpr int threads = Arch::policy.threads;
  static constexpr unsigned asked_items = Arch::policy.vectors * sizeof(uint4) / sizeof(T);
  static_assert(threads % warp_size == 0, "archpolicy: a top-k policy needs whole warps");
  static_assert(asked_items > 0 && (asked_items & (asked_items - 1)) == 0 && asked_items <= max_tile_items,
                "archpolicy: 'vectors' of a top-k policy must be a power of two, and hold at most 32 items");
  static constexpr unsigned max_unrolled = 16;  // More items than this, with a register each, would spill.
  // Computed items take a register each, however narrow they are.
  static constexpr unsigned per_word = is_in_memory<Source> ? sizeof(word) / sizeof(T) : 1;
  static constexpr unsigned items = is_in_memory<Source> ? asked_items : min_of(asked_items, max_unrolled);
  static constexpr unsigned per_vector = items_per_load<Source>;
  static constexpr unsigned vectors = items / per_vector;
  // With other types, or more items, the dense loop of `first_pass` spills registers.
  static constexpr bool can_unroll_push = is_float<T> && sizeof(T) <= 4 && items <= max_unrolled;

 public:
  // The position of an unaligned item that the mask leaves out.
  static constexpr Position masked_out = ~Position{0};

  // A thread's share of a tile.
  struct tile {
    word words[items / per_word];
    mask_words mask;  // Lane i has those for the i-th 32 of the warp's items.
  };

  __device__ reader(const row<Source, Position>& source, buffer_state& shared) : source_(source), shared_(shared) {}

  __device__ void seek(unsigned part, unsigned parts, candidate_buffer<T, Position> to) {
    // Set the unaligned head and tail aside.
    Position body = source_.length;
    head_ = unaligned_ = 0;
    if constexpr (is_in_memory<Source>) {
      const aligned_split<bits_of<T>, Position> split(source_.data(), source_.length);
      head_ = split.head;
      body = split.body / per_vector;
      if (part == 0) unaligned_ = split.unaligned();
    }
    // A row too short to give each part a tile is dealt out a warp at a time.
    const unsigned nth_warp =
        body < parts * (threads * vectors) ? warp_index() * parts + part : part * (threads / warp_size) + warp_index();
    const Position at = Position{nth_warp} * (warp_size * vectors) + lane_index();
    if constexpr (is_in_memory<Source>) next_ = reinterpret_cast<const uint4*>(source_.data() + head_) + at;
    left_ = static_cast<difference>(body - at - 1);
    first_ = head_ + at * per_vector;
    step_ = parts * (threads * vectors);
    buffer_ = to;
  }

  // Puts the unaligned head and tail in the buffer's first slots, unfiltered.
  __device__ void take_unaligned() const {
    if (threadIdx.x >= unaligned_) return;
    Position position = threadIdx.x + (threadIdx.x < head_ ? 0 : source_.length - unaligned_);
    const word bits = source_.item(position);
    if constexpr (is_masked<Source>) {
      if (source_.admitted(position, 1) == 0) position = masked_out;
    }
    buffer_.items[threadIdx.x] = {bits, position};
  }

  // Filters each tile while the next is on its way, until the part ends or the buffer is full. Prefetching into L2
  // gains nothing. With `dense`, a thread expects several hits in a tile, and an unrolled loop over all items beats a
  // loop over those.
  __device__ void first_pass(tile loaded, const threshold_filter<T, Position> filter, bool dense) {
    // With a mask, the lanes exchange its words, so they must stay converged.
    for (; is_masked<Source> ? warp_uniform(has_tile()) : has_tile(); advance()) {
      const tile current = loaded;
      loaded = load(step_);
      unsigned hits = passing(current, filter.from(first_)) & within();
      unsigned slot = 0;
      if constexpr (is_masked<Source>) {
        if (warp_uniform(hits != 0)) hits &= admitted(current.mask);
        const bool fits = hits == 0 || reserve(__popc(hits), slot);
        if (fits && hits != 0) push(current, hits, slot, dense);
        if (warp_uniform(!fits)) return fits ? advance() : void();
      } else if (hits != 0) {
        if (!reserve(__popc(hits), slot)) return;
        push(current, hits, slot, dense);
      }
    }
  }

  __device__ bool has_tile() const { return left_ >= 0; }

  // Starts to load the first tile.
  __device__ tile prefetch() const { return load(0); }

  // Calls `visit(tile, valid)` for the rest of the part. A whole warp makes the call, and each visit. After
  // `first_pass` its lanes may be at different tiles.
  template <class Visit>
  __device__ void for_each_tile(Visit visit) {
#pragma unroll 1
    do {
      tile current = load<false>(0);
      if constexpr (is_in_memory<Source>) {
        // The lanes prefetch different cache lines of the warp's next tile.
        const unsigned ahead = step_ + lane_index() * (vectors - 1);
        if (static_cast<difference>(ahead) <= left_) prefetch_into_l2(next_ + ahead);
      }
      unsigned valid = within();
      if constexpr (is_masked<Source>) {
        unsigned bits = 0;
#pragma unroll
        for (unsigned i = 0; i < items; i += per_vector) {
          if ((valid >> i & 1) != 0) bits |= source_.admitted(first_ + distance(i), per_vector) << i;
        }
        valid = bits;
      }
      visit(current, valid);
      if (has_tile()) advance();
    } while (warp_uniform(has_tile()));
  }

  // Returns the items that a filter passes. If the position of its limit lies among the thread's items, the set may
  // hold ties that are past the limit, and `is_near` is set.
  __device__ unsigned passing(tile& current, const threshold_filter<T, Position>& filter, bool& is_near) const {
    if constexpr (per_word > 1) detail::forget_contents(current.words);
    is_near |= filter.ties_end - first_ - 1 < distance(items - 1);
    return passing(current, filter.from(first_));
  }

  // Calls `visit(hit, item)` for every item, where `hit` is 0 unless the item is one of the `hits`. It unrolls
  // `max_unrolled` items, and goes round twice for more.
  template <class Visit>
  __device__ void for_each_item(tile current, unsigned hits, Visit visit) const {
    constexpr unsigned steps = min_of(items, max_unrolled);
#pragma unroll 1
    for (unsigned done = 0; done < items; done += steps, hits >>= steps) {
#pragma unroll
      for (unsigned i = 0; i < steps; ++i) {
        candidate<T, Position> item = item_at(current.words[i / per_word], i);
        item.position += distance(done);
        visit(hits & 1u << i, item);
      }
#pragma unroll
      for (unsigned i = steps / per_word; i < items / per_word; ++i)
        current.words[i - steps / per_word] = current.words[i];
    }
  }

  // Calls `visit(item)` in a loop over the hits, of which there must be one.
  template <class Visit>
  __device__ void for_each_hit(const tile& current, unsigned hits, Visit visit) const {
    do {
      const unsigned i = 31 - __clz(static_cast<int>(hits));
      hits ^= 1u << i;
      visit(item_at(detail::pick(current.words, i / per_word), i));
    } while (hits != 0);
  }

  // Whether so many of the row's items would overflow the buffer, were they spread evenly over the parts.
  __device__ bool would_overflow(Position count) const {
    return static_cast<float>(count) * (threads * vectors) >
           static_cast<float>(buffer_.capacity) * static_cast<float>(step_);
  }

  // Ends the buffer after the unaligned items. One thread calls this, ahead of a barrier.
  __device__ void close_buffer() const { shared_ = {buffer_.capacity + 1, unaligned_}; }

  // Finds room in the buffer for so many items.
  __device__ bool reserve(unsigned count, unsigned& slot) const {
    slot = unaligned_ + atomicAdd(&shared_.pushed, count);
    if (slot + count <= buffer_.capacity) return true;
    if (slot <= buffer_.capacity) shared_.filled = slot;  // Only the first thread that does not fit gets here.
    return false;
  }

  // After a barrier: how many items the buffer holds, and whether that is all that asked for room.
  __device__ unsigned buffered(bool& complete) const {
    const unsigned passed = unaligned_ + shared_.pushed;
    complete = passed <= buffer_.capacity;
    return complete ? passed : shared_.filled;
  }

 private:
  __device__ void advance() {
    if constexpr (is_in_memory<Source>) next_ += step_;
    left_ -= step_;
    first_ += step_ * per_vector;
  }

  // Starts to load the tile that is `ahead` vectors on.
  template <bool WithMask = is_masked<Source>>
  __device__ tile load(unsigned ahead) const {
    tile loaded = {};
    if constexpr (WithMask) {
      const Position first = first_ + ahead * per_vector + lane_index() * (warp_size - per_vector);
      if (lane_index() < items && first < source_.length) {
        loaded.mask =
            source_.mask_at(first, static_cast<unsigned>(min_of<Position>(source_.length - first, warp_size)));
      }
    }
    const difference left = left_ - static_cast<difference>(ahead);
    if constexpr (is_in_memory<Source>) {
#pragma unroll
      for (unsigned j = 0; j < vectors; ++j) {
        if (static_cast<difference>(j * warp_size) > left) continue;
        const uint4 vector = __ldcs(next_ + ahead + j * warp_size);
        memcpy(loaded.words + j * (per_vector / per_word), &vector, sizeof(vector));
      }
    } else if (left >= static_cast<difference>((items - 1) * warp_size)) {
      // With no test between them, all the loads start before the first is used.
#pragma unroll
      for (unsigned j = 0; j < items; ++j)
        loaded.words[j] = source_.item(wide_position{first_ + ahead} + j * warp_size);
    } else if (left >= 0) {
#pragma unroll
      for (unsigned j = 0; j < items; ++j) {
        loaded.words[j] = source_.item(first_ + ahead + min_of<Position>(j * warp_size, left));
      }
    }
    return loaded;
  }

  __device__ unsigned passing(const tile& current, bound<T> limit) const {
    unsigned hits = 0;
#pragma unroll
    for (unsigned i = 0; i < items; ++i) limit.test(item_at(current.words[i / per_word], i).bits, 1u << i, hits);
    return hits ^ limit.inverse;
  }

  // The items that are within the row.
  __device__ unsigned within() const {
    const auto left = static_cast<int>(clamp<difference>(left_, -1, (vectors - 1) * warp_size));
    return low_bits(static_cast<unsigned>(left + warp_size) / warp_size * per_vector);
  }

  // The items that the mask admits. A whole warp makes the call.
  __device__ unsigned admitted(mask_words words) const {
    const unsigned aligned = __funnelshift_r(words.low, words.high, static_cast<unsigned>(source_.start()) + head_);
    const unsigned at = lane_index() * per_vector;
    unsigned bits = 0;
#pragma unroll
    for (unsigned i = 0; i < items; i += per_vector) {
      bits |= (archpolicy::shuffle(aligned, i + at / warp_size) >> at % warp_size & low_bits(per_vector)) << i;
    }
    return bits;
  }

  __device__ void push(const tile& current, unsigned hits, unsigned slot, bool dense) const {
    candidate<T, Position>* to = buffer_.items + slot;
    if (!can_unroll_push || !dense) return for_each_hit(current, hits, [&](auto item) { *to++ = item; });
    // An opaque zero makes the compiler copy each item to the register beside its position for the store. It would
    // otherwise keep the whole tile in every other register.
    const unsigned zero = slot >> 31;
    for_each_item(current, hits, [&](unsigned hit, auto item) {
      if (hit != 0) *to++ = {item.bits + zero, item.position};
    });
  }

  // A thread's `i`-th item of the tile, from the word that holds it.
  __device__ candidate<T, Position> item_at(word bits, unsigned i) const {
    return {static_cast<bits_of<T>>(bits >> i % per_word * 8 * sizeof(T)), first_ + distance(i)};
  }

  // The position of a thread's `i`-th item of a tile, from its first. That is i / per_vector * warp_size * per_vector +
  // i % per_vector, in two instructions.
  __device__ static unsigned distance(unsigned i) {
    return i * (warp_size + 1) & ((vectors - 1) * warp_size * per_vector + per_vector - 1);
  }

  const row<Source, Position>& source_;
  buffer_state& shared_;
  candidate_buffer<T, Position> buffer_;
  const uint4* next_;
  difference left_;     // The vectors of the row after the one at `first_`. It is negative past the end.
  Position first_;      // The position of the thread's first item of the tile, which is at `next_`.
  unsigned step_;       // The vectors from one of the part's tiles to the next.
  unsigned head_;       // The items before the first vector.
  unsigned unaligned_;  // The items of the head and the tail, or 0 in any part but the first.
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
