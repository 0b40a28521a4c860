// The family that both libraries compile. Under the other library's policy it would miss items.
#pragma once

#include <archpolicy/dispatch.cuh>

#include <cstdint>

#include "libraries.hpp"

struct increment {
  struct policy {
    int threads;
    int items;
  };

  __host__ __device__ static constexpr policy select(archpolicy::target t) {
    return t.has(archpolicy::feature::cp_async) ? policy{256, 8} : policy{128, 4};
  }

  template <class Arch>
  __device__ static void run(Arch, int* x, std::int64_t n) {
    constexpr policy p = Arch::policy;
    for (int j = 0; j < p.items; ++j) {
      const std::int64_t i = (std::int64_t{blockIdx.x} * p.items + j) * p.threads + threadIdx.x;
      if (i < n) ++x[i];
    }
  }
};

// Static, not inline: the loader would keep one copy of an inline function, and both libraries would run its kernel.
static archpolicy::status launch_increment(int* x, std::int64_t n) {
  const auto plan = archpolicy::prepare<increment>();
  return plan.launch(archpolicy::blocks_for(n, plan.policy()), nullptr, x, n);
}
