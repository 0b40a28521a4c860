// A cheap stand-in for the order, for the work that is done on every item. An exact key costs three times as much, and
// the integer units cannot make those at memory speed.
#pragma once

#include <archpolicy/topk/rank.cuh>

namespace archpolicy::kernels_detail::topk {

// Turns the items packed in a word so that one comparison serves both directions, and back again: floating-point
// numbers so that the higher wins, and integers into their keys.
template <class T>
struct turn {
  using word = word_of<T>;

  word mask;

  __host__ __device__ static turn of(direction<T> order) {
    const word one_item = is_float<T> ? ~order.flip & direction<T>::sign : order.key(0);
    return {one_item * (~word{0} / direction<T>::last_key)};
  }

  // Adding flips a lone sign bit too, and can run on the multiply units.
  __device__ word operator()(word packed) const {
    return is_float<T> && sizeof(T) == 4 ? packed + mask : packed ^ mask;
  }
  __device__ word one(word item) const { return static_cast<bits_of<T>>((*this)(item)); }
};

// On turned items:
//
//   number, bits  to and from the form that `best` takes
//   best(a, b)    the better of two, except that a number always beats a NaN
//   limit(...)    a bound that passes the keys up to `key`, which itself need pass only `with_ties`
//   test(...)     sets `flag` in `hits` for each item that the bound must pass, and for few others
template <class T, bool = is_float<T>>
struct scorer {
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

// A bound is the best number that may be dropped, so a NaN always passes, and a NaN bound drops nothing. The steps are
// PTX so that a user's -ftz cannot flush a subnormal.
template <class T>
struct scorer<T, true> {
  using word = word_of<T>;
  using bound = std::conditional_t<sizeof(T) == 8, double, float>;

  __device__ static word bits(bound value) {
    if constexpr (sizeof(T) == 8) {
      return static_cast<word>(__double_as_longlong(value));
    } else if constexpr (std::is_same_v<T, __half>) {
      unsigned short narrow;
      asm("cvt.rn.f16.f32 %0, %1;" : "=h"(narrow) : "f"(value));
      return narrow;
    } else {
      return __float_as_uint(value) >> (32 - 8 * sizeof(T));
    }
  }

  __device__ static bound best(bound a, bound b) {
    if constexpr (sizeof(T) == 8) {
      return fmax(a, b);
    } else {
      asm("max.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
      return a;
    }
  }

  __device__ static bound limit(direction<T> order, word key, bool with_ties) {
    constexpr word sign = direction<T>::sign;
    constexpr word infinity = direction<T>::infinity;
    // Keys of numbers run from that of +inf, once turned, through zero to that of -inf.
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
      asm("{ .reg .pred p; setp.gtu.f32 p, %1, %2; @p or.b32 %0, %0, %3; }"
          : "+r"(hits)
          : "f"(number(item)), "f"(limit), "r"(flag));
    }
  }

  __device__ static bound number(word bits) {
    if constexpr (sizeof(T) == 8) {
      return __longlong_as_double(static_cast<long long>(bits));
    } else if constexpr (std::is_same_v<T, __half>) {
      float result;
      asm("cvt.f32.f16 %0, %1;" : "=f"(result) : "h"(static_cast<unsigned short>(bits)));
      return result;
    } else {
      return __uint_as_float(bits << (32 - 8 * sizeof(T)));
    }
  }
};

// Lets every item through that reaches a rank.
template <class T, class Position>
struct sieve {
  typename scorer<T>::bound with_ties;
  typename scorer<T>::bound without_ties;
  Position last_tie;

  __device__ static sieve reaching(direction<T> order, rank_of<T, Position> limit) {
    return {scorer<T>::limit(order, limit.key, true), scorer<T>::limit(order, limit.key, false), limit.position};
  }

  // For items at this position or later.
  __device__ typename scorer<T>::bound from(Position position) const {
    return position <= last_tie ? with_ties : without_ties;
  }
};

// items[index] for an array in registers, which cannot be indexed.
template <class Item, unsigned Count>
__device__ __forceinline__ Item pick(const Item (&items)[Count], unsigned index) {
  static_assert((Count & (Count - 1)) == 0);
  if constexpr (Count == 1) {
    return items[0];
  } else {
    Item half[Count / 2];
#pragma unroll
    for (unsigned i = 0; i < Count / 2; ++i) half[i] = (index & Count / 2) != 0 ? items[Count / 2 + i] : items[i];
    return pick(half, index);
  }
}

}  // namespace archpolicy::kernels_detail::topk
