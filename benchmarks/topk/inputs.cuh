// The shapes and distributions of the top-k benchmark.
#pragma once

#include "workloads/inputs.cuh"

namespace bench {

struct topk_shape {
  long long rows;
  int length;
  int k;
};

// Sampling, sparse attention, expert routing, vector search, and single arrays. These are also timed on other inputs.
inline constexpr topk_shape topk_shapes[] = {
    {1, 131072, 50}, {64, 131072, 50},   {1024, 131072, 50},  {1, 65536, 2048}, {64, 65536, 2048},  {1024, 65536, 2048},
    {16384, 256, 8}, {4096, 16384, 100}, {100, 1 << 20, 100}, {1, 1 << 20, 50}, {1, 1 << 24, 2048}, {1, 1 << 28, 50}};

// The shapes of sparse attention, for which the strongest peers were written.
inline constexpr topk_shape attention_shapes[] = {{1, 8192, 512},      {64, 8192, 512},    {1, 16384, 2048},
                                                  {64, 16384, 2048},   {16, 131072, 2048}, {256, 32768, 1024},
                                                  {256, 131072, 2048}, {4096, 4096, 512},  {4096, 8192, 2048}};

enum class distribution {
  random,
  ascending,
  descending,
  all_equal,
  few_distinct,
  mostly_neg_inf,
  hostile,
  nan_1,
  nan_10,
  all_nan
};
inline constexpr const char* distribution_names[] = {"random",       "ascending",      "descending", "all_equal",
                                                     "few_distinct", "mostly_neg_inf", "hostile",    "nan_1",
                                                     "nan_10",       "all_nan"};

template <class T>
struct topk_item {
  distribution kind;
  int length;

  __device__ T operator()(std::uint64_t i) const {
    const auto column = static_cast<unsigned>(i % length);
    switch (kind) {
      // Consecutive floats from 1 up, so that even 2^28 of them are distinct.
      case distribution::ascending:
        return static_cast<T>(__uint_as_float(0x3f800000 + column));
      case distribution::descending:
        return static_cast<T>(__uint_as_float(0x3f800000 + length - column));
      case distribution::all_equal:
        return static_cast<T>(1.5f);
      case distribution::few_distinct:
        return static_cast<T>(static_cast<float>(random_bits(i) % 8));
      case distribution::mostly_neg_inf:
        return static_cast<T>(random_bits(~i) % 100 == 0 ? random_normal(i) : -INFINITY);
      case distribution::hostile:
        return static_cast<T>(random_normal(i) + (is_sampled(column) ? 20 : 0));
      case distribution::nan_1:
        return static_cast<T>(random_bits(~i) % 100 == 0 ? NAN : random_normal(i));
      case distribution::nan_10:
        return static_cast<T>(random_bits(~i) % 10 == 0 ? NAN : random_normal(i));
      case distribution::all_nan:
        return static_cast<T>(NAN);
      default:
        return static_cast<T>(random_normal(i));
    }
  }

  // The sample reads 32 items from the middle of each of 64 or 128 strata in a long row. With 24 outliers in the first
  // of either and k = 50, its guess leaves too few items, and the search starts over.
  __device__ bool is_sampled(unsigned column) const {
    return column - (length / 64 - 32) / 2 < 24 || column - (length / 128 - 32) / 2 < 24;
  }
};

}  // namespace bench
