// Orders a small tensor along any dimension in one launch, with no scratch: each item counts those that come before it.
// In eager mode, each further launch would cost the host more than all of that work costs the GPU.
#pragma once

#include <archpolicy/dispatch.cuh>
#include <archpolicy/topk/keys.cuh>

#include "calls.hpp"

namespace archpolicy_torch {

template <class T>
struct ranks {
  using bits = archpolicy::detail::bits_of<T>;
  using direction = archpolicy::detail::topk::direction<T>;

  struct policy {
    int threads;
  };
  static constexpr const char* name = "torch_ranks";

  __host__ __device__ static constexpr policy select(archpolicy::target) { return {128}; }

  // Each item has 2^`lane_bits` neighbouring lanes, which share its row between them.
  template <class Arch>
  __device__ static void run(Arch, const bits* in, bits* values, std::int64_t* indices, int items, int length,
                             int inner, int k, int lane_bits, direction order) {
    const int thread = static_cast<int>(blockIdx.x * Arch::policy.threads + threadIdx.x);
    const int lanes = 1 << lane_bits;
    const int item = min(thread >> lane_bits, items - 1);  // The spare lanes of the last warp must shuffle too.
    const int position = item / inner % length;
    const bits* const row = in + (item - position * inner);
    const auto own = order.key(in[item]);
    int rank = 0;
#pragma unroll 8
    for (int other = thread & (lanes - 1); other < length; other += lanes) {
      const auto key = order.key(row[other * inner]);
      rank += (other < position ? key <= own : key < own) ? 1 : 0;
    }
    for (int step = lanes / 2; step > 0; step /= 2) rank += __shfl_xor_sync(~0U, rank, step);
    if (thread != item << lane_bits || rank >= k) return;
    const int to = (item / inner / length * k + rank) * inner + item % inner;
    values[to] = in[item];
    indices[to] = position;
  }
};

constexpr bool suits_ranks(const cuboid& shape) {
  constexpr std::int64_t most_comparisons = 1 << 23;
  return shape.items() <= most_comparisons / shape.length;
}

// It writes the first k of each row, in order.
template <class T>
static archpolicy::status enqueue_ranks(cudaStream_t stream, const cuboid& shape, const T* in, T* values,
                                        std::int64_t* indices, std::int64_t k, bool descending) {
  using bits = typename ranks<T>::bits;
  const auto plan = archpolicy::prepare<ranks<T>>();
  if (!plan) return plan.status();
  // Lanes are added while the GPU has idle threads, and each lane still gets a few items.
  const std::int64_t wanted = std::int64_t{plan.device().sm_count} * 512;
  int lane_bits = 0;
  while (lane_bits < 5 && shape.items() << lane_bits < wanted && shape.length >> lane_bits >= 16) ++lane_bits;
  const std::int64_t blocks = ((shape.items() << lane_bits) - 1) / plan.policy().threads + 1;
  return plan.launch(blocks, stream, reinterpret_cast<const bits*>(in), reinterpret_cast<bits*>(values), indices,
                     static_cast<int>(shape.items()), static_cast<int>(shape.length), static_cast<int>(shape.inner),
                     static_cast<int>(k), lane_bits, typename ranks<T>::direction(!descending));
}

}  // namespace archpolicy_torch
