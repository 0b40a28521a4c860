// A sort's problem and job, and the base of its paths.
#pragma once

#include <archpolicy/common/device/digit_tile.cuh>
#include <archpolicy/common/host/path.cuh>
#include <archpolicy/common/host/sizing.cuh>
#include <archpolicy/sort/keys.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sort {

// Segments are described by one row that holds them all.
struct problem : batch {
  int digits;
  bool in_place;  // The output may overlap the input. A query of the scratch assumes so.
  bool has_spare;
  std::int64_t segment_count = 0;
  std::int64_t room = -1;  // The caller's scratch, to which the lists of segments are fitted, or -1.
  bool is_askew = false;   // An output overlaps an input, and is not exactly its own.

  // The items from the first to the last, with the gaps between rows.
  std::int64_t extent() const { return rows == 0 ? 0 : (rows - 1) * stride + length; }
};

// The policy of the chooser.
struct thresholds {
  int few_rows;           // Up to this many rows are spread over all SMs, however short they are.
  int rank_items_per_sm;  // Ranks are found for up to this many items, times the digits of a key.
  ARCHPOLICY_FIELDS(few_rows, rank_items_per_sm);
};

// A value is `no_value`, or an unsigned integer of up to 8 bytes.
template <class Keys, class Value>
struct arrays {
  typename Keys::bits* keys;
  Value* values;

  __device__ void put(std::int64_t at, typename Keys::bits key, [[maybe_unused]] Value value) const {
    keys[at] = key;
    if constexpr (value_bytes<Value> != 0) values[at] = value;
  }
};

template <class Keys, class Value>
struct job {
  key_order<Keys> order;
  arrays<Keys, Value> in;  // It is written only if it is `out` or `spare` too. Null values stand for positions.
  arrays<Keys, Value> out;
  arrays<Keys, Value> spare;  // The caller's, laid out as `out` is, if the problem has it.
  bool counts_from_start;     // Positions count from the start of the array, and not of their row or segment.

  // The value of the input's item `position` of the row or segment at `begin`.
  __device__ Value value_at(std::int64_t begin, std::int64_t position) const {
    if constexpr (value_bytes<Value> == 0) {
      return {};
    } else {
      return in.values != nullptr ? in.values[begin + position] : static_cast<Value>(origin(begin) + position);
    }
  }

  // Fills a `digit_tile` from item `first` of the row or segment at `begin`.
  template <class Tile>
  __device__ void load(Tile& tile, const arrays<Keys, Value>& from, std::int64_t begin, std::int64_t first) const {
    tile.load_keys(from.keys + begin + first);
    tile.load_values(from.values, begin + first, origin(begin) + first);
  }

  __device__ std::int64_t origin(std::int64_t begin) const { return counts_from_start ? begin : 0; }
};

// A row or a segment.
struct span {
  std::int64_t begin;
  std::int64_t length;
};

struct row_spans {
  std::int64_t count;
  std::int64_t length;
  std::int64_t stride;

  __device__ span operator[](std::int64_t i) const { return {i * stride, length}; }
};

// Whether the ranges of `count` items at these two addresses share a byte.
template <class A, class B>
bool overlap(const A* a, const B* b, std::int64_t count) {
  const auto first = reinterpret_cast<std::uintptr_t>(a);
  const auto second = reinterpret_cast<std::uintptr_t>(b);
  return a != nullptr && b != nullptr && first < second + count * sizeof(B) && second < first + count * sizeof(A);
}

template <class Keys, class Value>
bool overlap(const arrays<Keys, Value>& a, const arrays<Keys, Value>& b, std::int64_t count) {
  return sort::overlap(a.keys, b.keys, count) || sort::overlap(a.values, b.values, count) ||
         sort::overlap(a.keys, b.values, count) || sort::overlap(a.values, b.keys, count);
}

template <class Value>
inline constexpr bool moves_with_key = sizeof(Value) == alignof(Value) && sizeof(Value) <= 8;

// The word in which a value moves.
template <class Value>
using word_for = std::conditional_t<std::is_same_v<Value, no_value>, no_value, unsigned_of<sizeof(Value)>>;

template <class Keys, class Word, class Key, class Value>
arrays<Keys, Word> as_arrays(const Key* keys, const Value* values) {
  return {reinterpret_cast<typename Keys::bits*>(const_cast<Key*>(keys)),
          reinterpret_cast<Word*>(const_cast<Value*>(values))};
}

template <class Keys, class Value>
problem problem_of(const batch& shape, const job<Keys, Value>& args, bool is_query) {
  problem p{shape, args.order.digits, true, args.spare.keys != nullptr};
  p.in_place = is_query || sort::overlap(args.in, args.out, p.extent());
  const arrays<Keys, Value> apart{args.in.keys == args.out.keys ? nullptr : args.in.keys,
                                  args.in.values == args.out.values ? nullptr : args.in.values};
  p.is_askew = !is_query && p.in_place && sort::overlap(apart, args.out, p.extent());
  return p;
}

// A pair of arrays in scratch.
template <class Keys, class Value>
struct scratch_arrays {
  scratch_array<typename Keys::bits> keys;
  scratch_array<Value> values;

  static scratch_arrays add_to(scratch_layout& layout, std::int64_t count) {
    return {layout.add<typename Keys::bits>(count), layout.add<Value>(value_bytes<Value> == 0 ? 0 : count)};
  }
  arrays<Keys, Value> in(unsigned char* scratch) const { return {keys.in(scratch), values.in(scratch)}; }
};

template <class Keys, class Value>
inline constexpr joined_class class_of_pair =
    value_bytes<Value> == 0 ? joined_class{type_class_of<typename Keys::named>()}
                            : joined_class{type_class_of<typename Keys::named>(), "+", type_class_of<Value>()};

template <class Keys, class Value>
struct sort_family : path_family {
  static constexpr const char* type_class = class_of_pair<Keys, Value>.only_if(true);
  static constexpr int shared_alignment = 16;

  static constexpr int item_bytes = sizeof(typename Keys::bits) + value_bytes<Value>;
  static constexpr int item_registers = (sizeof(typename Keys::bits) + 3) / 4 + (value_bytes<Value> + 3) / 4;
};

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
