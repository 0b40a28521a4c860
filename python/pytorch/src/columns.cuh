// Prefix sums along a dimension that is not the last, in one launch that reads each item once.
#pragma once

#include <archpolicy/common/device/numbers.cuh>
#include <archpolicy/dispatch.cuh>

#include "calls.hpp"

namespace archpolicy_torch {

// A block walks down a strip of 2^`column_bits` columns, which may span several matrices. In each step, a thread holds
// a run of one column's rows.
template <class T, class Out>
struct column_sums {
  using sum =
      std::conditional_t<std::is_integral_v<Out>, std::uint64_t, std::conditional_t<sizeof(Out) == 2, float, Out>>;
  static constexpr int threads = 512;
  static constexpr int warps = threads / 32;
  static constexpr int run_rows = 16;

  struct policy {
    int threads;
    int min_blocks;
  };
  static constexpr const char* name = "torch_column_sums";

  __host__ __device__ static constexpr policy select(archpolicy::target) { return {threads, sizeof(T) < 8 ? 2 : 1}; }

  struct strips {
    cuboid shape;
    int column_bits;

    __host__ __device__ int step_rows() const { return (threads >> column_bits) * run_rows; }
    std::int64_t count() const { return ((shape.outer * shape.inner - 1) >> column_bits) + 1; }
  };

  // To shorten the walk, a strip is narrowed to one matrix and, while SMs are idle, to a sector of 32 bytes.
  static strips divide(const cuboid& shape, int sm_count) {
    strips all{shape, 5};
    for (; all.step_rows() < shape.length; --all.column_bits) {
      const int half = 1 << (all.column_bits - 1);
      if (half < shape.inner && (half * sizeof(T) < 32 || all.count() >= sm_count)) break;
    }
    return all;
  }

  // A few long strips are better transposed, since a scan of rows has work for the whole GPU.
  static bool suits(const strips& all, int sm_count) {
    return all.shape.length <= 12 * all.step_rows() || all.count() >= sm_count / 4;
  }

  template <class Arch>
  __device__ static void run(Arch, strips all, const T* in, Out* out) {
    using archpolicy::detail::convert;
    __shared__ sum totals[warps][32];
    const auto [outer, length, inner] = all.shape;
    const int columns = 1 << all.column_bits;
    const int lane = static_cast<int>(threadIdx.x % 32);
    const int warp = static_cast<int>(threadIdx.x / 32);
    const int local_column = lane & (columns - 1);
    const std::int64_t column = (std::int64_t{blockIdx.x} << all.column_bits) + local_column;
    const std::int64_t matrix = column / inner;
    const std::int64_t top = matrix * (length - 1) * inner + column;

    sum above = 0;
    for (std::int64_t step = 0; step < length; step += all.step_rows()) {
      const std::int64_t row = step + (threadIdx.x >> all.column_bits) * run_rows;
      const auto rows =
          static_cast<int>(matrix < outer && row < length ? min(length - row, std::int64_t{run_rows}) : 0);
      const std::int64_t first = top + row * inner;
      T items[run_rows] = {};
#pragma unroll
      for (int i = 0; i < run_rows; ++i)
        if (i < rows) items[i] = in[first + i * inner];

      sum inclusive = 0;
#pragma unroll
      for (const T item : items) inclusive += convert<sum>(item);
      for (int distance = columns; distance < 32; distance *= 2) {
        const sum other = __shfl_up_sync(~0U, inclusive, distance);
        if (lane >= distance) inclusive += other;
      }
      if (lane >= 32 - columns) totals[warp][local_column] = inclusive;
      const sum in_warp = __shfl_up_sync(~0U, inclusive, columns % 32);
      __syncthreads();

      sum in_step = 0;
      sum before = lane >= columns ? in_warp : 0;
#pragma unroll
      for (int other = 0; other < warps; ++other) {
        if (other == warp) before += in_step;
        in_step += totals[other][local_column];
      }
      __syncthreads();

#pragma unroll
      for (int i = 0; i < run_rows; ++i) {
        before += convert<sum>(items[i]);
        if (i < rows) out[first + i * inner] = convert<Out>(above + before);
      }
      above += in_step;
    }
  }
};

}  // namespace archpolicy_torch
