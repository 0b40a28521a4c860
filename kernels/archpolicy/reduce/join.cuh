// One block's joining of the totals that a row's blocks left in scratch. It continues their tree.
#pragma once

#include <archpolicy/reduce/items.cuh>

namespace archpolicy::kernels_detail {

template <class Reducer>
struct join_totals {
  using partial = typename Reducer::partial;
  static constexpr int fan_in = sizeof(partial) <= 16 ? 4 : 2;  // Totals for each thread, at most.
  static constexpr int own_threads = 256;

  struct policy {
    int threads;
    bool dependent_launch;
  };
  static constexpr const char* name = "reduce_join";

  __host__ __device__ static constexpr policy select(target) { return {own_threads, true}; }

  // A launch of its own, or the end of another family's `run`.
  template <class Arch>
  __device__ static void run(Arch arch, Reducer job, batch shape, const partial* totals, int count) {
    __shared__ block_storage<partial, Arch::policy.threads> storage;
    const int first = static_cast<int>(threadIdx.x) * fan_in;
    const partial own = tree_of<fan_in>(totals + blockIdx.x * count + first, count - first, job.combine);
    const partial total = block_reduce(arch, storage, own, job.combine, ceil_div(count, fan_in));
    if (threadIdx.x == 0) job.finish(shape, blockIdx.x, total);
  }
};

// Counts this block as done, and says whether it was the last of `blocks`. That one then sees what thread 0 of each
// wrote before. In PTX, since __threadfence is a stronger, slower fence.
__device__ __forceinline__ bool finishes_last(unsigned* done, unsigned blocks) {
  unsigned before = blocks;
  if (threadIdx.x == 0) asm volatile("atom.acq_rel.gpu.add.u32 %0, [%1], 1;" : "=r"(before) : "l"(done) : "memory");
  return __syncthreads_or(before == blocks - 1) != 0;
}

}  // namespace archpolicy::kernels_detail
