// The shape of an algorithm's input.
#pragma once

#include <cstdint>

#include <archpolicy/core/compiler.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// Rows of `length` items whose starts are `stride` items apart. A plain length converts to one row.
struct batch {
  std::int64_t rows;
  std::int64_t length;
  std::int64_t stride;

  constexpr batch(std::int64_t count) : batch(1, count) {}

  // These are templates so that sizes of any integer type may stand in braces.
  template <class Rows, class Length>
  constexpr batch(Rows row_count, Length row_length) : batch(row_count, row_length, row_length) {}
  template <class Rows, class Length, class Stride>
  constexpr batch(Rows row_count, Length row_length, Stride row_stride)
      : rows(row_count), length(row_length), stride(row_stride) {}

  /// The items of all rows, without the gaps between them.
  constexpr std::int64_t items() const { return rows * length; }
};

ARCHPOLICY_DETAIL_END_NAMESPACE
