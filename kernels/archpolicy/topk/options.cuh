// What a caller of top-k may ask for beyond the defaults.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <archpolicy/core/compiler.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

namespace detail::topk {
struct row_integers;
}

/// A device array of 32- or 64-bit integers, or none. A pointer converts to it.
struct integer_array {
  const void* data = nullptr;
  int item_bytes = 0;

  constexpr integer_array(std::nullptr_t = nullptr) {}
  constexpr integer_array(const int* items) : data(items), item_bytes(sizeof(*items)) {}
  constexpr integer_array(const long* items) : data(items), item_bytes(sizeof(*items)) {}
  constexpr integer_array(const long long* items) : data(items), item_bytes(sizeof(*items)) {}

  template <class Unsigned, std::enable_if_t<std::is_unsigned_v<Unsigned> && sizeof(Unsigned) >= 4, int> = 0>
  constexpr integer_array(const Unsigned* items) : data(items), item_bytes(sizeof(*items)), is_unsigned_(true) {}

 private:
  friend struct detail::topk::row_integers;

  bool is_unsigned_ = false;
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

  /// The column at which each row starts, clamped to [0, shape.length]. Its length and its positions count from there.
  integer_array starts = nullptr;

  /// The k of each row, clamped to [0, k]. The rest of the row's k slots end as those of a short row do.
  integer_array ks = nullptr;
};

/// An input of top-k with a bit for each column, the lowest bit of a word first. An item whose bit is 0 is never
/// returned. The masks of consecutive rows are `words_per_row` apart, so 0 gives all rows the same one. An item
/// of a segment has its offset in the input as its column.
template <class In>
struct masked {
  In in;
  const std::uint32_t* bits;
  std::int64_t words_per_row;

  template <class Word>
  masked(In items, const Word* mask, std::int64_t row_words = 0)
      : in(items), bits(reinterpret_cast<const std::uint32_t*>(mask)), words_per_row(row_words) {
    static_assert(std::is_integral_v<Word> && sizeof(Word) == 4, "archpolicy: a mask's words must be 32-bit integers");
  }
};

ARCHPOLICY_DETAIL_END_NAMESPACE
