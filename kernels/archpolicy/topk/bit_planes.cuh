// The radix select of a row that is held in registers, 32 items to a thread.
//
// A thread transposes one byte of each of its items into eight bit planes, in which bit i belongs to item i. A set of
// its items is then a word, and one instruction tests a bit of all 32 keys. A step takes two bits: the row's threads
// add up how many of the undecided items have each value, and keep those that share the value of the k-th. The bytes of
// the position follow those of the key, so ties need no special case. There is no histogram and no guess.
#pragma once

#include <archpolicy/common/device/warp.cuh>
#include <archpolicy/topk/params.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

inline constexpr unsigned held_items = 32;
inline constexpr unsigned held_per_warp = held_items * warp_size;

// Up to this length, comparing every pair is less work than the planes.
inline constexpr unsigned max_paired_items = 12;

// How many undecided items have a digit of 0, of at most 1, and of at most 2.
struct digit_counts {
  unsigned up_to[3];
};

// Within a warp, the 2^`lane_bits` lanes of a row take its vectors in turn. Each warp has consecutive items.
template <class Source>
struct held_layout {
  static constexpr unsigned per_vector = items_per_load<Source>;

  unsigned lane_bits;

  // The position of a thread's `i`-th item, from its first.
  __device__ unsigned distance(unsigned i) const { return (i / per_vector * per_vector << lane_bits) + i % per_vector; }

  __device__ unsigned first(unsigned thread) const {
    return thread / warp_size * held_per_warp + (thread & ((1u << lane_bits) - 1)) * per_vector;
  }

  // How many of a thread's items are within `left` of its first. It may be more than it holds.
  __device__ unsigned count(unsigned left) const {
    const unsigned rounds = left / per_vector >> lane_bits;
    return rounds * per_vector + min_of(left - (rounds * per_vector << lane_bits), per_vector);
  }
};

template <class Source>
class held_row {
  using T = item_in<Source>;
  using word = word_of<T>;
  static constexpr unsigned per_vector = held_layout<Source>::per_vector;
  static constexpr unsigned per_word = sizeof(word) / sizeof(T);
  static constexpr int key_bytes = sizeof(T);

 public:
  // A whole warp makes the call. `thread` counts within the block, or within the warp if rows share that.
  __device__ held_row(const row<Source, narrow_position>& source, held_layout<Source> layout, unsigned thread)
      : layout_(layout), first_(layout.first(thread)) {
    const unsigned count = source.length > first_ ? layout.count(source.length - first_) : 0;
    valid_ = low_bits(count);
    load(source, count);
    if constexpr (is_masked<Source>) {
      unsigned admitted = 0;
#pragma unroll
      for (unsigned i = 0; i < held_items; i += per_vector) {
        if (i < count) admitted |= source.admitted(first_ + layout.distance(i), min_of(count - i, per_vector)) << i;
      }
      valid_ = admitted;
    }
  }

  // The thread's items that are within the row and its mask.
  __device__ unsigned valid() const { return valid_; }

  // Returns which of this thread's items are among the best `k` of the row's `items` valid ones. `sum(counts)` adds up
  // the row's threads. It is called by the whole warp, until all the warp's rows are decided.
  template <class Sum>
  __device__ unsigned select(direction<T> order, unsigned k, unsigned items, Sum sum) {
    unsigned chosen = k >= items ? valid_ : 0;
    unsigned undecided = valid_ & ~chosen;
    unsigned wanted = k >= items ? 0 : k;  // It is always less than the row's undecided items, or 0.
#pragma unroll
    for (word& bits : words_) bits = detail::canonical<T>(bits);

    // Up to 8 lanes hold at most 256 items, whose positions are one byte.
    const int position_bytes = layout_.lane_bits <= 3 ? 1 : 2;
    unsigned flip = order.is_smallest() ? 0 : ~0u;  // What turns the planes of an item into those of its key.
#pragma unroll 1
    for (int byte = key_bytes - 1; warp_uniform(wanted != 0); --byte) {
      // Turn the next byte of the keys, or after those of the positions, into planes.
      unsigned planes[8];
      if (byte >= 0) {
        gather_items(byte, planes);
      } else {
        gather_positions(position_bytes + byte, planes);
        flip = 0;
      }
      transpose(planes);
      // The sign ranks in reverse, and so do all other bits of a negative float.
      if (byte == key_bytes - 1) {
        if (is_float<T>) flip ^= planes[7];
        if (is_float<T> || std::is_signed_v<T>) planes[7] = is_float<T> ? ~0u : ~planes[7];
      }
#pragma unroll
      for (int bit = 7; bit > 0; bit -= 2) {
        if (bit < 7 && !warp_uniform(wanted != 0)) break;
        // Count the row's undecided items by their next two bits.
        const unsigned high = planes[bit] ^ flip;
        const unsigned low = planes[bit - 1] ^ flip;
        const unsigned up_to[3] = {undecided & ~high & ~low, undecided & ~high, undecided & ~(high & low)};
        const digit_counts counts = sum(digit_counts{{count_of(up_to[0]), count_of(up_to[1]), count_of(up_to[2])}});
        // The digits whose items all fit are chosen, and the next one stays undecided.
        const bool is_high = counts.up_to[1] <= wanted;
        const unsigned middle = is_high ? up_to[2] : up_to[0];
        const unsigned middle_count = is_high ? counts.up_to[2] : counts.up_to[0];
        if (middle_count <= wanted) {
          chosen |= middle;
          undecided &= ~middle & (is_high ? ~0u : ~high);
          wanted -= middle_count;
        } else {
          if (is_high) chosen |= up_to[1];
          undecided = middle & ~chosen;
          if (is_high) wanted -= counts.up_to[1];
        }
      }
    }
    return chosen;
  }

