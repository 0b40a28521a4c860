// Streams one block's part of a row through the sieve, into a buffer of candidates.
#pragma once

#include <archpolicy/topk/problem.cuh>
#include <archpolicy/topk/sieve.cuh>
#include <archpolicy/topk/warp.cuh>

namespace archpolicy::kernels_detail::topk {

template <class T, class Position>
struct candidate_buffer {
  candidate<T, Position>* items;
  unsigned capacity;
};

struct reader_storage {
  unsigned pushed;  // Must be 0 before a pass.
  unsigned filled;  // Where the buffer ends, if it overflowed.
};

// The row's aligned 16-byte vectors are cut into tiles, which are dealt to the parts in turn. The few items before and
// after them go to part 0.
template <class Arch, class T, class Position>
class reader {
  static constexpr int threads = Arch::policy.threads;
  static constexpr int items = Arch::policy.items;
  static constexpr unsigned per_vector = sizeof(uint4) / sizeof(T);
  static constexpr unsigned vectors = items / per_vector;
  static_assert(threads % warp_size == 0, "archpolicy: a top-k policy needs whole warps");
  static_assert(items <= 32 && vectors > 0 && items % per_vector == 0,
                "archpolicy: `items` of a top-k policy must be at most 32, and fill whole 16-byte vectors");
  using word = word_of<T>;

 public:
  // Starts the loads of the first tile.
  __device__ void start(const row<T, Position>& source, unsigned part, unsigned parts) {
    const unsigned to_boundary = -static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(source.in)) % 16 / sizeof(T);
    head_ = source.length < to_boundary ? static_cast<unsigned>(source.length) : to_boundary;
    end_ = (source.length - head_) / per_vector;
    at_ = Position{part} * (threads * vectors) + warp_index() * (warp_size * vectors) + lane_index();
    step_ = parts * (threads * vectors);
    load(source);

    loose_count_ = part == 0 ? static_cast<unsigned>(source.length - end_ * per_vector) : 0;
    if (threadIdx.x < loose_count_) loose_bits_ = source.in[loose_position()];
  }

  // Each item of the part that reaches `bound`, and some that do not, goes to the buffer or, once that is full, to
  // `spill(bits, position)`. Returns how many there were. For the whole block; it ends in a barrier.
  template <class Spill>
  __device__ unsigned finish(const row<T, Position>& source, rank_of<T, Position> bound,
                             candidate_buffer<T, Position> buffer, reader_storage& shared, Spill spill) {
    if (threadIdx.x < loose_count_) buffer.items[threadIdx.x] = {loose_bits_, loose_position()};
    const sieve<T> with_ties(source.call.order, bound.key, true);
    const sieve<T> without_ties(source.call.order, bound.key, false);

    for (; at_ < end_; at_ += step_, load(source)) {
      const Position first = head_ + at_ * per_vector;
      const sieve<T> filter = first <= bound.position ? with_ties : without_ties;
      unsigned hits = 0;
#pragma unroll
      for (unsigned i = 0; i < items; ++i) filter.test(item(i), 1u << i, hits);
      if (const Position left = end_ - at_; left <= (vectors - 1) * warp_size) {
        hits &= (1u << ceil_div<unsigned>(static_cast<unsigned>(left), warp_size) * per_vector) - 1;
      }
      if (hits == 0) continue;

      const unsigned count = __popc(hits);
      const unsigned slot = loose_count_ + atomicAdd(&shared.pushed, count);
      if (slot + count <= buffer.capacity) {
        candidate<T, Position>* next = buffer.items + slot;
#pragma unroll
        for (unsigned i = 0; i < items; ++i) {
          if ((hits & 1u << i) != 0) *next++ = {item(i), first + distance(i)};
        }
      } else {
        if (slot <= buffer.capacity) shared.filled = slot;  // Only the first thread that does not fit.
        for (; hits != 0; hits &= hits - 1) {
          const Position position = first + distance(__ffs(static_cast<int>(hits)) - 1);
          spill(source.in[position], position);
        }
      }
    }
    __syncthreads();
    return loose_count_ + shared.pushed;
  }

 private:
  __device__ void load(const row<T, Position>& source) {
    const uint4* from = reinterpret_cast<const uint4*>(source.in + head_) + at_;
#pragma unroll
    for (unsigned j = 0; j < vectors; ++j) {
      if (at_ + j * warp_size < end_) tile_[j] = __ldcs(from + j * warp_size);
    }
  }

  __device__ word item(unsigned i) const {
    const uint4 vector = tile_[i / per_vector];
    const unsigned words[] = {vector.x, vector.y, vector.z, vector.w};
    const unsigned byte = i % per_vector * sizeof(T);
    if constexpr (sizeof(T) == 8) {
      return word{words[byte / 4 + 1]} << 32 | words[byte / 4];
    } else {
      return static_cast<bits_of<T>>(words[byte / 4] >> byte % 4 * 8);
    }
  }

  // From a thread's first item of a tile to its i-th.
  __device__ static unsigned distance(unsigned i) { return i / per_vector * (warp_size * per_vector) + i % per_vector; }

  __device__ Position loose_position() const { return threadIdx.x + (threadIdx.x < head_ ? 0 : end_ * per_vector); }

  uint4 tile_[vectors] = {};
  Position at_;  // These three count vectors.
  Position end_;
  unsigned step_;
  unsigned head_;
  unsigned loose_count_;
  word loose_bits_ = 0;
};

}  // namespace archpolicy::kernels_detail::topk
