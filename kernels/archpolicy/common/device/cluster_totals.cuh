// How the blocks of a cluster hand each other their totals, through distributed shared memory.
#pragma once

#include <archpolicy/common/device/cluster.cuh>
#include <archpolicy/policy/contract.cuh>
#include <archpolicy/primitives/warp.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// It lives in shared memory. Every thread of the cluster calls `open`, as early as it can, and then `exchange`.
template <class T>
class cluster_totals {
 public:
  // Tells the other blocks that this one runs, so that they may write to it.
  template <class Arch>
  __device__ void open(Arch) {
    __syncwarp();
    this_cluster<Arch>::arrive_relaxed();
  }

  // Gives thread 0's `total` to all `blocks`. Returns the total of the block whose rank is this lane, modulo 16.
  template <class Arch>
  __device__ T exchange(Arch, const T& total, int rank, int blocks) {
    using cluster = this_cluster<Arch>;
    __syncwarp();
    cluster::wait();
    if (threadIdx.x < warp_size) {
      const T own = archpolicy::shuffle(total, 0);
      if (static_cast<int>(threadIdx.x) < blocks) *cluster::in_block(threadIdx.x, totals() + rank) = own;
    }
    __syncwarp();
    cluster::arrive();
    cluster::wait();
    return totals()[threadIdx.x % max_cluster_size];
  }

 private:
  __device__ T* totals() { return reinterpret_cast<T*>(bytes_); }

  alignas(T) unsigned char bytes_[max_cluster_size * sizeof(T)];
};

// The size of a cluster for each of `rows`: a power of two that can launch, that leaves an SM for each block, and that
// reaches `wanted` if those two allow.
template <class Resources>
int cluster_size_for(const Resources& at, std::int64_t wanted, std::int64_t rows) {
  const int most = lesser(at.max_cluster_size, max_cluster_size);
  int blocks = 1;
  while (blocks < wanted && 2 * blocks <= most && 2 * blocks * rows <= at.sm_count) blocks *= 2;
  return blocks;
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
