// The first of the largest or smallest items, in the order of common/order.cuh.
#pragma once

#include <archpolicy/reduce/share.cuh>

namespace archpolicy::kernels_detail {

template <class In, class Out, class Index, bool Largest>
struct extreme_reducer {
  using item = item_of<In>;
  static_assert(has_order_key<item>,
                "archpolicy: min, max, argmin and argmax take integers and floats. For other types call reduce");
  using bits = unsigned_of<sizeof(item)>;
  static constexpr auto lane_items = sweep<In>::lane_items;
  static constexpr auto divide = sweep<In>::divide;

  struct partial {
    std::uint64_t index;  // All ones if there is no item, which loses every tie.
    bits key;             // The greater wins.
    bits value;
  };

  struct better {
    __device__ partial operator()(const partial& a, const partial& b) const {
      return b.key > a.key || (b.key == a.key && b.index < a.index) ? b : a;
    }
  };

  In in;
  Out values;
  Index* indices;  // May be null.
  better combine;

  template <int Vectors, class Arch>
  __device__ partial total(Arch arch, In row, std::int64_t length, share own) const {
    constexpr int size = sweep<In>::pack_size;
    // The loop keeps the best pack whole. Which of its items won is worked out once, afterwards.
    using words = pack<unsigned_of<size == 1 ? sizeof(item) : 4>, size == 1 ? 1 : vector_bytes / 4>;
    words kept{};
    partial best{none, 0, 0};
    partial edge = best;
    sweep<In>::template visit<Vectors>(
        row, length, own,
        [&](const pack<item, size>& items, std::int64_t first) {
          const bits key = best_key(items);
          if (key > best.key || static_cast<std::int64_t>(best.index) < 0) {
            best = {static_cast<std::uint64_t>(first), key, 0};
            kept = bits_as<words>(items);
          }
        },
        [&](const item& one, std::int64_t index) {
          edge = combine(edge, {static_cast<std::uint64_t>(index), key_of(bits_as<bits>(one)), bits_as<bits>(one)});
        });

    const auto items = bits_as<pack<bits, size>>(kept);
    int winner = 0;
#pragma unroll
    for (int i = size - 1; i >= 0; --i) {
      if (key_of(items[i]) == best.key) {
        winner = i;
        best.value = items[i];
      }
    }
    if (best.index != none) best.index += winner;
    return warp_reduce(arch, combine(best, edge), combine, warp_size, own.width);
  }

  __device__ void finish(std::int64_t row, const partial& best, bool is_empty) const {
    Out results = values;
    bool is_wanted = true;
    if constexpr (std::is_pointer_v<Out>) is_wanted = results != nullptr;
    if (is_wanted) results[row] = convert<item_or<Out, item>>(bits_as<item>(is_empty ? worst() : best.value));
    if (indices != nullptr) indices[row] = static_cast<Index>(is_empty ? none : best.index);
  }

 private:
  static constexpr std::uint64_t none = ~std::uint64_t{0};
  static constexpr bits sign = bits{1} << (8 * sizeof(item) - 1);

  __device__ static bits key_of(bits value) {
    return static_cast<bits>(Largest ? order_key<item>(value) : ~order_key<item>(value));
  }

  // The result for no items.
  __device__ static bits worst() {
    if constexpr (is_float<item>) {
      return static_cast<bits>(infinity_bits<item> | (Largest ? sign : 0));
    } else if constexpr (std::is_same_v<item, bool>) {
      return Largest ? 0 : 1;
    } else {
      constexpr bits lowest = std::is_signed_v<item> ? sign : 0;
      return static_cast<bits>(Largest ? lowest : ~lowest);
    }
  }

  template <int N>
  __device__ static bits best_key(const pack<item, N>& items) {
    if constexpr (N > 1 && sizeof(item) < 4) {
      return key_of(best_narrow(bits_as<pack<std::uint32_t, vector_bytes / 4>>(items)));
    } else {
      bits key = 0;
#pragma unroll
      for (int i = 0; i < N; ++i) key = maximum{}(key, key_of(bits_as<bits>(items[i])));
      return key;
    }
  }

  // A narrow item is compared at the top of a word, where the bits below it can only break ties, so it need not be cut
  // out. A float is first made monotonic, two at a time, and then rotated so that negative NaNs wrap to the top.
  __device__ static bits best_narrow(const pack<std::uint32_t, vector_bytes / 4>& words) {
    constexpr int width = 8 * sizeof(item);
    constexpr std::uint32_t rotation = is_float<item> ? static_cast<std::uint32_t>(~infinity_bits<item> << 16) : 0;
    using ranked = std::conditional_t<std::is_signed_v<item> && !is_float<item>, std::int32_t, std::uint32_t>;
    ranked best = 0;
#pragma unroll
    for (int i = 0; i < vector_bytes / 4; ++i) {
      std::uint32_t word = words[i];
      if constexpr (is_float<item>) word ^= (word >> 15 & 0x00010001) * 0x7fff;
#pragma unroll
      for (int shift = 0; shift < 32; shift += width) {
        const auto rank = static_cast<ranked>((word << shift) - rotation);
        best = i == 0 && shift == 0 ? rank : Largest ? maximum{}(best, rank) : minimum{}(best, rank);
      }
    }
    const auto top = static_cast<bits>((static_cast<std::uint32_t>(best) + rotation) >> (32 - width));
    return is_float<item> && (top & sign) != 0 ? static_cast<bits>(top ^ (sign - 1)) : top;
  }
};

}  // namespace archpolicy::kernels_detail
