// The first of the largest or smallest items, in the order of common/device/order.cuh.
#pragma once

#include <archpolicy/reduce/pack_best.cuh>
#include <archpolicy/reduce/share.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::reduce {

// Writes a winner and its index. Either pointer may be null.
template <class Out, class Index>
struct to_values_and_indices {
  Out values;
  Index* indices;

  template <class T>
  __device__ void operator()(std::int64_t row, const T& value, std::int64_t index) {
    bool is_wanted = true;
    if constexpr (std::is_pointer_v<Out>) is_wanted = values != nullptr;
    if (is_wanted) values[row] = detail::convert<item_or<Out, T>>(value);
    if (indices != nullptr) indices[row] = static_cast<Index>(index);
  }
};

// With `void` for `Index`, `values` is a function that takes the row, the winner and its index. That form
// serves CUB's and Thrust's calls, in which any number beats a NaN.
template <class In, class Out, class Index, bool Largest>
struct extreme_reducer {
  using item = item_of<In>;
  static_assert(has_order_key<item>,
                "archpolicy: min, max, argmin and argmax take integers and floats. For other types call reduce");
  using bits = unsigned_of<sizeof(item)>;
  static constexpr bool has_identity = true;
  static constexpr const char* kind = "/extreme";
  static constexpr int registers = std::is_pointer_v<In> && sizeof(item) <= 4 ? 40 : 64;
  static constexpr auto lane_items = sweep<In>::lane_items;
  static constexpr auto divide = sweep<In>::divide;

  // A key and the complement of an index, most significant word first: the greatest is the first of the best, and all
  // zeros is no item. The index is that of a whole pack. Which of its items won is worked out once, by `finish`.
  static constexpr int key_words = sizeof(item) <= 4 ? 1 : 2;
  using partial = pack<std::uint32_t, key_words + 2>;

  In in;
  Out values;
  Index* indices;  // It may be null.
  maximum combine;

  template <int Vectors, class Arch>
  __device__ partial total(Arch arch, In row, std::int64_t length, share local) const {
    // Each lane finds its first best pack, and apart from that its best unaligned item.
    word best = 0;
    std::int64_t best_at = -1;
    partial unaligned{};
    sweep<In>::template visit<Vectors>(
        row, length, local,
        [&](const pack<item, size>& items, std::int64_t first) {
          const word key = key_of(best_in(items));
          if (key > best || best_at < 0) {
            best = key;
            best_at = first;
          }
        },
        [&](const item& one, std::int64_t index) {
          unaligned = combine(unaligned, partial_of(key_of(detail::bits_as<bits>(one)), index));
        });
    return archpolicy::warp_reduce(arch, combine(partial_of(best, best_at), unaligned), combine, warp_size,
                                   local.width);
  }

  __device__ void finish(const batch& shape, std::int64_t row, const partial& best) const {
    std::int64_t index = -1;
    bits value = worst_bits<item, Largest>();
    if (shape.length > 0) {
      index = static_cast<std::int64_t>(~(std::uint64_t{best[key_words]} << 32 | best[key_words + 1]));
      value = resolve(in + row * shape.stride, shape.length, best, index);
    }
    Out results = values;
    if constexpr (std::is_void_v<Index>) {
      results(row, detail::bits_as<item>(value), index);
    } else {
      to_values_and_indices<Out, Index>{results, indices}(row, detail::bits_as<item>(value), index);
    }
  }

 private:
  using word = unsigned_of<4 * key_words>;
  static constexpr int size = sweep<In>::pack_size;

  // A NaN is never the smallest, so the largest number is found as the smallest of the negated items.
  static constexpr bool negates = Largest && std::is_void_v<Index> && is_float<item>;
  static constexpr bits flip = negates ? bits{1} << (8 * sizeof(item) - 1) : 0;

  __device__ static word key_of(bits value) {
    const bits key = order_key<item>(value ^ flip);
    return static_cast<bits>(Largest && !negates ? key : ~key);
  }

  __device__ static bits best_in(const pack<item, size>& items) {
    if constexpr (negates && size > 1) {
      constexpr std::uint64_t flips = ~std::uint64_t{0} / static_cast<bits>(~bits{0}) * flip;
      auto words = detail::bits_as<pack<std::uint64_t, 2>>(items);
      words[0] ^= flips;
      words[1] ^= flips;
      return reduce::best_of<false>(detail::bits_as<pack<item, size>>(words)) ^ flip;
    } else {
      return reduce::best_of<Largest>(items);
    }
  }

  __device__ static partial partial_of(word key, std::int64_t index) {
    partial result;
    result[0] = static_cast<std::uint32_t>(key >> (8 * sizeof(word) - 32));
    result[key_words - 1] = static_cast<std::uint32_t>(key);
    result[key_words] = static_cast<std::uint32_t>(~index >> 32);
    result[key_words + 1] = static_cast<std::uint32_t>(~index);
    return result;
  }

  // The winner's bits. If `index` is that of a pack, it moves on to the winner.
  __device__ static bits resolve(In row, [[maybe_unused]] std::int64_t length, [[maybe_unused]] const partial& best,
                                 std::int64_t& index) {
    if constexpr (size > 1) {
      if (reinterpret_cast<std::uintptr_t>(row + index) % vector_bytes == 0 && index + size <= length) {
        const auto items = detail::bits_as<pack<bits, size>>(archpolicy::load_pack<size>(row + index));
        const auto key = static_cast<word>(std::uint64_t{best[0]} << 32 | best[key_words - 1]);
        int winner = size - 1;
        bits value = items[size - 1];
#pragma unroll
        for (int i = size - 2; i >= 0; --i) {
          if (key_of(items[i]) != key) continue;
          winner = i;
          value = items[i];
        }
        index += winner;
        return value;
      }
    }
    return detail::bits_as<bits, item>(row[index]);
  }
};

}  // namespace detail::reduce
ARCHPOLICY_DETAIL_END_NAMESPACE
