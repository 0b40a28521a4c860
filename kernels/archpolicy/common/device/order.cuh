// The one total order of top-k and the arg reductions, as an unsigned key: NaN of either sign ranks above +inf, all
// NaNs are equal, and -0 equals +0.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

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

// The key of the item with these bits. Keys compare as the items rank.
template <class T>
__host__ __device__ constexpr unsigned_of<sizeof(T)> order_key(unsigned_of<sizeof(T)> bits) {
  using key = unsigned_of<sizeof(T)>;
  constexpr key sign = key{1} << (8 * sizeof(T) - 1);
  if constexpr (is_float<T>) {
    const key magnitude = bits & static_cast<key>(~sign);
    if (magnitude > infinity_bits<T>) return static_cast<key>(sign + infinity_bits<T> + 1);
    return static_cast<key>((bits & sign) != 0 ? sign - magnitude : sign + magnitude);
  } else {
    return std::is_signed_v<T> ? static_cast<key>(bits ^ sign) : bits;
  }
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
