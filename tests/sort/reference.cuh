// Holds a sort to std::stable_sort.
#pragma once

#include <archpolicy/sort.cuh>

#include <numeric>

#include "inputs.cuh"

namespace test {

using archpolicy::sort_options;
using archpolicy::detail::no_value;

template <class Key>
bool is_less(Key a, Key b, const sort_options& options) {
  if constexpr (std::is_integral_v<Key>) {
    const int width = (options.end_bit < 0 ? 8 * static_cast<int>(sizeof(Key)) : options.end_bit) - options.begin_bit;
    const auto field = [&](Key key) {
      const auto from_lowest =
          static_cast<std::uint64_t>(key) - static_cast<std::uint64_t>(std::numeric_limits<Key>::lowest());
      return width == 0 ? 0 : from_lowest >> options.begin_bit << (64 - width);
    };
    return field(a) < field(b);
  } else {
    const auto x = convert<double>(a);
    const auto y = convert<double>(b);
    return !std::isnan(x) && (std::isnan(y) || x < y);
  }
}

// For each place, the index of the item that goes there, or -1 in a gap.
template <class Key>
std::vector<int> stable_order(const std::vector<Key>& keys, const segment_list& parts, const sort_options& options) {
  std::vector<int> order(keys.size(), -1);
  for (std::size_t i = 0; i < parts.begins.size(); ++i) {
    const auto begin = order.begin() + parts.begins[i];
    const auto end = std::max(begin, order.begin() + parts.ends[i]);
    std::iota(begin, end, parts.begins[i]);
    std::stable_sort(begin, end, [&](int a, int b) {
      return options.descending ? is_less(keys[b], keys[a], options) : is_less(keys[a], keys[b], options);
    });
  }
  return order;
}

template <class T>
std::vector<T> permuted(const std::vector<T>& items, const std::vector<int>& order, std::vector<T> gaps) {
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (order[i] >= 0) gaps[i] = items[order[i]];
  }
  return gaps;
}

// Either direction, and for integers often a bit range.
template <class Key>
sort_options make_options(std::uint64_t seed) {
  sort_options options;
  options.descending = mix(seed) % 2 == 0;
  if (std::is_integral_v<Key> && mix(seed + 1) % 3 == 0) {
    options.end_bit = static_cast<int>(mix(seed + 2) % (8 * sizeof(Key) + 1));
    options.begin_bit = static_cast<int>(mix(seed + 3) % 2 * (mix(seed + 4) % (options.end_bit + 1)));
  }
  return options;
}

// `sort(scratch, bytes, keys_in, keys_out, values_in, values_out, options)` gets dirty, unaligned scratch of exactly
// the size that it asks for. The seed picks the options, and which arrays are sorted in place.
template <class Key, class Value, class Sort>
void check_sort(const segment_list& parts, const std::vector<Key>& keys, std::uint64_t seed, Sort sort) {
  constexpr bool has_values = !std::is_same_v<Value, no_value>;
  const sort_options options = make_options<Key>(seed * 8);
  const auto values = make_values<Value>(parts.items);
  const buffer<Key> keys_in(keys), other_keys(keys.size());
  const buffer<Value> values_in(values), other_values(values.size());
  const int place = static_cast<int>(mix(seed * 8 + 5) % 6);
  const buffer<Key>& keys_out = place <= 2 ? keys_in : other_keys;
  const buffer<Value>& values_out =
      place <= 1 && archpolicy::detail::sort::moves_with_key<Value> ? values_in : other_values;
  INFO("seed ", seed, ", descending ", options.descending, ", bits ", options.begin_bit, " to ", options.end_bit,
       ", place ", place);

  const auto order = stable_order(keys, parts, options);
  const auto expected_keys = permuted(keys, order, keys_out.read());
  const auto expected_values = permuted(values, order, values_out.read());
  std::size_t bytes = 0;
  const auto run = [&](void* scratch) {
    return sort(scratch, bytes, keys_in.get(), keys_out.get(), has_values ? values_in.get() : nullptr,
                has_values ? values_out.get() : nullptr, options);
  };
  REQUIRE_OK(run(nullptr));
  const buffer<unsigned char> scratch(bytes + 1);
  REQUIRE_OK(run(scratch.get() + 1));
  CHECK(first_difference(keys_out.read(), expected_keys) == -1);
  if (has_values) CHECK(first_difference(values_out.read(), expected_values) == -1);
  if (&keys_out != &keys_in) CHECK(first_difference(keys_in.read(), keys) == -1);
}

// The seed picks the keys too.
template <class Key, class Value, class Sort>
void check_sort(const segment_list& parts, std::uint64_t seed, Sort sort) {
  check_sort<Key, Value>(parts, make_keys<Key>(parts.items, seed), seed, sort);
}

}  // namespace test
