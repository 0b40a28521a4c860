// Thread block clusters, as named operations. They are PTX because cooperative_groups and cuda::ptx each take longer to
// compile than a kernel of ours.
//
// The hardware starts the blocks of a cluster together, so they may wait for each other. A block must be known to run
// before another touches its shared memory, and must not end while another still may.
#pragma once

#include <cstdint>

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

  // This releases the writes to the block's own shared memory. A plain arrival would also wait for its global stores.
  __device__ static void arrive_after_local_shared() {
#if ARCHPOLICY_DETAIL_CUDA_VERSION >= 1208
    asm volatile("fence.release.sync_restrict::shared::cta.cluster;" ::: "memory");
    arrive_relaxed();
#else
    asm volatile("barrier.cluster.arrive.aligned;" ::: "memory");
#endif
  }

  __device__ static void wait() { asm volatile("barrier.cluster.wait.aligned;" ::: "memory"); }
};

// Lets the other blocks of a cluster send words to the first, which then waits for those alone. A barrier would also
// wait for every store to global memory. Each block has one in its shared memory, and it serves once.
template <class Arch>
class cluster_inbox {
 public:
  // One thread of the first block calls this, ahead of a barrier of the cluster.
  __device__ void open() {
    asm volatile(
        "mbarrier.init.shared::cta.b64 [%0], 1; fence.mbarrier_init.release.cluster;" ::"r"(address_of(&state_))
        : "memory");
  }

  // One thread of the first block says how much will come, which some of it may already have.
  __device__ void expect(unsigned bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address_of(&state_)), "r"(bytes)
                 : "memory");
  }

  // Stores to the first block's copy of a shared variable.
  __device__ void send(void* variable, std::uint64_t word) {
    asm volatile(
        "{ .reg .u32 to, barrier; mapa.shared::cluster.u32 to, %0, 0; mapa.shared::cluster.u32 barrier, %1, 0;"
        " st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b64 [to], %2, [barrier]; }" ::"r"(
            address_of(variable)),
        "r"(address_of(&state_)), "l"(word)
        : "memory");
  }

  __device__ void wait() {
    for (unsigned is_done = 0; is_done == 0;) {
      asm volatile(
          "{ .reg .pred p; mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 p, [%1], 0; selp.b32 %0, 1, 0, p; }"
          : "=r"(is_done)
          : "r"(address_of(&state_))
          : "memory");
    }
  }

 private:
  __device__ static unsigned address_of(const void* variable) {
    return static_cast<unsigned>(__cvta_generic_to_shared(variable));
  }

  std::uint64_t state_;
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
