// The body of the mat-vec. A block takes 16 rows, and its warps share out their tiles. A lane has 32 columns of two
// rows of a tile: the upper is `lane / 4`, and the lower is eight further on.
#pragma once

#include "matvec.hpp"

// Adds 16 times the products of eight columns to `sums.x` for the upper row, and `sums.z` for the lower. A weight in
// the high half of a byte keeps its sign, so it needs no more unpacking than that.
template <bool Mma>
__device__ void add_products(int4& sums, unsigned upper, unsigned lower, int x0, int x1) {
  constexpr unsigned high = 0xf0f0f0f0;
  const int4 w = make_int4(upper << 4 & high, lower << 4 & high, upper & high, lower & high);
  if constexpr (Mma) {
    // Every column of the second operand is x, so each of a row's four lanes gets the sum of all four.
    asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, "
        "%3};"
        : "+r"(sums.x), "+r"(sums.y), "+r"(sums.z), "+r"(sums.w)
        : "r"(w.x), "r"(w.y), "r"(w.z), "r"(w.w), "r"(x0), "r"(x1));
  } else {
    sums.x = __dp4a(w.z, x1, __dp4a(w.x, x0, sums.x));
    sums.z = __dp4a(w.w, x1, __dp4a(w.y, x0, sums.z));
  }
}

struct fragment {
  uint4 upper, lower;
  __half2 scales;
  int4 x0, x1;
  float x_scale;
};

// A warp loads `Tiles` tiles before it uses the first. ptxas keeps that order only if the launch bounds name the blocks
// of an SM, and 1,024 threads in all leave it enough registers.
template <int Threads, int Tiles, bool Mma>
__device__ void multiply(const operands& on) {
  constexpr int warps = Threads / 32;
  const unsigned warp = threadIdx.x / 32;
  const unsigned lane = threadIdx.x % 32;
  const unsigned groups = on.size.columns / unsigned{group_columns};
  const tile* weights = on.weights + std::uint64_t{blockIdx.x} * groups + warp;

  float2 total{};
#pragma unroll 1
  for (unsigned first = warp; first < groups; first += Tiles * warps, weights += Tiles * warps) {
    const int4* const x = reinterpret_cast<const int4*>(on.x) + (first * 8 + lane % 4 * 2);
    fragment held[Tiles] = {};
#pragma unroll
    for (int i = 0; i < Tiles; ++i) {
      if (first + i * warps >= groups) continue;
      // The weights are read once, so they stream past the caches and leave x there.
      const uint4* const words = reinterpret_cast<const uint4*>(weights[i * warps].words) + lane;
      held[i] = {__ldcs(words),
                 __ldcs(words + 32),
                 __ldcs(weights[i * warps].scales + lane / 4),
                 __ldg(x + i * warps * 8),
                 __ldg(x + i * warps * 8 + 1),
                 __ldg(on.x_scales + first + i * warps)};
    }
#pragma unroll
    for (const fragment& f : held) {
      int4 sums{};
      add_products<Mma>(sums, f.upper.x, f.lower.x, f.x0.x, f.x0.y);
      add_products<Mma>(sums, f.upper.y, f.lower.y, f.x0.z, f.x0.w);
      add_products<Mma>(sums, f.upper.z, f.lower.z, f.x1.x, f.x1.y);
      add_products<Mma>(sums, f.upper.w, f.lower.w, f.x1.z, f.x1.w);
      total.x += sums.x * (__low2float(f.scales) * f.x_scale);
      total.y += sums.z * (__high2float(f.scales) * f.x_scale);
    }
  }

  // The MMA has summed over a row's four lanes already.
  for (int step = 1; !Mma && step < 4; step *= 2) {
    total.x += __shfl_xor_sync(~0u, total.x, step);
    total.y += __shfl_xor_sync(~0u, total.y, step);
  }
  __shared__ float parts[warps][tile_rows];
  if (lane % 4 < 2) parts[warp][lane / 4 + lane % 4 * 8] = lane % 4 == 0 ? total.x : total.y;
  __syncthreads();
  if (threadIdx.x < tile_rows) {
    float sum = 0;
    for (const auto& part : parts) sum += part[threadIdx.x];
    on.y[blockIdx.x * tile_rows + threadIdx.x] = sum / 16;
  }
}
