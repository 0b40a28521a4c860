// The threshold filter, which is the work that is done on every item. It compares items as they are, after a sign flip.
// An exact key costs three times as much, and the integer units cannot make those at memory speed.
#pragma once

#include <archpolicy/common/device/ptx_math.cuh>
#include <archpolicy/topk/keys.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

// Flips bits of the items packed in a word, so that one comparison serves both directions: the higher floating-point
// number then wins, and integers become their keys. It is its own inverse.
template <class T>
struct sign_flip {
  using word = word_of<T>;

  word mask;

  __host__ __device__ static sign_flip of(direction<T> order) {
    const word one_item = is_float<T> ? ~order.flip & direction<T>::sign : order.key(0);
    return {one_item * (~word{0} / direction<T>::last_key)};
  }

  // Adding flips a lone sign bit too, and can run on the multiply units.
  __device__ word operator()(word items) const { return is_float<T> && sizeof(T) == 4 ? items + mask : items ^ mask; }
  __device__ word one(word item) const { return static_cast<bits_of<T>>((*this)(item)); }
};

// The order of flipped items:
//
//   number, bits  to and from the form that `best` takes
//   best(a, b)    the better of two, except that a number always beats a NaN
//   limit(...)    a bound that passes the keys up to `key`, which itself need pass only `with_ties`
//   test(...)     sets `flag` in `hits` for each item that the bound must pass, and for few others
template <class T, bool = is_float<T>>
struct fast_order {
  using word = word_of<T>;
  struct bound {
    word last;
    bool open;
  };

  __device__ static word number(word item) { return item; }
  __device__ static word bits(word value) { return value; }
  __device__ static word best(word a, word b) { return a < b ? a : b; }

  __device__ static bound limit(direction<T>, word key, bool with_ties) {
    return {with_ties || key == 0 ? key : key - 1, with_ties || key != 0};
  }

  __device__ static void test(word item, bound limit, unsigned flag, unsigned& hits) {
    if (limit.open && item <= limit.last) hits |= flag;
  }
};

// A bound is the best number that may be dropped, so a NaN always passes, and a NaN bound drops nothing.
template <class T>
struct fast_order<T, true> {
  using word = word_of<T>;
  using bound = std::conditional_t<sizeof(T) == 8, double, float>;

  __device__ static word bits(bound value) {
    if constexpr (sizeof(T) == 8) {
      return static_cast<word>(__double_as_longlong(value));
    } else if constexpr (std::is_same_v<T, __half>) {
      return half_bits_of(value);
    } else {
      return __float_as_uint(value) >> (32 - 8 * sizeof(T));
    }
  }

  __device__ static bound best(bound a, bound b) {
    if constexpr (sizeof(T) == 8) {
      return fmax(a, b);
    } else {
      return max_number(a, b);
    }
  }

  __device__ static bound limit(direction<T> order, word key, bool with_ties) {
    constexpr word sign = direction<T>::sign;
    constexpr word infinity = direction<T>::infinity;
    // Keys of numbers run from that of +inf, once flipped, through zero to that of -inf.
    const word zero = sign ^ order.flip;
    const word dropped = with_ties && key != direction<T>::last_key ? key + 1 : key;
    const word magnitude = dropped <= zero ? zero - dropped : dropped - zero;
    if (dropped <= zero) return number(magnitude < infinity ? magnitude : infinity);
    return number(sign | (magnitude <= infinity ? magnitude : infinity + 1));
  }

  __device__ static void test(word item, bound limit, unsigned flag, unsigned& hits) {
    if constexpr (sizeof(T) == 8) {
      if (!(number(item) <= limit)) hits |= flag;
    } else {
      flag_if_greater_or_nan(number(item), limit, flag, hits);
    }
  }

  __device__ static bound number(word bits) {
    if constexpr (sizeof(T) == 8) {
      return __longlong_as_double(static_cast<long long>(bits));
    } else if constexpr (std::is_same_v<T, __half>) {
      return float_of_half_bits(static_cast<unsigned short>(bits));
    } else {
      return __uint_as_float(bits << (32 - 8 * sizeof(T)));
    }
  }
};

// Passes every item whose unique key is at or before a threshold.
template <class T, class Position>
struct threshold_filter {
  typename fast_order<T>::bound with_ties;
  typename fast_order<T>::bound without_ties;
  Position last_tie;

  __device__ static threshold_filter reaching(direction<T> order, unique_key_of<T, Position> limit) {
    return {fast_order<T>::limit(order, limit.key, true), fast_order<T>::limit(order, limit.key, false),
            limit.position};
  }

  // Returns the bound for items at this position or later.
  __device__ typename fast_order<T>::bound from(Position position) const {
    return position <= last_tie ? with_ties : without_ties;
  }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
