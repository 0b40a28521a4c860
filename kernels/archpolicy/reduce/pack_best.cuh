// The largest or smallest of one item, or of a vector's.
#pragma once

#include <archpolicy/common/device/numbers.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::reduce {

// The bits of an item that no other in the pack beats, for half the work of their keys. A narrow integer is compared
// at the top of a word, where the bits below it can only break ties, so it need not be cut out. A wide float is made
// monotonic, and then rotated so that negative NaNs wrap to the top.
template <bool Largest, class Item, int Size>
__device__ __forceinline__ unsigned_of<sizeof(Item)> best_of(const pack<Item, Size>& items) {
  using bits = unsigned_of<sizeof(Item)>;
  if constexpr (Size == 1) {
    return detail::bits_as<bits>(items);
  } else if constexpr (is_short_float<Item>) {
    using two = std::conditional_t<std::is_same_v<Item, __half>, __half2, __nv_bfloat162>;
    const auto better = [](two a, two b) { return Largest ? __hmax2_nan(a, b) : __hmin2(a, b); };
    const auto pairs = detail::bits_as<pack<two, 4>>(items);
    const two best = better(better(pairs[0], pairs[1]), better(pairs[2], pairs[3]));
    return static_cast<bits>(detail::bits_as<std::uint32_t>(better(best, __lowhigh2highlow(best))));
  } else {
    using word = unsigned_of<sizeof(Item) <= 4 ? 4 : 8>;
    constexpr bits sign = bits{1} << (8 * sizeof(Item) - 1);
    constexpr int width = 8 * sizeof(Item);
    constexpr int spare = 8 * sizeof(word) - width;
    constexpr word rotation = is_float<Item> ? static_cast<word>(~infinity_bits<Item> << spare) : 0;
    using comparable = std::conditional_t<std::is_signed_v<Item> && !is_float<Item>, std::make_signed_t<word>, word>;
    const auto words = detail::bits_as<pack<word, vector_bytes / sizeof(word)>>(items);
    comparable best = 0;
#pragma unroll
    for (int i = 0; i < vector_bytes / int{sizeof(word)}; ++i) {
      word all = words[i];
      if constexpr (is_float<Item>) all ^= static_cast<std::make_signed_t<word>>(all) >> (width - 1) & (sign - 1);
#pragma unroll
      for (int shift = 0; shift <= spare; shift += width) {
        const auto one = static_cast<comparable>((all << shift) - rotation);
        best = i == 0 && shift == 0 ? one : Largest ? maximum{}(best, one) : minimum{}(best, one);
      }
    }
    const auto top = static_cast<bits>((static_cast<word>(best) + rotation) >> spare);
    return is_float<Item> && (top & sign) != 0 ? static_cast<bits>(top ^ (sign - 1)) : top;
  }
}

}  // namespace detail::reduce
ARCHPOLICY_DETAIL_END_NAMESPACE
