// What a caller of `sample` may ask for.
#pragma once

#include <cstdint>
#include <type_traits>

#include <archpolicy/core/compiler.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// One value for all rows, or a device array that is read when the kernel runs. Both convert to it. Row i takes
/// `items[i * stride]`, so `{pointer, 0}` is one value in device memory.
template <class T>
struct per_row {
  T value{};
  const T* items = nullptr;
  std::int64_t stride = 0;
  bool is_array = false;

  constexpr per_row(T for_all) : value(for_all) {}

  template <class Item,
            std::enable_if_t<sizeof(Item) == sizeof(T) && std::is_integral_v<Item> == std::is_integral_v<T>, int> = 0>
  per_row(const Item* array, std::int64_t item_stride = 1)
      : items(reinterpret_cast<const T*>(array)), stride(item_stride), is_array(true) {}
};

/// The filters apply in this order, and each keeps all the tokens that tie at its cut.
struct sample_options {
  per_row<float> temperature = 1.0f;  ///< It divides the logits. 0 takes the first of the greatest.
  per_row<int> top_k = 0;             ///< Keeps the k likeliest tokens. 0 keeps all.
  per_row<float> top_p = 1.0f;        ///< Keeps a token if the likelier ones have less than this share of the rest.
  per_row<float> min_p = 0.0f;        ///< Keeps a token that is at least this many times as likely as the likeliest.

  /// Each pair of these gives a draw of its own. If both are one value for all rows, row i's seed is `seed + i * 2^32`.
  per_row<std::uint64_t> seed = 0;
  per_row<std::uint64_t> offset = 0;
};

ARCHPOLICY_DETAIL_END_NAMESPACE
