// The threshold filter, which is the work that is done on every item. It compares items as they are, once each. An
// exact key costs three times as much, and the integer units cannot make those at memory speed.
#pragma once

#include <archpolicy/common/device/registers.cuh>
#include <archpolicy/core/math.hpp>
#include <archpolicy/topk/keys.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

// Passes the items that are greater than `value` or NaN, or with `inverse` all the others. One comparison thus serves
// both directions. Every float counts as greater than a NaN `value`.
template <class T>
struct alignas(2 * sizeof(word_of<T>)) bound {
  using word = word_of<T>;
  using integer = std::conditional_t<std::is_signed_v<T>, std::make_signed_t<bits_of<T>>, bits_of<T>>;
  using number = std::conditional_t<is_float<T>, std::conditional_t<sizeof(T) == 8, double, float>, integer>;

  number value;
  unsigned inverse;  // It is all ones or 0.

  // Passes exactly the keys before `key`, and `with_ties` that one too.
  __device__ static bound up_to(direction<T> order, word key, bool with_ties) {
    constexpr word last = direction<T>::last_key;
    constexpr word sign = direction<T>::sign;
    constexpr word infinity = direction<T>::infinity;
    const bool smallest = order.is_smallest();
    // The cut is just above `rank` in ascending order, or else below all items.
    const bool cuts_below = smallest != with_ties;
    word rank = order.rank(key) - (cuts_below ? 1 : 0);
    bool all_above = cuts_below && order.rank(key) == 0;
    bool none_above = !all_above && rank == last;
    if constexpr (is_float<T>) {
      all_above = all_above || rank < sign - 1 - infinity;
      // No item has the rank of -0, which compares as +0.
      rank = all_above || none_above ? last : min_of<word>(rank == sign - 1 ? sign - 2 : rank, sign + infinity);
    } else if (all_above) {
      rank = last;
    }
    const bool is_inverse = smallest != (is_float<T> ? none_above : all_above);
    return {number_of(direction<T>(true).bits(rank)), is_inverse ? ~0u : 0};
  }

  // Sets `flag` in `hits` for an item that is greater. The caller applies `inverse` to all its flags at once.
  __device__ void test(word item, unsigned flag, unsigned& hits) const {
    if constexpr (std::is_same_v<number, float>) {
      flag_if_greater_or_nan(number_of(item), value, flag, hits);
    } else if (!(number_of(item) <= value)) {
      hits |= flag;
    }
  }

 private:
  __device__ static number number_of(word bits) {
    if constexpr (!is_float<T>) {
      return static_cast<number>(bits);
    } else if constexpr (sizeof(T) == 8) {
      return __longlong_as_double(static_cast<long long>(bits));
    } else if constexpr (std::is_same_v<T, __half>) {
      return float_of_half_bits(static_cast<unsigned short>(bits));
    } else {
      return __uint_as_float(bits << (32 - 8 * sizeof(T)));
    }
  }
};

// Passes every item whose unique key is before a limit.
template <class T, class Position>
struct threshold_filter {
  bound<T> bounds[2];  // For the positions before `ties_end`, and for the others.
  Position ties_end;

  // Two lanes make the call, one for each bound.
  __device__ void set(direction<T> order, unique_key_of<T, Position> limit, unsigned side) {
    bounds[side] = bound<T>::up_to(order, limit.key, side == 0);
    if (side == 0) ties_end = limit.position;
  }

  // Returns the bound for items at this position or later.
  __device__ bound<T> from(Position position) const {
    return detail::either(position < ties_end, bounds[0], bounds[1]);
  }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
