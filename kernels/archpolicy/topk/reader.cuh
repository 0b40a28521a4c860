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
                "archpolicy: `vectors` of a top-k policy must be a power of two, and hold at most 32 items");
  using word = word_of<T>;
  using difference = std::make_signed_t<Position>;
  static constexpr unsigned per_word = sizeof(word) / sizeof(T);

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
    const Position at = Position{part} * (threads * vectors) + warp_index() * (warp_size * vectors) + lane_index();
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

  // Asks L2 for the tiles after the first, so that memory does not idle while the block looks at its sample.
  __device__ void prefetch_first_tiles() const {
#pragma unroll
    for (unsigned ahead = 1; ahead <= Arch::policy.prefetched_tiles; ++ahead) prefetch(ahead);
  }

  // Sifts each tile while the next is on its way, until the part ends or the buffer is full.
  __device__ void skim(tile loaded, sieve<T, Position> filter) {
    for (; left_ > 0; advance()) {
      const tile current = turned(loaded);
      loaded = load(step_);
      if constexpr (Arch::policy.prefetched_tiles > 0) prefetch(Arch::policy.prefetched_tiles + 1);
      unsigned hits = sift(current, filter);
      if (hits == 0) continue;
      unsigned slot;
      if (!reserve(hits, slot)) return;
      do {
        buffer_.items[slot++] = take(current, hits);
      } while (hits != 0);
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

  // The lanes spread out over the warp's share of the tile.
  __device__ void prefetch(unsigned tiles_ahead) const {
    const unsigned offset = tiles_ahead * step_ + lane_index() * (vectors - 1);
    if (static_cast<difference>(offset) < left_) asm volatile("prefetch.global.L2 [%0];" ::"l"(next_ + offset));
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
    // i / per_vector * warp_size * per_vector + i % per_vector, in two instructions.
    const unsigned distance = i * (warp_size + 1) & ((vectors - 1) * warp_size * per_vector + per_vector - 1);
    return {item_in(turn_(pick(current.words, i / per_word)), i), first_ + distance};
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
