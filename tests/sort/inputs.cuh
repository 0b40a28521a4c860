// Seeded keys and segments for the tests of the sorts.
#pragma once

#include "support/rows.cuh"

namespace test {

template <class T>
T from_bits(std::uint64_t bits) {
  T item;
  std::memcpy(static_cast<void*>(&item), &bits, sizeof(T));
  return item;
}

// The seed picks the kind: any bits, a few special keys, keys that differ in some bytes only, ascending bits, or one
// key with a few exceptions.
template <class Key>
std::vector<Key> make_keys(std::size_t count, std::uint64_t seed) {
  constexpr std::uint64_t sign = std::uint64_t{1} << (8 * sizeof(Key) - 1);
  constexpr std::uint64_t infinity = archpolicy::detail::infinity_bits<Key>;
  const std::uint64_t special[] = {0, sign,    ~sign, ~std::uint64_t{0}, infinity, sign | infinity, infinity + 1,
                                   1, sign | 1};
  std::uint64_t bytes = 0;
  for (int i = 0; i < 8; ++i) bytes |= mix(seed + i) % 2 * 0xff << 8 * i;
  return generate<Key>(count, [&](std::size_t i) {
    const std::uint64_t any = mix(mix(seed) + i);
    const std::uint64_t kinds[] = {any, special[any % std::size(special)], (any & bytes) ^ mix(seed),
                                   i,   any % 5000 == 0 ? any : mix(seed), any};
    return from_bits<Key>(kinds[mix(~seed) % std::size(kinds)]);
  });
}

// Each differs from its neighbours in every part.
template <class Value>
std::vector<Value> make_values(std::size_t count) {
  return generate<Value>(count, [](std::size_t i) {
    std::uint64_t words[(sizeof(Value) + 7) / 8];
    for (std::size_t j = 0; j < std::size(words); ++j) words[j] = mix(i * std::size(words) + j);
    Value value;
    std::memcpy(static_cast<void*>(&value), words, sizeof(Value));
    return value;
  });
}

struct segment_list {
  std::vector<int> begins;
  std::vector<int> ends;
  int items = 0;

  void add(int gap, int length) {
    begins.push_back(items + gap);
    ends.push_back(items += gap + length);
  }
};

// Lengths of every scale up to 2^`most_bits`, and those around each of `edges`. They come in any order, with gaps, and
// some are empty or end before they begin.
inline segment_list make_segments(unsigned seed, int count, int most_bits, const std::vector<int>& edges = {}) {
  std::mt19937 random(seed);
  std::vector<int> lengths;
  for (const int edge : edges) lengths.insert(lengths.end(), {edge - 1, edge, edge + 1});
  for (int i = 0; i < count; ++i) lengths.push_back(static_cast<int>(random() % (2u << random() % most_bits)));
  std::shuffle(lengths.begin(), lengths.end(), random);
  segment_list list;
  for (const int length : lengths) {
    list.add(seed % 2 == 0 ? 0 : static_cast<int>(random() % 3), length);
    if (length == 0 && seed % 2 != 0) list.ends.back() /= 2;
  }
  for (std::size_t i = 1; seed % 2 != 0 && i < lengths.size(); ++i) {
    const std::size_t other = random() % (i + 1);
    std::swap(list.begins[i], list.begins[other]);
    std::swap(list.ends[i], list.ends[other]);
  }
  return list;
}

inline segment_list rows_of(const layout& at) {
  segment_list list;
  for (std::int64_t row = 0; row < at.shape.rows; ++row) {
    list.add(static_cast<int>(at.at(row, 0)) - list.items, static_cast<int>(at.shape.length));
  }
  list.items = static_cast<int>(at.size());
  return list;
}

}  // namespace test
