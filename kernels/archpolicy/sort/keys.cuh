// The order of keys. A key moves as its own bits, so that it arrives unchanged, and is mapped wherever it is compared.
// The direction, the sign and the bit range are arguments, so all integers of one width share their kernels.
#pragma once

#include <archpolicy/common/device/order.cuh>
#include <archpolicy/common/device/sort_ptx.cuh>
#include <archpolicy/core/math.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sort {

// A kind of keys has `bits`, the `named` type of its stored rows, and `ordered(bits)`.

template <class Bits>
struct integers {
  using bits = Bits;
  using named = Bits;

  __device__ static bits ordered(bits key) { return key; }
};

// The order of top-k: all NaNs are equal and above +inf.
template <class T>
struct ranked_floats {
  using bits = unsigned_of<sizeof(T)>;
  using named = T;

  __device__ static bits ordered(bits key) { return detail::order_key<T>(key); }
};

// CUB's order: NaNs go by their sign and payload. In both, -0 equals +0.
template <class T>
struct signed_floats {
  using bits = unsigned_of<sizeof(T)>;
  using named = T;

  __device__ static bits ordered(bits key) {
    constexpr bits sign = bits{1} << (8 * sizeof(T) - 1);
    return static_cast<bits>(key > sign ? ~key : key | sign);
  }
};

template <class T, template <class> class Floats = ranked_floats>
using keys_of = std::conditional_t<is_float<T>, Floats<T>, integers<unsigned_of<sizeof(T)>>>;

template <class Keys>
struct key_order {
  using bits = typename Keys::bits;
  using word = unsigned_of<sizeof(bits) <= 4 ? 4 : 8>;

  word flip;
  word mask;
  int begin_bit;
  int digits;

  // The range is within the key, and may be empty.
  template <class T>
  static key_order of(bool descending, int begin_bit, int end_bit) {
    const auto below = [](int bit) {
      return bit < static_cast<int>(8 * sizeof(word)) ? (word{1} << bit) - 1 : ~word{0};
    };
    const word sign = std::is_integral_v<T> && std::is_signed_v<T> ? word{1} << (8 * sizeof(T) - 1) : 0;
    return {descending ? ~sign : sign, below(end_bit) & ~below(begin_bit), begin_bit,
            ceil_div(end_bit - begin_bit, digit_bits)};
  }

  // The sort puts these in ascending order.
  __device__ word operator()(bits key) const { return (Keys::ordered(key) ^ flip) & mask; }

  __device__ unsigned digit_of_word(word ordered, int nth) const {
    return static_cast<unsigned>(ordered >> (begin_bit + nth * digit_bits)) % digit_values;
  }

  struct digit_reader {
    int shift;
    unsigned flip;
    unsigned mask;
    bits zero = 0;

    __device__ unsigned operator()(bits key) const {
      return (static_cast<unsigned>(Keys::ordered(key ^ zero) >> shift) ^ flip) & mask;
    }

    // `word` is an opaque zero, which stops the compiler from keeping digits in registers. A float's ordered bits do
    // not depend on the shift, so it goes into the key as well.
    __device__ digit_reader plus(unsigned word) const {
      return {shift + static_cast<int>(word), flip, mask,
              static_cast<bits>(is_float<typename Keys::named> ? std::uint64_t{word} << 32 | word : 0)};
    }
  };

  __device__ digit_reader digit(int nth) const {
    return {begin_bit + nth * digit_bits, digit_of_word(flip, nth), digit_of_word(mask, nth)};
  }
};

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
