// Streams one block's part of a row through the threshold filter, into a buffer of candidates.
#pragma once

#include <archpolicy/common/device/registers.cuh>
#include <archpolicy/common/device/warp.cuh>
#include <archpolicy/primitives/aligned_split.cuh>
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
// part 0. A reading of the part is `seek`, `take_unaligned` and `finish`. The first reading is the one that must be
// fast, so it has `prefetch` and `first_pass` too, which normally leave nothing for `finish` to do.
template <class Arch, class T, class Position>
class reader {
  static constexpr int threads = Arch::policy.threads;
  static constexpr unsigned vectors = Arch::policy.vectors;
  static constexpr unsigned per_vector = sizeof(uint4) / sizeof(T);
  static constexpr unsigned items = vectors * per_vector;
  static_assert(threads % warp_size == 0, "archpolicy: a top-k policy needs whole warps");
  static_assert(vectors > 0 && (vectors & (vectors - 1)) == 0 && items <= 32,
                "archpolicy: 'vectors' of a top-k policy must be a power of two, and hold at most 32 items");
  using word = word_of<T>;
  using difference = std::make_signed_t<Position>;
  static constexpr unsigned per_word = sizeof(word) / sizeof(T);
  // With other types, or more items, the dense loop of `first_pass` spills registers.
  static constexpr bool has_room_for_steps = is_float<T> && sizeof(T) <= 4 && items <= 16;

 public:
  // A thread's share of a tile.
  struct tile {
    word words[items / per_word];
  };

  __device__ reader(sign_flip<T> flip_sign, buffer_state& shared) : flip_(flip_sign), shared_(shared) {}

  __device__ void seek(const row<T, Position>& source, unsigned part, unsigned parts,
                       candidate_buffer<T, Position> to) {
    const aligned_split<bits_of<T>, Position> split(source.in, source.length);
    head_ = split.head;
    const Position body = split.body / per_vector;
    // A row too short to give each part a tile is dealt out a warp at a time.
    const unsigned nth_warp =
        body < parts * (threads * vectors) ? warp_index() * parts + part : part * (threads / warp_size) + warp_index();
    const Position at = Position{nth_warp} * (warp_size * vectors) + lane_index();
    next_ = reinterpret_cast<const uint4*>(source.in + head_) + at;
    left_ = static_cast<difference>(body - at);
    first_ = head_ + at * per_vector;
    step_ = parts * (threads * vectors);
    unaligned_ = part == 0 ? split.unaligned() : 0;
    buffer_ = to;
  }

  // Puts the unaligned head and tail in the buffer's first slots, unfiltered.
  __device__ void take_unaligned(const row<T, Position>& source) const {
    if (threadIdx.x >= unaligned_) return;
    const Position position = threadIdx.x + (threadIdx.x < head_ ? 0 : source.length - unaligned_);
    buffer_.items[threadIdx.x] = {source.in[position], position};
  }

  // Starts to load the first tile.
  __device__ tile prefetch() const { return load(0); }

  // Filters each tile while the next is on its way, until the part ends or the buffer is full. Prefetching into L2
  // gains nothing. With `dense`, a thread expects several hits in a tile, and a step for each item beats a loop over
  // those.
  __device__ void first_pass(tile loaded, threshold_filter<T, Position> filter, bool dense) {
    for (; left_ > 0; advance()) {
      const tile current = flipped(loaded);
      loaded = load(step_);
      unsigned hits = test_tile(current, filter);
      if (hits == 0) continue;
      unsigned slot;
      if (!reserve(hits, slot)) return;
      if (has_room_for_steps && dense) {
        candidate<T, Position>* to = buffer_.items + slot;
#pragma unroll
        for (unsigned i = 0; i < items; ++i) {
          if ((hits & 1u << i) != 0) *to++ = item_at(current.words[i / per_word], i);
        }
      } else {
        do {
          buffer_.items[slot++] = take(current, hits);
        } while (hits != 0);
      }
    }
  }

