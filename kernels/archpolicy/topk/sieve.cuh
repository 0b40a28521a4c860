// The test that every item of a long row goes through. It never drops an item that reaches the bound, and lets few
// others pass. An exact key would cost three times as much, and the integer units cannot do that at memory speed.
#pragma once

#include <archpolicy/topk/rank.cuh>

namespace archpolicy::kernels_detail::topk {

template <class T, bool = is_float<T>>
class sieve {
  using word = word_of<T>;

 public:
  // Passes the keys up to `key`, which itself need pass only `with_ties`.
  __device__ sieve(direction<T> order, word key, bool with_ties)
      : to_key_(order.key(0)), last_(with_ties || key == 0 ? key : key - 1), open_(with_ties || key != 0) {}

  // Sets `flag` in `hits` if the item passes.
  __device__ void test(word bits, unsigned flag, unsigned& hits) const {
    if (open_ && (bits ^ to_key_) <= last_) hits |= flag;
  }

 private:
  word to_key_;
  word last_;
  bool open_;
};

// Passes x unless x * sign <= the best number that may be dropped. So NaN always passes, and a NaN bound drops nothing.
// It is PTX so that a user's -ftz or --use_fast_math cannot flush a subnormal into the bound.
template <class T>
class sieve<T, true> {
  using word = word_of<T>;
  using number = std::conditional_t<sizeof(T) == 8, double, float>;
  using order_type = direction<T>;

 public:
  __device__ sieve(order_type order, word key, bool with_ties) : sign_(order.flip != 0 ? 1 : -1) {
    constexpr word lowest = order_type::sign - order_type::infinity;
    constexpr word highest = order_type::sign + order_type::infinity;
    const word first_number = (order.flip != 0 ? highest : lowest) ^ order.flip;
    const word last_number = (order.flip != 0 ? lowest : highest) ^ order.flip;
    const bool drops_nothing = with_ties ? key >= last_number : key > last_number;
    const word dropped = with_ties ? key + 1 : key;
    const word bits = order.bits(dropped > first_number ? dropped : first_number);
    bound_ = to_number(drops_nothing ? order_type::infinity + 1 : order.flip != 0 ? bits : bits ^ order_type::sign);
  }

  __device__ void test(word bits, unsigned flag, unsigned& hits) const {
    if constexpr (sizeof(T) == 8) {
      if (!(to_number(bits) * sign_ <= bound_)) hits |= flag;  // No flag flushes a double.
    } else {
      asm("{ .reg .pred p; .reg .f32 y; mul.rn.f32 y, %1, %2; setp.gtu.f32 p, y, %3; @p or.b32 %0, %0, %4; }"
          : "+r"(hits)
          : "f"(to_number(bits)), "f"(sign_), "f"(bound_), "r"(flag));
    }
  }

 private:
  __device__ static number to_number(word bits) {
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

  number sign_;
  number bound_;
};

}  // namespace archpolicy::kernels_detail::topk
