// What can be chosen for each CUB algorithm, and opt-in choices for the GPUs that CUB does not tune. The same on every
// CCCL.
#pragma once

#include <archpolicy/arch.hpp>
#include <archpolicy/policy/fields.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace tuned {

// In each of these, `{}` means CUB's own tuning. Any other policy sets the tile of the main kernel as it stands, with
// no scaling by the type's size, and leaves all else as CUB has it for the target.

/// For DeviceReduce. The last pass, which is one block, stays CUB's.
struct reduce_policy {
  int threads;
  int items;   ///< For each thread.
  int vector;  ///< Items in one load: 1, 2 or 4, and it divides `items`. Only pointers to plain types use it.

  ARCHPOLICY_FIELDS(threads, items, vector);
};

/// For DeviceScan. It selects the look-back kernel, also where CUB has a newer one.
struct scan_policy {
  int threads;
  int items;

  ARCHPOLICY_FIELDS(threads, items);
};

/// For DeviceRadixSort. It selects the onesweep kernel, which cannot run with 96 threads.
struct sort_policy {
  int threads;
  int items;

  ARCHPOLICY_FIELDS(threads, items);
};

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
