// Checks a sort's arguments, and hands them to the chooser or to the segments' path.
#pragma once

#include <limits>

#include <archpolicy/sort/chooser.cuh>
#include <archpolicy/sort/gather.cuh>
#include <archpolicy/sort/options.cuh>
#include <archpolicy/sort/segments_path.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sort {

// What stands for the segments of a batch.
struct no_segments {};

template <class Keys, class Value>
static status run_sort(const problem& p, no_segments, const job<Keys, Value>& args, scratch& memory,
                       cudaStream_t stream) {
  return detail::run_chosen<chooser<Keys, Value>>(p, args, {memory, stream});
}

template <class Key>
constexpr int end_bit_of(const sort_options& options) {
  static_assert(has_order_key<Key>, "archpolicy: a sort's keys must be integers or floats of 8 to 64 bits");
  return options.end_bit == -1 ? static_cast<int>(8 * sizeof(Key)) : options.end_bit;
}

template <class Key>
status check_bits(const char* algorithm, const sort_options& options) {
  const int end_bit = end_bit_of<Key>(options);
  if (options.begin_bit >= 0 && options.begin_bit <= end_bit && end_bit <= static_cast<int>(8 * sizeof(Key))) return {};
  return bad_argument("%s: the bits from %d to %d are no range within a key of %zu bits", algorithm, options.begin_bit,
                      options.end_bit, 8 * sizeof(Key));
}

// `has_input` is false for indices.
template <class Key, class Value>
status check_arrays(const char* algorithm, const Key* keys_in, Key* keys_out, const Value* values_in, Value* values_out,
                    bool has_input, std::int64_t extent) {
  constexpr bool has_values = value_bytes<Value> != 0;
  for (const status& valid :
       {detail::check_pointer(algorithm, "keys_in", keys_in, true),
        detail::check_pointer(algorithm, "keys_out", keys_out, true),
        detail::check_pointer(algorithm, "values_in", values_in, has_values && has_input),
        detail::check_pointer(algorithm, has_input ? "values_out" : "indices", values_out, has_values)}) {
    if (!valid.ok()) return valid;
  }
  if (!moves_with_key<Value> && values_in == values_out) {
    return bad_argument("%s: only values of 1, 2, 4 or 8 aligned bytes can be sorted in place", algorithm);
  }
  if ((keys_in != keys_out && sort::overlap(keys_in, keys_out, extent)) ||
      (values_in != values_out && sort::overlap(values_in, values_out, extent)) ||
      sort::overlap(keys_in, values_out, extent) || sort::overlap(values_in, keys_out, extent) ||
      sort::overlap(keys_out, values_out, extent)) {
    return bad_argument("%s: an output overlaps another array, and is not exactly its own input", algorithm);
  }
  return {};
}

template <bool IsIndices, class Key, class Value, class Segments>
static status enqueue(const char* algorithm, scratch&& memory, const Key* keys_in, Key* keys_out,
                      const Value* values_in, Value* values_out, const batch& shape, const Segments& parts,
                      const sort_options& options, cudaStream_t stream) {
  static_assert(std::is_trivially_copyable_v<Value>, "archpolicy: a sort's values must be trivially copyable");
  using keys = keys_of<Key>;
  if (status valid = check_shape(algorithm, shape); !valid.ok()) return valid;
  if (status valid = check_bits<Key>(algorithm, options); !valid.ok()) return valid;
  if constexpr (IsIndices) {
    static_assert(std::is_integral_v<Value> && moves_with_key<Value>, "archpolicy: a sort's indices must be integers");
    if (shape.length > 0 && static_cast<std::uint64_t>(shape.length - 1) > (std::numeric_limits<Value>::max)()) {
      return bad_argument("%s: the type of the indices cannot count %jd items", algorithm, shape.length);
    }
  }
  const std::int64_t extent = problem{shape, 0, false, false}.extent();
  if (!memory.is_query() && shape.items() > 0) {
    const status valid = sort::check_arrays(algorithm, keys_in, keys_out, values_in, values_out, !IsIndices, extent);
    if (!valid.ok()) return valid;
  }

  const auto order = key_order<keys>::template of<Key>(options.descending, options.begin_bit, end_bit_of<Key>(options));
  const auto sort_with = [&](scratch& inner, const auto* from, auto* to) {
    using word = word_for<std::remove_pointer_t<decltype(to)>>;
    const job<keys, word> args{order,
                               sort::as_arrays<keys, word>(keys_in, from),
                               sort::as_arrays<keys, word>(keys_out, to),
                               {},
                               !moves_with_key<Value>};
    return sort::run_sort(sort::problem_of(shape, args, inner.is_query()), parts, args, inner, stream);
  };
  if constexpr (moves_with_key<Value>) {
    return sort_with(memory, values_in, values_out);
  } else {
    return sort::sort_then_gather(
        memory, values_in, values_out, shape.items() > 0 ? extent : 0, stream,
        [&](scratch& inner, std::uint64_t* to) { return sort_with(inner, static_cast<std::uint64_t*>(nullptr), to); });
  }
}

template <class Key, class... Rest>
static status keys(scratch&& memory, const Key* in, Key* out, const Rest&... rest) {
  return sort::enqueue<false, Key, no_value>("sort_keys", std::move(memory), in, out, nullptr, nullptr, rest...);
}

template <class... Rest>
static status pairs(scratch&& memory, const Rest&... rest) {
  return sort::enqueue<false>("sort_pairs", std::move(memory), rest...);
}

template <class Key, class Index, class... Rest>
static status indices(scratch&& memory, const Key* in, Key* out, Index* positions, const Rest&... rest) {
  return sort::enqueue<true, Key, Index>("sort_indices", std::move(memory), in, out, nullptr, positions, rest...);
}

template <class Key, class Value>
static path_choice explain(const device& gpu, target code, const batch& shape, const sort_options& options) {
  if (status valid = check_bits<Key>("sort", options); !valid.ok()) return no_path(valid.message());
  using word = std::conditional_t<moves_with_key<Value>, word_for<Value>, std::uint64_t>;
  const int digits = ceil_div(end_bit_of<Key>(options) - options.begin_bit, digit_bits);
  return detail::explain_choice<chooser<keys_of<Key>, word>>("sort", gpu, code, problem{shape, digits, false, false});
}

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
