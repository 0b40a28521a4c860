// The one total order of top-k, sort and the arg reductions, as an unsigned key: NaN of either sign ranks above +inf,
// all NaNs are equal, and -0 equals +0.
#pragma once

#include <cstdint>
#include <cstring>
#include <nv/target>
#include <type_traits>

#include <archpolicy/common/device/ptx_math.cuh>
#include <archpolicy/policy/type_class.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

template <std::size_t Bytes>
using unsigned_of = std::conditional_t<
    Bytes == 1, std::uint8_t,
    std::conditional_t<Bytes == 2, std::uint16_t, std::conditional_t<Bytes == 4, std::uint32_t, std::uint64_t>>>;

// The bits of +inf, or 0 for a type that is not floating-point.
template <class T>
inline constexpr std::uint64_t infinity_bits = std::is_same_v<T, float>           ? 0x7f800000
                                               : std::is_same_v<T, double>        ? 0x7ff0000000000000
                                               : std::is_same_v<T, __half>        ? 0x7c00
                                               : std::is_same_v<T, __nv_bfloat16> ? 0x7f80
                                                                                  : 0;

template <class T>
inline constexpr bool is_float = infinity_bits<T> != 0;

template <class T>
inline constexpr bool has_order_key = is_float<T> || (std::is_integral_v<T> && sizeof(T) <= 8);

// An item's bits in memory, and a register that holds them or their key.
template <class T>
using bits_of = unsigned_of<sizeof(T)>;
template <class T>
using word_of = unsigned_of<(sizeof(T) < 4 ? 4 : sizeof(T))>;

// Turns each -0 among the floats packed in a word into +0, and each NaN into the positive one with a full payload.
template <class T>
__host__ __device__ word_of<T> canonical(word_of<T> items) {
  using word = word_of<T>;
  if constexpr (is_float<T>) {
    if constexpr (sizeof(T) == 4) NV_IF_TARGET(NV_IS_DEVICE, (return bits_plus_zero(items);))
    constexpr int top = 8 * sizeof(T) - 1;
    constexpr word ones = ~word{0} / static_cast<bits_of<T>>(~word{0});
    constexpr word signs = ones << top;
    const word magnitudes = items & ~signs;
    const word nans = (magnitudes + (~signs - ones * static_cast<word>(infinity_bits<T>))) & signs;
    return magnitudes | (items & (magnitudes + ~signs) & signs & ~nans) | (nans - (nans >> top));
  } else {
    return items;
  }
}

// The key of the item with these bits. Keys compare as the items rank. A negative float keeps its low zero bits, so a
// radix sort of floats that were rounded to fewer bits can skip those digits.
template <class T>
__host__ __device__ constexpr bits_of<T> order_key(bits_of<T> bits) {
  using key = bits_of<T>;
  constexpr key sign = key{1} << (8 * sizeof(T) - 1);
  if constexpr (is_float<T>) {
    const key magnitude = bits & static_cast<key>(~sign);
    if (magnitude > infinity_bits<T>) return static_cast<key>(sign + infinity_bits<T> + 1);
    return static_cast<key>((bits & sign) != 0 ? sign - magnitude : sign + magnitude);
  } else {
    return std::is_signed_v<T> ? static_cast<key>(bits ^ sign) : bits;
  }
}

// The bits of the number that beats no other in a search for the largest, or for the smallest.
template <class T, bool Largest, class Bits = unsigned_of<sizeof(T)>>
__host__ __device__ constexpr Bits worst_bits() {
  [[maybe_unused]] constexpr Bits sign = Bits{1} << (8 * sizeof(T) - 1);
  if constexpr (is_float<T>) {
    return static_cast<Bits>(infinity_bits<T> | (Largest ? sign : 0));
  } else if constexpr (std::is_same_v<T, bool>) {
    return Largest ? 0 : 1;
  } else {
    constexpr Bits lowest = std::is_signed_v<T> ? sign : 0;
    return static_cast<Bits>(Largest ? lowest : ~lowest);
  }
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
