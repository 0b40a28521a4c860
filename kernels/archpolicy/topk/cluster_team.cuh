// How the blocks of a cluster meet: the `Team` of team.cuh in distributed shared memory. Its size is a power of two.
#pragma once

#include <archpolicy/topk/histogram.cuh>

namespace archpolicy::kernels_detail::topk {

// In PTX, since cooperative_groups and cuda::ptx each take longer to compile than this kernel. A block only ever reads
// another's shared memory, and must not end while another still may.
template <class Arch>
class cluster_team {
  static constexpr unsigned warps = Arch::policy.threads / warp_size;
  static constexpr unsigned max_size = 16;

 public:
  __device__ static unsigned index() {
    unsigned value;
    asm("mov.u32 %0, %%clusterid.x;" : "=r"(value));
    return value;
  }

  // Volatile, so that nothing made from them is kept in registers through the search.
  __device__ static unsigned part() {
    unsigned value;
    asm volatile("mov.u32 %0, %%cluster_ctarank;" : "=r"(value));
    return value;
  }
  __device__ static unsigned parts() {
    unsigned value;
    asm volatile("mov.u32 %0, %%cluster_nctarank;" : "=r"(value));
    return value;
  }

  __device__ void sync() const {
    __syncwarp();
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
    // The barrier's own release would also wait for global stores, which takes longer than the rest of a round.
    asm volatile("fence.release.sync_restrict::shared::cta.cluster; barrier.cluster.arrive.relaxed.aligned;" ::
                     : "memory");
#else
    asm volatile("barrier.cluster.arrive.aligned;" ::: "memory");
#endif
    wait();
  }

  __device__ location<unsigned> locate(unsigned nth, const histogram<unsigned>& counts, unsigned& first_slot) const {
    const unsigned rank = part();
    const unsigned size = parts();
    unsigned lower[2] = {};
    const location<unsigned> found = topk::locate(Arch{}, nth, [&](unsigned level, unsigned i) {
      // The blocks `rank ^ j` between two powers of two of `j` are all lower, or all higher. One warp runs this
      // while the rest wait, so a test for each block would cost half a microsecond.
      unsigned copies[max_size] = {counts.cells[i]};
#pragma unroll
      for (unsigned j = 1; j < max_size; ++j) {
        if ((j & (j - 1)) == 0 && j >= size) break;
        copies[j] = in_block(rank ^ j, counts.cells[i]);
      }
      unsigned total = copies[0];
      unsigned sum = 0;
#pragma unroll
      for (unsigned j = 1; j < max_size; ++j) {
        sum += copies[j];
        if ((j & (j + 1)) != 0) continue;
        total += sum;
        if ((rank & (j + 1) / 2) != 0) lower[level] += sum;
        sum = 0;
      }
      return total;
    });
    const unsigned before =
        (lane_index() < found.bin / warp_size ? lower[0] : 0) + (lane_index() < found.bin % warp_size ? lower[1] : 0);
    first_slot += warp_reduce(Arch{}, before, plus{});
    return found;
  }

  template <class Edge, class Then>
  __device__ void gather(Edge& edge, Then then) const {
    if (agreed(part() == 0)) {
      for (unsigned block = 1 + warp_index(); block < parts(); block += warps) {
        const Edge& other = in_block(block, edge);
        auto item = other.items[lane_index()];
        asm volatile("" ::: "memory");  // Keeps that read ahead of the count's.
        const unsigned count = other.count;
#pragma unroll 1
        for (unsigned i = lane_index(); i < count; i += warp_size) {
          if (i >= warp_size) item = other.items[i];
          edge.items[atomicAdd(&edge.count, 1)] = item;
        }
      }
      __syncthreads();
    }
    __syncwarp();
    asm volatile("barrier.cluster.arrive.relaxed.aligned;" ::: "memory");
    if (agreed(part() == 0)) then();
    __syncwarp();
    wait();
  }

 private:
  __device__ static void wait() { asm volatile("barrier.cluster.wait.aligned;" ::: "memory"); }

  // Another block's copy of a shared variable.
  template <class Shared>
  __device__ static const Shared& in_block(unsigned block, const Shared& variable) {
    const Shared* copy;
    asm("mapa.u64 %0, %1, %2;" : "=l"(copy) : "l"(&variable), "r"(block));
    return *copy;
  }
};

}  // namespace archpolicy::kernels_detail::topk
