// Opt-in policies for the GPUs that CUB does not tune.
#pragma once

#include <archpolicy/arch.hpp>
#include <archpolicy/routes/retile/policies.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace tuned {

/// Policies for `with<rules>`, on the SMs of 1,536 threads and 100 KiB of shared memory (86, 88, 89, 120, 121). They
/// are derived from the table, and were measured on none of those. Every other target keeps its default, and a measured
/// row outranks them.
struct rules {
  // Blocks of a sixth of the SM's threads leave none idle, as blocks of 640 do. Each thread has 64 bytes in flight.
  template <class T>
  __host__ __device__ static constexpr reduce_policy reduce(target t) {
    if (!applies<T>(t)) return {};
    return {t.limits().max_threads_per_sm / 6, static_cast<int>(16 / words<T>), 4};
  }

  // The look-back costs the same for any tile, so take the largest of which four are resident. An odd count of items
  // needs no padding in shared memory.
  template <class T>
  __host__ __device__ static constexpr scan_policy scan(target t) {
    if (!applies<T>(t)) return {};
    const limits sm = t.limits();
    const int threads = sm.max_threads_per_sm / 6;
    const int items = (sm.smem_per_sm / 4 - sm.reserved_smem_per_block) / threads / (4 * words<T>);
    return {threads, (items - 1) | 1};
  }

 private:
  template <class T>
  static constexpr int words = sizeof(T) > 4 ? 2 : 1;

  template <class T>
  __host__ __device__ static constexpr bool applies(target t) {
    return sizeof(T) <= 8 && t.known() && t.limits().max_threads_per_sm == 1536 && t.limits().smem_per_sm == 100 * 1024;
  }
};

}  // namespace tuned
ARCHPOLICY_DETAIL_END_NAMESPACE
