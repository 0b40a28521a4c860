// Streams one block's part of a row through a sieve, into a buffer of candidates.
#pragma once

#include <archpolicy/topk/problem.cuh>
#include <archpolicy/topk/warp.cuh>

namespace archpolicy::kernels_detail::topk {

template <class T, class Position>
struct candidate_buffer {
  candidate<T, Position>* items;
  unsigned capacity;
};

// Shared by a block.
struct buffer_state {
  unsigned pushed;  // 0 before a pass.
  unsigned filled;  // Where the buffer ends, once a thread has found no room.
};

// The row's aligned 16-byte vectors are cut into tiles, which are dealt to the parts in turn. The few items before and
// after them go to part 0. A pass is `seek`, then `finish`. The first is the one that must be fast, so it has `prime`
// and `skim` in between, which normally leave nothing for `finish` to do.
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
  // With other types, or more items, the dense loop of `skim` spills registers.
  static constexpr bool has_room_for_steps = is_float<T> && sizeof(T) <= 4 && items <= 16;

 public:
  // A thread's share of a tile.
  struct tile {
    word words[items / per_word];
  };

  __device__ reader(turn<T> turn, buffer_state& shared) : turn_(turn), shared_(shared) {}

  __device__ void seek(const row<T, Position>& source, unsigned part, unsigned parts,
                       candidate_buffer<T, Position> to) {
    const unsigned to_boundary = -static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(source.in)) % 16 / sizeof(T);
    head_ = source.length < to_boundary ? static_cast<unsigned>(source.length) : to_boundary;
    const Position body = (source.length - head_) / per_vector;
    // A row too short to give each part a tile is dealt out a warp at a time.
    const unsigned nth_warp =
        body < parts * (threads * vectors) ? warp_index() * parts + part : part * (threads / warp_size) + warp_index();
    const Position at = Position{nth_warp} * (warp_size * vectors) + lane_index();
    next_ = reinterpret_cast<const uint4*>(source.in + head_) + at;
    left_ = static_cast<difference>(body - at);
    first_ = head_ + at * per_vector;
    step_ = parts * (threads * vectors);
    loose_ = part == 0 ? static_cast<unsigned>(source.length - body * per_vector) : 0;
    buffer_ = to;
  }

  // Puts the items outside the vectors in the buffer's first slots. Once for each pass, after `seek`.
  __device__ void take_loose(const row<T, Position>& source) const {
    if (threadIdx.x >= loose_) return;
    const Position position = threadIdx.x + (threadIdx.x < head_ ? 0 : source.length - loose_);
    buffer_.items[threadIdx.x] = {source.in[position], position};
  }

  // Starts to load the first tile.
  __device__ tile prime() const { return load(0); }

  // Sifts each tile while the next is on its way, until the part ends or the buffer is full. Prefetching into L2 gains
  // nothing. With `dense`, a thread expects several hits in a tile, and a step for each item beats a loop over those.
  __device__ void skim(tile loaded, sieve<T, Position> filter, bool dense) {
    for (; left_ > 0; advance()) {
      const tile current = turned(loaded);
      loaded = load(step_);
      unsigned hits = sift(current, filter);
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

  // Sifts the rest. What passes goes to the buffer or, once that is full, to `spill(candidate)`. Returns how many items
  // the buffer holds, and whether that is all that passed. For the whole block; it ends in a barrier.
  template <class Spill>
  __device__ unsigned finish(const sieve<T, Position>& filter, bool& complete, Spill spill) {
#pragma unroll 1
    for (; left_ > 0; advance()) {
      const tile current = turned(load(0));
      unsigned hits = sift(current, filter);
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
    const unsigned passed = loose_ + shared_.pushed;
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

  __device__ tile turned(tile loaded) const {
#pragma unroll
    for (word& packed : loaded.words) packed = turn_(packed);
    return loaded;
  }

  __device__ static word item_in(word packed, unsigned i) {
    return static_cast<bits_of<T>>(packed >> i % per_word * 8 * sizeof(T));
  }

  // A bit for each item that passes.
  __device__ unsigned sift(const tile& current, const sieve<T, Position>& filter) const {
    const auto bound = filter.from(first_);
    unsigned hits = 0;
#pragma unroll
    for (unsigned i = 0; i < items; ++i) scorer<T>::test(item_in(current.words[i / per_word], i), bound, 1u << i, hits);
    if (left_ > static_cast<difference>((vectors - 1) * warp_size)) return hits;
    return hits & ((1u << ceil_div<unsigned>(static_cast<unsigned>(left_), warp_size) * per_vector) - 1);
  }

  __device__ bool reserve(unsigned hits, unsigned& slot) const {
    const unsigned count = __popc(hits);
    slot = loose_ + atomicAdd(&shared_.pushed, count);
    if (slot + count <= buffer_.capacity) return true;
    if (slot <= buffer_.capacity) shared_.filled = slot;  // Only the first thread that does not fit.
    return false;
  }

  // Removes one item from `hits`.
  __device__ candidate<T, Position> take(const tile& current, unsigned& hits) const {
    const unsigned i = 31 - __clz(static_cast<int>(hits));
    hits ^= 1u << i;
    return item_at(pick(current.words, i / per_word), i);
  }

  // A thread's `i`-th item of the tile, from the turned word that holds it.
  __device__ candidate<T, Position> item_at(word packed, unsigned i) const {
    // i / per_vector * warp_size * per_vector + i % per_vector, in two instructions.
    const unsigned distance = i * (warp_size + 1) & ((vectors - 1) * warp_size * per_vector + per_vector - 1);
    return {item_in(turn_(packed), i), first_ + distance};
  }

  turn<T> turn_;
  buffer_state& shared_;
  candidate_buffer<T, Position> buffer_;
  const uint4* next_;
  difference left_;  // Vectors from `next_` to the end of the row.
  Position first_;   // The position of the item at `next_`.
  unsigned step_;    // Vectors from one of the part's tiles to the next.
  unsigned head_;    // Items before the first vector.
  unsigned loose_;   // Those and the items after the last, for part 0.
};

}  // namespace archpolicy::kernels_detail::topk
