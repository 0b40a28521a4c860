// The mat-vec under a policy. The block size is decided once, and the host asks which image runs.
#pragma once

#include <archpolicy/dispatch.cuh>

#include "multiply.cuh"

using archpolicy::current_policy;
using archpolicy::feature;

struct matvec {
  struct policy {
    int threads;
    int tiles;
    bool use_mma;
    ARCHPOLICY_FIELDS(threads, tiles, use_mma);
  };

  __host__ __device__ static constexpr policy select(archpolicy::target t) {
    return t.has(feature::mma_i8_m16n8k32) ? policy{256, 2, true} : policy{128, 2, false};
  }

  // The rest is for tuning.
  static constexpr const char* name = "matvec";
  static constexpr const char* problem_classes = "tall wide";
  static int class_of(shape s) {
    if (s.rows > 2048 && s.columns <= 1024) return 0;  // A block has more warps than work.
    if (s.rows <= 2048 && s.columns > 2048) return 1;  // A large card has more SMs than blocks.
    return -1;
  }

  __host__ __device__ static constexpr bool accepts(const policy& p, archpolicy::target t) {
    return !p.use_mma || t.has(feature::mma_i8_m16n8k32);
  }
};

template <class Family>
static __global__ void __launch_bounds__(current_policy<Family>.threads, 1024 / current_policy<Family>.threads)
    matvec_kernel(operands on) {
  constexpr matvec::policy p = current_policy<Family>;
  // The tuner's kernels are compiled for every target, and launched only where they are accepted.
  if constexpr (matvec::accepts(p, archpolicy::current_arch::target)) multiply<p.threads, p.tiles, p.use_mma>(on);
}

template <class Family>
static archpolicy::status launch(Family, const operands& on, cudaStream_t stream) {
  return archpolicy::prepare<Family, matvec_kernel<Family>>().launch(on.size.rows / tile_rows, stream, on);
}
