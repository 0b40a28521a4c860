// One sort's arguments, and the call of them through CUB's classes or ours.
#pragma once

#include <archpolicy/cub/device_radix_sort.cuh>
#include <archpolicy/cub/device_segmented_sort.cuh>

#include <type_traits>

namespace bench {

// `Value` is `cub::NullType` for keys alone.
template <class Key, class Value>
struct sort_call {
  static constexpr bool has_values = !std::is_same_v<Value, cub::NullType>;

  Key* keys[2];
  Value* values[2];
  int count;
  int end_bit = 8 * sizeof(Key);
  const int* offsets = nullptr;
  int segments = 0;

  template <class Sort>
  cudaError_t of_array(void* temp, std::size_t& bytes) const {
    if constexpr (has_values) {
      return Sort::SortPairs(temp, bytes, keys[0], keys[1], values[0], values[1], count, 0, end_bit);
    } else {
      return Sort::SortKeys(temp, bytes, keys[0], keys[1], count, 0, end_bit);
    }
  }

  template <class Sort>
  cudaError_t of_segments(void* temp, std::size_t& bytes) const {
    if constexpr (has_values) {
      return Sort::StableSortPairs(temp, bytes, keys[0], keys[1], values[0], values[1], count, segments, offsets,
                                   offsets + 1);
    } else {
      return Sort::StableSortKeys(temp, bytes, keys[0], keys[1], count, segments, offsets, offsets + 1);
    }
  }
};

}  // namespace bench
