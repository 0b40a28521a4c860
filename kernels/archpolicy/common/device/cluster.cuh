// Thread block clusters, as named operations. They are PTX because cooperative_groups and cuda::ptx each take longer to
// compile than a kernel of ours.
//
// The hardware starts the blocks of a cluster together, so they may wait for each other. A block must be known to run
// before another touches its shared memory, and must not end while another still may.
#pragma once

#include <archpolicy/arch/current_arch.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// It is a template so that a target without clusters never sees the instructions.
template <class Arch>
struct this_cluster {
  __device__ static unsigned index() {
    unsigned value;
    asm("mov.u32 %0, %%clusterid.x;" : "=r"(value));
    return value;
  }

  // These two are volatile so that nothing computed from them is kept in registers across a long loop.
  __device__ static unsigned block_rank() {
    unsigned value;
    asm volatile("mov.u32 %0, %%cluster_ctarank;" : "=r"(value));
    return value;
  }
  __device__ static unsigned size() {
    unsigned value;
    asm volatile("mov.u32 %0, %%cluster_nctarank;" : "=r"(value));
    return value;
  }

  // Another block's copy of a shared variable.
  template <class Shared>
  __device__ static Shared* in_block(unsigned rank, Shared* variable) {
    Shared* copy;
    asm("mapa.u64 %0, %1, %2;" : "=l"(copy) : "l"(variable), "r"(rank));
    return copy;
  }

  // The halves of the cluster's barrier. Every thread of the cluster makes each call, and a warp makes it converged.

  // This orders no memory access.
  __device__ static void arrive_relaxed() { asm volatile("barrier.cluster.arrive.relaxed.aligned;" ::: "memory"); }

  // This releases all the thread's writes, those to other blocks' shared memory too.
  __device__ static void arrive() { asm volatile("barrier.cluster.arrive.aligned;" ::: "memory"); }

  // This releases the writes to the block's own shared memory. `arrive` would also wait for its global stores.
  __device__ static void arrive_after_own_shared() {
#if ARCHPOLICY_DETAIL_CUDA_VERSION >= 1208
    asm volatile("fence.release.sync_restrict::shared::cta.cluster;" ::: "memory");
    arrive_relaxed();
#else
    arrive();
#endif
  }

  __device__ static void wait() { asm volatile("barrier.cluster.wait.aligned;" ::: "memory"); }
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
