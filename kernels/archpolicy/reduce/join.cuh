// One block's joining of the totals that a row's blocks left in scratch. It continues their tree.
#pragma once

#include <archpolicy/common/device/registers.cuh>
#include <archpolicy/common/host/batch.cuh>
#include <archpolicy/primitives/block.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::reduce {

template <class Reducer>
struct join_totals {
  using partial = typename Reducer::partial;
  static constexpr int fan_in = sizeof(partial) <= 16 ? 4 : 2;  // The most totals that a thread joins.
  static constexpr int local_threads = 256;

  struct policy {
    int threads;
    bool dependent_launch;
  };
  static constexpr const char* name = "reduce_join";

  __host__ __device__ static constexpr policy select(target) { return {local_threads, true}; }

  // This is a launch of its own, or the end of another family's `run`.
  template <class Arch>
  __device__ static void run(Arch arch, Reducer job, batch shape, const partial* totals, int count) {
    __shared__ block_storage<partial, Arch::policy.threads> storage;
    const int first = static_cast<int>(threadIdx.x) * fan_in;
    const partial local = detail::tree_of<fan_in>(totals + blockIdx.x * count + first, count - first, job.combine);
    const partial total = archpolicy::block_reduce(arch, storage, local, job.combine, ceil_div(count, fan_in));
    if (threadIdx.x == 0) job.finish(shape, blockIdx.x, total);
  }
};

}  // namespace detail::reduce
ARCHPOLICY_DETAIL_END_NAMESPACE
