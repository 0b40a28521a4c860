// Keys, and the unique keys by which top-k orders items.
#pragma once

#include <archpolicy/common/device/order.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

// Keys in the direction of one call: the lower key wins.
template <class T>
struct direction {
  using word = word_of<T>;
  static constexpr word last_key = static_cast<bits_of<T>>(~word{0});
  static constexpr word sign = word{1} << (8 * sizeof(T) - 1);
  static constexpr word infinity = static_cast<word>(infinity_bits<T>);

  static constexpr word zero_rank = is_float<T> || std::is_signed_v<T> ? sign : 0;

  word zero_key;  // The key of 0.

  __host__ __device__ explicit direction(bool smallest) : zero_key(smallest ? zero_rank : zero_rank ^ last_key) {}

  __host__ __device__ bool is_smallest() const { return zero_key == zero_rank; }

  // Returns the key that the item would have in ascending order.
  __host__ __device__ word rank(word key) const { return key ^ zero_key ^ zero_rank; }

  // Unlike `order_key`, this only flips the bits of a `canonical` item, which bit_planes.cuh does to 32 items at once.
  __host__ __device__ word key(word bits) const {
    const word item = detail::canonical<T>(bits);
    const auto negative = static_cast<word>(static_cast<std::make_signed_t<bits_of<T>>>(item) >> (8 * sizeof(T) - 1));
    return item ^ (is_float<T> ? negative & (sign - 1) : 0) ^ zero_key;
  }

  // The inverse of `key`, up to the sign of a zero and the sign and payload of a NaN.
  __host__ __device__ word bits(word key) const {
    const word item = key ^ zero_key;
    return is_float<T> && item >= sign ? item ^ (sign - 1) : item;
  }

  __host__ __device__ bool loses_bits(word key) const {
    return is_float<T> && (key == zero_key || (key ^ zero_key) == sign - 1);
  }

  // Returns the number that comes last in the order.
  __host__ __device__ word padding() const { return is_smallest() ? worst_bits<T, false>() : worst_bits<T, true>(); }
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

// These are the types that `atomicAdd` takes.
using narrow_position = unsigned;
using wide_position = unsigned long long;

// The size of a candidate on the paths that keep them in shared memory.
template <class T>
inline constexpr int candidate_bytes = sizeof(candidate<T, narrow_position>);

// The longest row whose positions and counts the paths keep in 32 bits.
inline constexpr std::int64_t max_narrow_length = std::int64_t{1} << 31;

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
