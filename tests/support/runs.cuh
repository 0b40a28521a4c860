// Inputs for the tests of select, of the calls by key and of segments.
#pragma once

#include <cmath>
#include <numeric>
#include <tuple>

#include "rows.cuh"

namespace test {

// The edges, then lengths near a power of two and any lengths.
inline std::vector<int> lengths_up_to(int most_bits, unsigned seed) {
  std::vector<int> all = {0, 1, 2};
  std::mt19937 random(seed);
  for (int bits = 5; bits <= most_bits; ++bits) {
    all.push_back((1 << bits) + static_cast<int>(random() % 5) - 2);
    all.push_back(static_cast<int>(random() % (1 << bits)));
  }
  return all;
}

// Each turn has another mean length of run, from 1 to more than the input. Keys come back after other keys.
template <class T>
std::vector<T> runs_of(std::size_t size, int turn) {
  constexpr unsigned means[] = {1, 2, 7, 100, 20'000, 1u << 31};
  unsigned key = 0;
  return generate<T>(size, [&](std::size_t i) {
    return static_cast<T>((key += mix(i + turn) % means[turn % std::size(means)] == 0) % 101);
  });
}

// An iterator that is no pointer.
template <class T>
struct wrapped {
  using value_type = std::remove_const_t<T>;
  T* items;

  __host__ __device__ T& operator[](std::int64_t i) const { return items[i]; }
  __host__ __device__ wrapped operator+(std::int64_t i) const { return {items + i}; }
};

template <bool Wraps, class T>
auto as_iterator(T* items) {
  if constexpr (Wraps) {
    return wrapped<T>{items};
  } else {
    return items;
  }
}

// Runs a job on one path. It returns false if the input is too long for that one's block.
template <class Path, class Job>
bool run_tiled(const Job& job) {
  const archpolicy::status outcome = with_scratch([&](void* data, std::size_t& bytes) {
    archpolicy::detail::scratch memory(data, bytes);
    return archpolicy::detail::run_path<Path>(batch(job.length), job, {memory, nullptr});
  });
  if (outcome.declined() && contains(outcome.message(), "does not fit a block")) {
    const auto tile = archpolicy::prepare<Path>().policy();
    REQUIRE(job.length > tile.threads * tile.items);
    return false;
  }
  REQUIRE_OK(outcome);
  return true;
}

struct segment_list {
  std::string name;
  std::vector<int> begins;
  std::vector<int> ends;
  bool is_adjacent;  // Then `begins` has one more entry.
  bool overlaps;
  int items;

  int count() const { return static_cast<int>(ends.size()); }
};

template <class Length>
segment_list adjacent(const std::string& name, int first, int count, Length length_of) {
  std::vector<int> offsets{first};
  for (int i = 0; i < count; ++i) offsets.push_back(offsets.back() + static_cast<int>(length_of(i)));
  return {name, offsets, {offsets.begin() + 1, offsets.end()}, true, false, offsets.back()};
}

// Inputs of about `items` each. With `is_full`, there are more kinds.
inline std::vector<segment_list> segment_lists(int items, bool is_full) {
  const auto power_law = [items](int mean) {
    return [=](int i) {
      return std::min(mean / 3.0 * std::pow((mix(i + mean) % 9973 + 1) / 9973.0, -1 / 1.5), 1.0 * items);
    };
  };
  std::vector<segment_list> all = {
      adjacent("none", 0, 0, [](int) { return 0; }),
      adjacent("one holds all", 3, 1, [=](int) { return items; }),
      adjacent("one among empty ones", 0, items, [=](int i) { return i == items / 3 ? items : 0; }),
      adjacent("a long tail of short ones", 0, items / 2, [=](int i) { return i < 200 ? items / 200 : i % 3; }),
      adjacent("power law of 6", 1, items / 6, power_law(6)),
      adjacent("power law of 900", 0, items / 900, power_law(900))};
  if (is_full) {
    all.push_back(adjacent("all empty", 0, items, [](int) { return 0; }));
    for (const int length : {1, 31, 672, 2017, 21504}) {
      all.push_back(adjacent("even " + std::to_string(length), 0, items / length, [=](int) { return length; }));
    }
  }
  std::mt19937 random(items);
  for (const int mean : {5, 60, 3000}) {
    segment_list list = adjacent("in any order with gaps, " + std::to_string(mean), 0, items / mean, power_law(mean));
    list.is_adjacent = false;
    list.begins.pop_back();
    for (int i = 0; i < list.count(); ++i) {
      list.ends[i] -= static_cast<int>(random() % 4);
      const auto other = random() % (i + 1);
      std::swap(list.begins[i], list.begins[other]);
      std::swap(list.ends[i], list.ends[other]);
    }
    all.push_back(list);
  }
  segment_list apart = adjacent("separate ends that leave no gaps", 0, items / 40, power_law(40));
  apart.is_adjacent = false;
  all.push_back(apart);
  all.push_back(
      {"adjacent offsets that fall", {items / 2, items, 0, items / 3}, {items, 0, items / 3}, true, false, items});
  all.push_back({"overlapping", {0, items, 5, items - 7, 9, 10}, {items, 5, items - 7, 9, 10}, true, true, items});
  return all;
}

// A list on the device.
template <class Offset = int>
struct device_segments {
  explicit device_segments(const segment_list& list)
      : begins(std::vector<Offset>(list.begins.begin(), list.begins.end())),
        ends(std::vector<Offset>(list.ends.begin(), list.ends.end())),
        first_end(list.is_adjacent ? begins.get() + 1 : ends.get()) {}

  buffer<Offset> begins;
  buffer<Offset> ends;
  Offset* first_end;
};

}  // namespace test