  // `select` for a thread that holds a whole row of at most `longest` items, which is the same in all lanes. It
  // compares every pair, and takes no mask.
  __device__ unsigned select_by_pairs(direction<T> order, unsigned k, unsigned longest) const {
    word keys[max_paired_items];
    unsigned ranks[] = {0x76543210, 0xba98};  // An item's rank has four bits, and starts as its position.
#pragma unroll
    for (unsigned i = 0; i < max_paired_items; ++i) {
      if (i > 0 && i % 4 == 0 && i >= longest) break;
      const word item = static_cast<bits_of<T>>(words_[i / per_word] >> i % per_word * 8 * sizeof(T));
      keys[i] = (valid_ >> i & 1) != 0 ? order.key(item) : direction<T>::last_key;
#pragma unroll
      for (unsigned j = 0; j < i; ++j) {
        if (!(keys[i] < keys[j])) continue;
        ranks[i / 8] -= 1u << i % 8 * 4;
        ranks[j / 8] += 1u << j % 8 * 4;
      }
    }
    unsigned chosen = 0;
#pragma unroll
    for (unsigned i = 0; i < max_paired_items; ++i) {
      if ((ranks[i / 8] >> i % 8 * 4 & 15) < k) chosen |= 1u << i;
    }
    return chosen & valid_;
  }

 private:
  __device__ static unsigned count_of(unsigned set) { return __popc(set); }

  __device__ void load(const row<Source, narrow_position>& source, unsigned count) {
    if constexpr (is_in_memory<Source>) {
      // Load whole vectors if every lane's items are aligned and fill them, and else single items.
      const bits_of<T>* from = source.data() + first_;
      const bool has_vectors = !warp_uniform(count != 0 && (detail::past_vector(from) != 0 || count % per_vector != 0));
      const auto for_each_vector = [&](auto visit) {
#pragma unroll
        for (unsigned i = 0; i < held_items; i += per_vector, from += layout_.distance(per_vector)) visit(i);
      };
      if (has_vectors) {
        return for_each_vector([&](unsigned i) {
          if (i >= count) return;
          const uint4 vector = *reinterpret_cast<const uint4*>(from);
          memcpy(words_ + i / per_word, &vector, sizeof(vector));
        });
      }
      for_each_vector([&](unsigned i) {
#pragma unroll
        for (unsigned j = 0; j < per_vector; ++j) {
          if (i + j < count) put(i + j, from[j]);
        }
      });
    } else if (!warp_uniform(count < held_items)) {
      // With no test between them, all the loads start before the first is used.
#pragma unroll
      for (unsigned i = 0; i < held_items; ++i) put(i, source.item(wide_position{first_} + layout_.distance(i)));
    } else {
      constexpr unsigned batch_items = 8;  // So many loads share one test for the row's end.
#pragma unroll
      for (unsigned i = 0; i < held_items; ++i) {
        if (i % batch_items == 0 && i >= count) break;
        put(i, source.item(min_of(first_ + layout_.distance(i), source.length - 1)));
      }
    }
  }

  __device__ void put(unsigned i, word item) { words_[i / per_word] |= item << i % per_word * 8 * sizeof(T); }

  // Byte c of `gathered[r]` becomes that byte of item 8c + r. The bytes must be asked for in descending order.
  __device__ void gather_items(int byte, unsigned (&gathered)[8]) {
    constexpr int top_shift = 8 * sizeof(word) - 32;
    if constexpr (key_bytes == 8) {
      if (byte == 3) {
#pragma unroll
        for (word& bits : words_) bits = bits << top_shift | static_cast<unsigned>(bits);
      }
    }
    const auto top_of = [&](unsigned i) { return static_cast<unsigned>(words_[i / per_word] >> top_shift); };
#pragma unroll
    for (unsigned r = 0; r < 8; ++r) {
      // The selector takes the same byte of two words, and 0x5410 joins the low halves of two such results.
      const unsigned selector = (byte % 4 + r % per_word * sizeof(T)) * 0x11 + 0x40;
      gathered[r] = __byte_perm(select_bytes(top_of(r), top_of(8 + r), selector),
                                select_bytes(top_of(16 + r), top_of(24 + r), selector), 0x5410);
    }
  }

  // The same for a byte of the positions, each of which is a sum of terms with no bit in common.
  __device__ void gather_positions(int byte, unsigned (&gathered)[8]) const {
    const auto byte_of = [=](unsigned position) { return position >> 8 * byte & 0xff; };
    unsigned eighths = 0;
#pragma unroll
    for (unsigned c = 0; c < 4; ++c) eighths += byte_of(first_ + layout_.distance(8 * c)) << 8 * c;
#pragma unroll
    for (unsigned r = 0; r < 8; ++r) gathered[r] = eighths + byte_of(layout_.distance(r)) * 0x01010101;
  }

  // Transposes each of the four matrices of 8 by 8 bits, by swapping the corners of ever smaller squares.
  __device__ static void transpose(unsigned (&rows)[8]) {
#pragma unroll
    for (unsigned side = 4; side > 0; side /= 2) {
      const unsigned low_half = ~0u / ((1u << side) + 1);
#pragma unroll
      for (unsigned r = 0; r < 8; ++r) {
        if ((r & side) != 0) continue;
        const unsigned upper = rows[r];
        const unsigned lower = rows[r + side];
        rows[r] = select_bits(low_half, upper, lower << side);
        rows[r + side] = select_bits(low_half, upper >> side, lower);
      }
    }
  }

  held_layout<Source> layout_;
  unsigned first_;
  unsigned valid_;
  word words_[held_items / per_word] = {};
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
