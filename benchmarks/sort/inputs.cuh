// The keys and the segments that the sorts are timed on.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "workloads/inputs.cuh"

namespace bench {

enum class keys_are { random, sorted, reversed, equal, few, below_2_20 };
inline constexpr const char* key_names[] = {"random", "sorted", "reversed", "equal", "16 distinct", "below 2^20"};

template <class Key>
struct make_key {
  keys_are kind;
  std::uint64_t count;

  __device__ Key operator()(std::uint64_t i) const {
    switch (kind) {
      case keys_are::random:
        return random_item<Key>{}(i);
      case keys_are::sorted:
        return static_cast<Key>(i);
      case keys_are::reversed:
        return static_cast<Key>(count - 1 - i);
      case keys_are::equal:
        return random_item<Key>{}(0);
      case keys_are::few:
        return random_item<Key>{}(random_bits(i) % 16);
      default:
        return static_cast<Key>(random_bits(i) % (1 << 20));
    }
  }
};

// Even lengths are uniform from half the mean to one and a half times it. The others have a Pareto distribution of
// shape 1.5. The last segment is cut short at `count`.
inline std::vector<int> make_offsets(int count, int mean, bool is_power_law) {
  std::vector<int> offsets{0};
  for (double end = 0; offsets.back() < count;) {
    const double uniform = static_cast<double>((random_bits(offsets.size()) >> 11) + 1) * 0x1p-53;
    end += is_power_law ? mean / 3.0 * std::pow(uniform, -1 / 1.5) : mean * (0.5 + uniform);
    offsets.push_back(static_cast<int>(std::min<double>(end, count)));
  }
  return offsets;
}

inline std::vector<int> row_offsets(int rows, int length) {
  std::vector<int> offsets(rows + 1);
  for (int i = 0; i <= rows; ++i) offsets[i] = i * length;
  return offsets;
}

}  // namespace bench
