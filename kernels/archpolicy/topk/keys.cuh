// Keys, and the unique keys by which top-k orders items.
#pragma once

#include <archpolicy/common/device/order.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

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

  word flip;  // It is all ones for the largest items, and 0 for the smallest.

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

  // Returns the number that comes last in the order.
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

// A unique key is a key and a position, compared in that order. No two items of a row have the same unique key, so "the
// k lowest unique keys" is one set, however it is found.
template <class Word, class Position>
struct alignas(pair_alignment<Word, Position>) unique_key {
  Position position;
  Word key;

  __host__ __device__ friend bool operator<(const unique_key& a, const unique_key& b) {
    if constexpr (sizeof(Word) == sizeof(Position) && sizeof(unique_key) <= 8) {
      unsigned_of<sizeof(unique_key)> words[2];  // The GPU is little-endian, so the key is the high half.
      memcpy(&words[0], &a, sizeof(unique_key));
      memcpy(&words[1], &b, sizeof(unique_key));
      return words[0] < words[1];
    } else {
      return a.key < b.key || (a.key == b.key && a.position < b.position);
    }
  }
};

template <class T, class Position>
using unique_key_of = unique_key<word_of<T>, Position>;

// An item as it was read, before any work is spent on its key.
template <class T, class Position>
struct alignas(pair_alignment<word_of<T>, Position>) candidate {
  word_of<T> bits;
  Position position;
};

// The longest row whose positions and counts the paths keep in 32 bits.
inline constexpr std::int64_t max_narrow_length = std::int64_t{1} << 31;

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
