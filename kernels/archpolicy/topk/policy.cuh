// The policy of the paths for long rows.
#pragma once

#include <archpolicy/common/batch.cuh>
#include <archpolicy/tunings/kernels.cuh>

namespace archpolicy::kernels_detail::topk {

struct long_row_policy {
  int threads;
  int vectors;       // Of 16 bytes: a thread's share of a tile. A power of two, of at most 32 items.
  int samples;       // The most items that a thread samples.
  int min_blocks;    // Bounds the registers.
  int shared_bytes;  // The least buffer of candidates, on the paths that keep it in shared memory.

  static constexpr const char* fields = "threads vectors samples min_blocks shared_bytes";
};

// About 1,024 threads an SM with 64 registers each, which hold two tiles; a sample of up to 4,096; and room for the
// candidates of k = 2,048.
template <class T>
__host__ __device__ constexpr long_row_policy long_row_rule(target t, int threads, int buffer_bytes) {
  constexpr int static_bytes = 13 * 1024;
  const int fitting = blocks_per_sm(t.limits(), threads, buffer_bytes + static_bytes);
  const int blocks = 1024 / threads < fitting ? 1024 / threads : fitting;
  return {threads, sizeof(T) == 1 || sizeof(T) == 8 ? 2 : 4, threads < 1024 ? 8 : 4, blocks, buffer_bytes};
}

inline constexpr int default_buffer_bytes = 32 * 1024;

// Beyond one candidate in this many items, reading them again is cheaper than keeping the candidates in scratch.
inline constexpr int items_per_kept_candidate = 16;

template <class T>
struct long_row_family {
  using policy = long_row_policy;
  static constexpr const char* type_class = type_class_of<T>();
  static constexpr bool ignores_suffix = true;
};

template <class T>
std::int64_t tiles_of(const long_row_policy& policy, std::int64_t length) {
  return ceil_div<std::int64_t>(length * sizeof(T), policy.threads * policy.vectors * sizeof(uint4));
}

}  // namespace archpolicy::kernels_detail::topk
