// An item's place in the one total order.
#pragma once

#include <archpolicy/common/order.cuh>

namespace archpolicy::kernels_detail::topk {

// An item's bits in memory, and a register that holds them or their key.
template <class T>
using bits_of = unsigned_of<sizeof(T)>;
template <class T>
using word_of = unsigned_of<(sizeof(T) < 4 ? 4 : sizeof(T))>;

// Keys in the direction of one call: the lower key wins.
template <class T>
struct direction {
  using word = word_of<T>;
  static constexpr word last_key = static_cast<bits_of<T>>(~word{0});
  static constexpr word sign = word{1} << (8 * sizeof(T) - 1);
  static constexpr word infinity = static_cast<word>(infinity_bits<T>);

  word flip;  // All ones for the largest, 0 for the smallest.

  __host__ __device__ word key(word bits) const { return order_key<T>(static_cast<bits_of<T>>(bits)) ^ flip; }

  // The inverse of `key`, up to the sign of a zero and the sign and payload of a NaN.
  __host__ __device__ word bits(word key) const {
    const word order = key ^ flip;
    if constexpr (is_float<T>) {
      return order >= sign ? order - sign : sign | (sign - order);
    } else {
      return std::is_signed_v<T> ? order ^ sign : order;
    }
  }

  __host__ __device__ bool loses_bits(word key) const {
    return is_float<T> && ((key ^ flip) == sign || (key ^ flip) > sign + infinity);
  }

  // The number that ranks last.
  __host__ __device__ word padding() const {
    if constexpr (is_float<T>) {
      return flip != 0 ? sign | infinity : infinity;
    } else {
      return bits(last_key);
    }
  }
};

template <class Word, class Position>
inline constexpr std::size_t pair_alignment = 2 * (sizeof(Word) > sizeof(Position) ? sizeof(Word) : sizeof(Position));

// No two items of a row have the same rank, so "the k lowest ranks" is one set, however it is found.
template <class Word, class Position>
struct alignas(pair_alignment<Word, Position>) rank {
  Position position;
  Word key;

  __host__ __device__ friend bool operator<(const rank& a, const rank& b) {
    if constexpr (sizeof(Word) == sizeof(Position) && sizeof(rank) <= 8) {
      unsigned_of<sizeof(rank)> packed[2];  // Little-endian, so the key is the high half.
      memcpy(&packed[0], &a, sizeof(rank));
      memcpy(&packed[1], &b, sizeof(rank));
      return packed[0] < packed[1];
    } else {
      return a.key < b.key || (a.key == b.key && a.position < b.position);
    }
  }
};

template <class T, class Position>
using rank_of = rank<word_of<T>, Position>;

// An item as it was read, before any work is spent on its key.
template <class T, class Position>
struct alignas(pair_alignment<word_of<T>, Position>) candidate {
  word_of<T> bits;
  Position position;
};

// The longest row whose positions and counts the paths keep in 32 bits.
inline constexpr std::int64_t max_narrow_length = std::int64_t{1} << 31;

}  // namespace archpolicy::kernels_detail::topk