  // Filters the rest. What passes goes to the buffer or, once that is full, to `spill(candidate)`. Returns how many
  // items the buffer holds, and whether that is all that passed. All threads make the call, which ends in a barrier.
  template <class Spill>
  __device__ unsigned finish(const threshold_filter<T, Position>& filter, bool& complete, Spill spill) {
#pragma unroll 1
    for (; left_ > 0; advance()) {
      const tile current = flipped(load(0));
      unsigned hits = test_tile(current, filter);
      if (hits == 0) continue;
      unsigned slot;
      const bool fits = reserve(hits, slot);
      do {
        const candidate<T, Position> item = take(current, hits);
        if (fits) {
          buffer_.items[slot++] = item;
        } else {
          spill(item);
        }
      } while (hits != 0);
    }
    __syncthreads();
    const unsigned passed = unaligned_ + shared_.pushed;
    complete = passed <= buffer_.capacity;
    return complete ? passed : shared_.filled;
  }

 private:
  __device__ void advance() {
    next_ += step_;
    left_ -= step_;
    first_ += step_ * per_vector;
  }

  __device__ tile load(unsigned ahead) const {
    tile loaded = {};
    const difference left = left_ - static_cast<difference>(ahead);
#pragma unroll
    for (unsigned j = 0; j < vectors; ++j) {
      if (static_cast<difference>(j * warp_size) < left) {
        const uint4 vector = __ldcs(next_ + ahead + j * warp_size);
        memcpy(loaded.words + j * (per_vector / per_word), &vector, sizeof(vector));
      }
    }
    return loaded;
  }

  __device__ tile flipped(tile loaded) const {
#pragma unroll
    for (word& bits : loaded.words) bits = flip_(bits);
    return loaded;
  }

  __device__ static word item_in(word bits, unsigned i) {
    return static_cast<bits_of<T>>(bits >> i % per_word * 8 * sizeof(T));
  }

  // Returns a bit for each item that passes.
  __device__ unsigned test_tile(const tile& current, const threshold_filter<T, Position>& filter) const {
    const auto bound = filter.from(first_);
    unsigned hits = 0;
#pragma unroll
    for (unsigned i = 0; i < items; ++i)
      fast_order<T>::test(item_in(current.words[i / per_word], i), bound, 1u << i, hits);
    if (left_ > static_cast<difference>((vectors - 1) * warp_size)) return hits;
    return hits & ((1u << ceil_div<unsigned>(static_cast<unsigned>(left_), warp_size) * per_vector) - 1);
  }

  __device__ bool reserve(unsigned hits, unsigned& slot) const {
    const unsigned count = __popc(hits);
    slot = unaligned_ + atomicAdd(&shared_.pushed, count);
    if (slot + count <= buffer_.capacity) return true;
    if (slot <= buffer_.capacity) shared_.filled = slot;  // Only the first thread that does not fit gets here.
    return false;
  }

  // Removes one item from `hits`.
  __device__ candidate<T, Position> take(const tile& current, unsigned& hits) const {
    const unsigned i = 31 - __clz(static_cast<int>(hits));
    hits ^= 1u << i;
    return item_at(detail::pick(current.words, i / per_word), i);
  }

  // A thread's `i`-th item of the tile, from the flipped word that holds it.
  __device__ candidate<T, Position> item_at(word bits, unsigned i) const {
    // i / per_vector * warp_size * per_vector + i % per_vector, in two instructions.
    const unsigned distance = i * (warp_size + 1) & ((vectors - 1) * warp_size * per_vector + per_vector - 1);
    return {item_in(flip_(bits), i), first_ + distance};
  }

  sign_flip<T> flip_;
  buffer_state& shared_;
  candidate_buffer<T, Position> buffer_;
  const uint4* next_;
  difference left_;     // The vectors from `next_` to the end of the row.
  Position first_;      // The position of the item at `next_`.
  unsigned step_;       // The vectors from one of the part's tiles to the next.
  unsigned head_;       // The items before the first vector.
  unsigned unaligned_;  // The items of the head and the tail, or 0 in any part but the first.
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
