// What a caller of top-k may ask for beyond the defaults.
#pragma once

#include <cstddef>
#include <cstdint>

#include <archpolicy/core/compiler.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// A device array of 32- or 64-bit signed integers, or none. A pointer converts to it.
struct integer_array {
  const void* data = nullptr;
  int item_bytes = 0;

  constexpr integer_array(std::nullptr_t = nullptr) {}
  constexpr integer_array(const int* items) : data(items), item_bytes(sizeof(*items)) {}
  constexpr integer_array(const long* items) : data(items), item_bytes(sizeof(*items)) {}
  constexpr integer_array(const long long* items) : data(items), item_bytes(sizeof(*items)) {}
};

struct topk_options {
  bool smallest = false;  ///< The k smallest items, not the largest.
  bool sorted = false;    ///< Best first. Otherwise the order within a row is unspecified.

  /// The length of each row, read when the kernel runs and clamped to [0, shape.length]. A row shorter than k ends in
  /// index -1, and in the value that ranks last among numbers: an infinity, or an integer type's limit.
  integer_array lengths;

  /// Written to `indices` in place of positions, and as wide as they are. Laid out like the input or, with
  /// `shared_ids`, one row that serves all. Ties still go to the lower position.
  integer_array ids;
  bool shared_ids = false;
};

ARCHPOLICY_DETAIL_END_NAMESPACE
