// Streams one block's part of a row through the threshold filter, into a buffer of candidates.
#pragma once

#include <archpolicy/common/device/registers.cuh>
#include <archpolicy/common/device/warp.cuh>
#include <archpolicy/primitives/aligned_split.cuh>
#include <archpolicy/topk/filter.cuh>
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

// A warp lists its hits among so many items of each lane at a time.
inline constexpr unsigned listed_items = 8;
using hit_list = unsigned char[warp_size * listed_items];

// The row's aligned vectors are cut into tiles, which are dealt to the parts in turn. Its unaligned head and tail go to
// part 0. A reading of the part is `seek`, `take_unaligned` and `for_each_hit`. The first reading is the one that must
// be fast, so it has `prefetch` and `first_pass` too, which normally leave no tile. A set of a thread's items has a bit for each.
template <class Arch, class Source, class Position>
class reader {
  using T = item_in<Source>;
  using word = word_of<T>;
  using difference = std::make_signed_t<Position>;
  static constexpr int threads = Arch::policy.threads;
  static constexpr unsigned asked_items = Arch::policy.vectors * sizeof(uint4) / sizeof(T);
  static_assert(threads % warp_size == 0, "archpolicy: a top-k policy needs whole warps");
  static_assert(asked_items > 0 && (asked_items & (asked_items - 1)) == 0 && asked_items <= 32,
                "archpolicy: 'vectors' of a top-k policy must be a power of two, and hold at most 32 items");
  // Computed items take a register each, however narrow they are.
  static constexpr unsigned per_word = is_in_memory<Source> ? sizeof(word) / sizeof(T) : 1;
  static constexpr unsigned items = is_in_memory<Source> ? asked_items : lesser(asked_items, 16u);
  static constexpr unsigned per_vector = items_per_load<Source>;
  static constexpr unsigned vectors = items / per_vector;
  // With other types, or more items, the dense loop of `first_pass` spills registers.
  static constexpr bool has_room_for_steps = is_float<T> && sizeof(T) <= 4 && items <= 16;

 public:
  // The position of an unaligned item that the mask leaves out.
  static constexpr Position nowhere = ~Position{0};

  // A thread's share of a tile.
  struct tile {
    word words[items / per_word];
  };

  __device__ reader(const row<Source, Position>& source, buffer_state& shared) : source_(source), shared_(shared) {}

  __device__ void seek(unsigned part, unsigned parts, candidate_buffer<T, Position> to) {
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
      if (source_.admitted(position, 1) == 0) position = nowhere;
    }
    buffer_.items[threadIdx.x] = {bits, position};
  }

  // Filters each tile while the next is on its way, until the part ends or the buffer is full. Prefetching into L2
  // gains nothing. With `dense`, a thread expects several hits in a tile, and a step for each item beats a loop over
  // those.
  __device__ void first_pass(tile loaded, const threshold_filter<T, Position>& filter, bool dense) {
    for (; has_tile(); advance()) {
      const tile current = loaded;
      loaded = load(step_);
      unsigned hits = test_tile(current, filter);
      if (hits == 0) continue;
      unsigned slot;
      if (!reserve(__popc(hits), slot)) return;
      candidate<T, Position>* to = buffer_.items + slot;
      if (has_room_for_steps && dense) {
        // The compiler cannot know that this is zero. So it copies each item to the register beside its position, where
        // it would keep the whole tile in every other register.
        const unsigned zero = slot >> 31;
#pragma unroll
        for (unsigned i = 0; i < items; ++i) {
          if ((hits & 1u << i) != 0) *to++ = {item_in_word(current.words[i / per_word], i) + zero, first_ + distance(i)};
        }
      } else {
        do {
          const unsigned i = 31 - __clz(static_cast<int>(hits));
          hits ^= 1u << i;
          *to++ = {item_in_word(detail::pick(current.words, i / per_word), i), first_ + distance(i)};
        } while (hits != 0);
      }
    }
  }

  __device__ bool has_tile() const { return left_ >= 0; }

  // Starts to load the first tile.
  __device__ tile prefetch() const { return load(0); }

  // Calls `visit(item)` for what passes the filter in the rest of the part. A whole warp makes the call. Any share of
  // the items may pass, so the warp lists them, and each lane reads one at a time again, from the cache.
  template <class Visit>
  __device__ void for_each_hit(const threshold_filter<T, Position>& filter, hit_list& list, Visit visit) {
    tile loaded = load(0);
#pragma unroll 1
    do {
      unsigned hits = has_tile() ? test_tile(loaded, filter) : 0;
      loaded = load(step_);
#pragma unroll 1
      for (unsigned done = 0; warp_uniform(hits != 0); done += listed_items, hits >>= listed_items) {
        const unsigned own = __popc(hits & low_bits(listed_items));
        const auto sums = archpolicy::warp_scan(Arch{}, own, plus{});
        unsigned char* to = list + (sums.inclusive - own);
#pragma unroll
        for (unsigned i = 0; i < listed_items; ++i) {
          if ((hits & 1u << i) != 0) *to++ = lane_index() * listed_items + i;
        }
        __syncwarp();
#pragma unroll 1
        for (unsigned i = lane_index(); warp_uniform(i < sums.total); i += warp_size) {
          const unsigned entry = list[lesser(i, sums.total - 1)];
          // After `first_pass`, the lanes may be at different tiles.
          const Position position =
              archpolicy::shuffle(first_, entry / listed_items) + distance(done + entry % listed_items);
          if (i < sums.total) visit(candidate<T, Position>{source_.item(position), position});
        }
        __syncwarp();
      }
      if (has_tile()) advance();
    } while (warp_uniform(has_tile()));
  }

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
  __device__ tile load(unsigned ahead) const {
    tile loaded = {};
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
      const auto wide = source_.template with_positions<wide_position>();
#pragma unroll
      for (unsigned j = 0; j < items; ++j) loaded.words[j] = wide.item(wide_position{first_ + ahead} + j * warp_size);
    } else if (left >= 0) {
#pragma unroll
      for (unsigned j = 0; j < items; ++j) {
        loaded.words[j] = source_.item(first_ + ahead + lesser<Position>(j * warp_size, left));
      }
    }
    return loaded;
  }

  // Returns the items that pass the filter and the mask.
  __device__ unsigned test_tile(const tile& current, const threshold_filter<T, Position>& filter) const {
    const bound<T> limit = filter.from(first_);
    unsigned hits = 0;
#pragma unroll
    for (unsigned i = 0; i < items; ++i) limit.test(item_in_word(current.words[i / per_word], i), 1u << i, hits);
    const auto within = static_cast<unsigned>(lesser<difference>(left_, (vectors - 1) * warp_size)) / warp_size + 1;
    hits = (hits ^ limit.inverse) & low_bits(within * per_vector);
    if constexpr (is_masked<Source>) {
      unsigned admitted = 0;
#pragma unroll
      for (unsigned i = 0; i < items; i += per_vector) {
        if ((hits >> i & low_bits(per_vector)) != 0) admitted |= source_.admitted(first_ + distance(i), per_vector) << i;
      }
      hits &= admitted;
    }
    return hits;
  }

  __device__ static word item_in_word(word bits, unsigned i) {
    return static_cast<bits_of<T>>(bits >> i % per_word * 8 * sizeof(T));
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
