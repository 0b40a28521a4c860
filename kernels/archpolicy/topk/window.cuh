// A range of ranks, and its division into the bins of a histogram.
//
// Every long-row path finds the k-th rank the same way: count the items of a window into bins, take the bin in which
// the count reaches k as the next window, and repeat. A window that spans keys is divided by key, and one of a single
// key by position, so ties are no special case. Each linear step takes 10 bits off the window, so the search ends.
#pragma once

#include <nv/target>

#include <archpolicy/topk/rank.cuh>

namespace archpolicy::kernels_detail::topk {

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

// The bins are equal, or grow like floating-point numbers with their distance from one end. That suits a window of
// which only one end is known to be near the data, since it needs no estimate of the data's scale.
enum class scale { linear, fine_at_best, fine_at_worst };

template <class T, class Position>
struct window {
  using word = word_of<T>;
  using rank = rank_of<T, Position>;
  using offset = std::conditional_t<(sizeof(word) > sizeof(Position)), word, Position>;

  rank best;  // Both ends are inside.
  rank worst;
  int shift;
  int mantissa_bits;
  bool from_worst;

  __host__ __device__ static window between(rank best, rank worst, scale bins) {
    window result{best, worst, 0, bin_bits, false};
    if (bins == scale::linear || result.by_position()) {
      const int excess = bit_width(result.span()) - bin_bits;
      result.shift = excess > 0 ? excess : 0;
    } else {
      result.mantissa_bits = sizeof(T) == 8 ? 4 : sizeof(T) == 4 ? 5 : 6;  // The most that leave room for the exponent.
      result.from_worst = bins == scale::fine_at_worst;
    }
    return result;
  }

  __host__ __device__ static window everything(Position length) {
    return between({0, 0}, {length - 1, direction<T>::last_key}, scale::linear);
  }

  __host__ __device__ bool by_position() const { return best.key == worst.key; }
  __host__ __device__ bool holds(rank item) const { return !(item < best) && !(worst < item); }

  // Of an item that the window holds. A better item never has a higher bin.
  __host__ __device__ unsigned bin(rank item) const {
    const offset distance = by_position() ? offset{item.position - best.position}
                            : from_worst  ? offset{worst.key - item.key}
                                          : offset{item.key - best.key};
    const int excess = bit_width(distance) - mantissa_bits - 1 - shift;
    const int level = excess > 0 ? excess : 0;
    const unsigned step = (level << mantissa_bits) + static_cast<unsigned>(distance >> (shift + level));
    return from_worst ? bin_count - 1 - step : step;
  }

  // The items of one bin that is not empty, in a row of this length.
  __host__ __device__ window narrow(unsigned bin, Position length) const {
    const unsigned step = from_worst ? bin_count - 1 - bin : bin;
    const int level = (step >> mantissa_bits) > 1 ? static_cast<int>(step >> mantissa_bits) - 1 : 0;
    const offset low = static_cast<offset>(step - (level << mantissa_bits)) << (shift + level);
    const offset end = low + ((offset{1} << (shift + level)) - 1);
    const offset high = end < span() ? end : span();

    rank first = best;
    rank last = worst;
    if (by_position()) {
      first.position = best.position + static_cast<Position>(low);
      last.position = best.position + static_cast<Position>(high);
    } else {
      first.key = static_cast<word>(from_worst ? worst.key - high : best.key + low);
      last.key = static_cast<word>(from_worst ? worst.key - low : best.key + high);
      if (last.key != worst.key) last.position = length - 1;
    }
    return between(first, last, scale::linear);
  }

 private:
  __host__ __device__ offset span() const {
    return by_position() ? offset{worst.position - best.position} : offset{worst.key - best.key};
  }
};

}  // namespace archpolicy::kernels_detail::topk
