// How the blocks of a cluster hand each other totals, through distributed shared memory.
#pragma once

#include <archpolicy/reduce/items.cuh>

namespace archpolicy::kernels_detail {

inline constexpr int largest_cluster = 16;

// Lives in shared memory. The hardware starts a cluster's blocks together, so they may wait for each other.
// Every thread of the cluster calls `open`, as early as it can, and then `exchange`.
template <class T>
class cluster_totals {
 public:
  // A block's shared memory may be written only once that block is known to run.
  template <class Arch>
  __device__ void open(Arch) {
    asm volatile("barrier.cluster.arrive.relaxed;" ::: "memory");
  }

  // Gives thread 0's `total` to all `blocks`. Returns the total of the block whose rank is this lane, modulo 16.
  template <class Arch>
  __device__ T exchange(Arch, const T& total, int rank, int blocks) {
    __syncwarp();
    asm volatile("barrier.cluster.wait;" ::: "memory");
    if (threadIdx.x < warp_size) {
      const T own = shuffle(total, 0);
      T* there = nullptr;
      if (static_cast<int>(threadIdx.x) < blocks) {
        asm("mapa.u64 %0, %1, %2;" : "=l"(there) : "l"(totals() + rank), "r"(threadIdx.x));
        *there = own;
      }
    }
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
    return totals()[threadIdx.x % largest_cluster];
  }

 private:
  __device__ T* totals() { return reinterpret_cast<T*>(bytes_); }

  alignas(T) unsigned char bytes_[largest_cluster * sizeof(T)];
};

// The blocks of a cluster for each of `rows`: a power of two that the plan can launch, and that leaves an SM for each.
template <class Plan>
int cluster_size_for(const Plan& plan, std::int64_t wanted, std::int64_t rows) {
  const int most = plan.max_cluster_size() < largest_cluster ? plan.max_cluster_size() : largest_cluster;
  int blocks = 1;
  while (blocks < wanted && 2 * blocks <= most && 2 * blocks * rows <= plan.device().sm_count) blocks *= 2;
  return blocks;
}

}  // namespace archpolicy::kernels_detail
