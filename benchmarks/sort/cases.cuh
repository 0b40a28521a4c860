// The sizes and shapes that the sorts are timed at.
#pragma once

#include "comparison.cuh"

namespace bench {
namespace {

// Each power of two, and an odd length halfway to the next. There are more where the tiles make a few waves.
template <class Key, class Value>
void time_arrays(sort_rig& rig) {
  for (int log = 6; log <= 28; ++log) {
    comparison<Key, Value>(rig, 1 << log, keys_are::random).array_sort();
    if (log < 25) comparison<Key, Value>(rig, (3 << (log - 1)) + 1, keys_are::random).array_sort();
    if (log >= 18 && log < 25) {
      for (const int eighths : {9, 10, 14})
        comparison<Key, Value>(rig, (eighths << (log - 3)) - 1, keys_are::random).array_sort();
    }
    if (log % 2 != 0) continue;
    for (const keys_are kind : {keys_are::sorted, keys_are::reversed, keys_are::equal, keys_are::few}) {
      comparison<Key, Value>(rig, 1 << log, kind).array_sort();
    }
    if (sizeof(Key) == 8) comparison<Key, Value>(rig, 1 << log, keys_are::below_2_20).array_sort();
    for (const int bits : {4, 12}) {
      if (std::is_integral_v<Key> && bits < 8 * static_cast<int>(sizeof(Key))) {
        comparison<Key, Value>(rig, 1 << log, keys_are::random).array_sort(bits);
      }
    }
  }
}

template <class Key, class Value>
void time_segments(sort_rig& rig) {
  for (const int count : {1 << 10, 1 << 13, 1 << 16, (1 << 19) + 77, 1 << 22, 1 << 26}) {
    comparison<Key, Value> each(rig, count, keys_are::random);
    for (const int mean : {4, 16, 50, 100, 300, 1000, 5000, 20000, 100000}) {
      if (mean > 2 * count) continue;
      each.segmented_sort("segments", make_offsets(count, mean, false), count, "even_" + std::to_string(mean));
      each.segmented_sort("segments", make_offsets(count, mean, true), count, "power_" + std::to_string(mean));
    }
  }
}

template <class Key, class Value>
void time_rows(sort_rig& rig) {
  constexpr int shapes[][2] = {{1, 131072}, {64, 131072}, {1024, 2048}, {16384, 256}, {4096, 16384}};
  for (const auto& [rows, length] : shapes) {
    comparison<Key, Value>(rig, rows * length, keys_are::random)
        .segmented_sort("rows", row_offsets(rows, length), length, "random");
  }
}

}  // namespace
}  // namespace bench
