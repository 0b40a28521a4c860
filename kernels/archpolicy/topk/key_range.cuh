// A range of unique keys, and its division into the bins of a histogram.
//
// Every long-row path finds the k-th unique key by radix select: it counts the items of a range into bins, takes the
// bin in which the count reaches k as the next range, and repeats. A range that spans keys is divided by key, and a
// range of one key by position, so ties are no special case. Each pass with equal bins takes 10 bits off the range, so
// the search ends.
#pragma once

#include <nv/target>

#include <archpolicy/core/math.hpp>
#include <archpolicy/topk/keys.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

inline constexpr int bin_bits = 10;
inline constexpr unsigned bin_count = 1u << bin_bits;

template <class Word>
__host__ __device__ int bit_width(Word value) {
  int width = 0;
  NV_IF_ELSE_TARGET(
      NV_IS_DEVICE,
      (width = sizeof(Word) == 8 ? 64 - __clzll(static_cast<long long>(value)) : 32 - __clz(static_cast<int>(value));),
      (for (; value != 0; value >>= 1)++ width;))
  return width;
}

// Bins that grow like floating-point numbers with their distance from a key. They suit a range of which only one end
// is known to be near the data, since they need no estimate of the data's scale.
template <class T>
struct growing_bins {
  using word = word_of<T>;
  // These are the most bits that leave room for the exponent.
  static constexpr int mantissa_bits = sizeof(T) == 8 ? 4 : sizeof(T) == 4 ? 5 : 6;

  __host__ __device__ static unsigned bin(word distance) {
    if constexpr (sizeof(word) == 4) NV_IF_TARGET(NV_IS_DEVICE, (return as_small_float<mantissa_bits>(distance);))
    const int level = bit_width(distance | word{1} << mantissa_bits) - mantissa_bits - 1;
    return (level << mantissa_bits) + static_cast<unsigned>(distance >> level);
  }

  // These return the smallest and the largest distance in a bin.
  __host__ __device__ static word nearest(unsigned bin) {
    return static_cast<word>(bin - (level_of(bin) << mantissa_bits)) << level_of(bin);
  }
  __host__ __device__ static word farthest(unsigned bin, word at_most) {
    const word end = nearest(bin) + ((word{1} << level_of(bin)) - 1);
    return end < at_most ? end : at_most;
  }

 private:
  __host__ __device__ static unsigned level_of(unsigned bin) {
    return bin >> mantissa_bits > 1 ? (bin >> mantissa_bits) - 1 : 0;
  }
};

template <class T, class Position>
struct key_range {
  using word = word_of<T>;
  using unique_key = unique_key_of<T, Position>;
  using offset = std::conditional_t<(sizeof(word) > sizeof(Position)), word, Position>;

  unique_key best;  // Both ends are inside.
  unique_key worst;
  word min_key;  // Equal bins start here, and the first also takes all better keys.
  bool grows;    // Whether the bins grow from the worst key, in place of being equal.

  // The range from the best possible unique key to a sampled threshold.
  __host__ __device__ static key_range up_to(unique_key guess) { return {{0, 0}, guess, 0, true}; }

  // The same where few of the winners are likely to be better than `top`. Equal bins then stay narrow where the keys
  // are sparse, as they are on either side of zero. The guess's own key has a bin to itself if `top` is near.
  __host__ __device__ static key_range from_top(word top, unique_key guess) {
    return {{0, 0}, guess, min_of<word>(top, guess.key - min_of<word>(guess.key, bin_count - 1)), false};
  }

  __host__ __device__ static key_range of_keys(word first, word last, Position length) {
    return {{0, first}, {length - 1, last}, first, false};
  }

  __host__ __device__ static key_range everything(Position length) {
    return of_keys(0, direction<T>::last_key, length);
  }

  __host__ __device__ bool by_position() const { return best.key == worst.key; }
  __host__ __device__ bool holds(unique_key item) const { return !(item < best) && !(worst < item); }

  // The range must hold the item. A better item never has a higher bin.
  __host__ __device__ unsigned bin(unique_key item) const {
    if (grows) return bin_count - 1 - growing_bins<T>::bin(worst.key - item.key);
    return static_cast<unsigned>(distance_to(item) >> shift());
  }

  // `bin` for equal bins of keys, given `shift()`.
  __host__ __device__ unsigned bin_of_key(word key, int by) const {
    return static_cast<unsigned>((max_of(key, min_key) - min_key) >> by);
  }

  __host__ __device__ int shift() const { return bit_width(distance_to(worst) >> bin_bits); }

  // The items of one bin that is not empty, in a row of this length.
  __host__ __device__ key_range narrow(unsigned bin, Position length) const {
    key_range part{};
    if (grows) {
      const unsigned step = bin_count - 1 - bin;
      part = of_keys(worst.key - growing_bins<T>::farthest(step, worst.key), worst.key - growing_bins<T>::nearest(step),
                     length);
    } else {
      const offset low = offset{bin} << shift();
      const offset end = low + ((offset{1} << shift()) - 1);
      const offset high = end < distance_to(worst) ? end : distance_to(worst);
      if (by_position()) {
        return {{best.position + static_cast<Position>(low), best.key},
                {best.position + static_cast<Position>(high), best.key},
                best.key,
                false};
      }
      part = of_keys(bin == 0 ? best.key : min_key + static_cast<word>(low), min_key + static_cast<word>(high), length);
    }
    if (part.worst.key == worst.key) part.worst = worst;
    return part;
  }

 private:
  __host__ __device__ offset distance_to(unique_key item) const {
    return by_position() ? offset{item.position - best.position} : offset{max_of(item.key, min_key) - min_key};
  }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
