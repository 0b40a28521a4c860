// A few long rows: a cluster for each, whose blocks meet in distributed shared memory. The hardware starts the blocks
// of a cluster together, so none waits for one that has not started.
#pragma once

#include <algorithm>

#include <archpolicy/topk/policy.cuh>
#include <archpolicy/topk/team.cuh>

namespace archpolicy {

namespace kernels_detail::topk {

// In PTX, since cooperative_groups and cuda::ptx each take longer to compile than this kernel.
template <class Arch>
struct cluster_team {
  static constexpr unsigned at_once = 8;  // Reads of other blocks in flight.

  unsigned rank;
  unsigned size;
  unsigned index;

  __device__ cluster_team() {
    asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
    asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(size));
    asm("mov.u32 %0, %%clusterid.x;" : "=r"(index));
  }

  __device__ unsigned part() const { return rank; }
  __device__ unsigned parts() const { return size; }

  // The barrier's own release would also wait for global stores, which takes longer than the rest of a round.
  __device__ void sync() const {
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
    asm volatile("fence.release.sync_restrict::shared::cta.cluster; barrier.cluster.arrive.relaxed;" ::: "memory");
#else
    asm volatile("barrier.cluster.arrive;" ::: "memory");
#endif
    asm volatile("barrier.cluster.wait;" ::: "memory");
  }

  __device__ location<unsigned> locate(unsigned nth, const histogram<unsigned>& counts, unsigned& first_slot) const {
    unsigned lower[2] = {};
    const location<unsigned> found = topk::locate(Arch{}, nth, [&](unsigned level, unsigned i) {
      unsigned total = 0;
#pragma unroll 1
      for (unsigned first = 0; first < size; first += at_once) {
        unsigned copies[at_once];
#pragma unroll
        for (unsigned j = 0; j < at_once; ++j)
          copies[j] = in_block(first + j < size ? first + j : rank, counts.cells[i]);
#pragma unroll
        for (unsigned j = 0; j < at_once; ++j) {
          if (first + j < size) total += copies[j];
          if (first + j < rank) lower[level] += copies[j];
        }
      }
      return total;
    });
    first_slot += warp_reduce(
        Arch{},
        (lane_index() < found.bin / warp_size ? lower[0] : 0) + (lane_index() < found.bin % warp_size ? lower[1] : 0),
        plus{});
    return found;
  }

  template <class Edge, class Then>
  __device__ void gather(Edge& edge, Then then) const {
    if (agreed(rank == 0)) {
      for (unsigned block = 1 + warp_index(); block < size; block += Arch::policy.threads / warp_size) {
        const Edge& other = in_block(block, edge);
        auto item = other.items[lane_index()];
        asm volatile("" ::: "memory");  // Keeps that read ahead of the count's, which saves a round trip.
        const unsigned count = other.count;
#pragma unroll 1
        for (unsigned i = lane_index(); i < count; i += warp_size) {
          if (i >= warp_size) item = other.items[i];
          edge.items[atomicAdd(&edge.count, 1)] = item;
        }
      }
      __syncthreads();
    }
    // A block's shared memory must outlast the others' reads of it.
    asm volatile("barrier.cluster.arrive.relaxed;" ::: "memory");
    if (agreed(rank == 0)) then();
    asm volatile("barrier.cluster.wait;" ::: "memory");
  }

 private:
  // Another block's copy of a shared variable.
  template <class Shared>
  __device__ static const Shared& in_block(unsigned block, const Shared& variable) {
    const Shared* copy;
    asm("mapa.u64 %0, %1, %2;" : "=l"(copy) : "l"(&variable), "r"(block));
    return *copy;
  }
};

}  // namespace kernels_detail::topk

namespace paths {

/// Top-k with a thread block cluster for each row.
template <class T>
struct topk_cluster : kernels_detail::topk::long_row_family<T> {
  static constexpr const char* name = "topk_cluster";

  __host__ __device__ static constexpr bool supports(target t) { return t.has(feature::cluster_mapa); }

  __host__ __device__ static constexpr kernels_detail::topk::long_row_policy select(target t) {
    auto policy = kernels_detail::topk::long_row_rule<T>(t, 512, kernels_detail::topk::default_buffer_bytes);
    // Latency counts most here, and it grows with a thread's items, not its bytes.
    if (sizeof(T) < 4) policy.vectors = sizeof(T);
    return policy;
  }

  template <class Arch>
  __device__ static void run(Arch, const kernels_detail::topk::problem<T>& call,
                             const kernels_detail::topk::sample_plan<unsigned>& sampling, unsigned capacity) {
    const kernels_detail::topk::cluster_team<Arch> team;
    search_as_team(Arch{}, team, call, team.index, sampling, capacity);
  }

  template <class Plan, class Call>
  static status launch(const Plan& plan, const Call& request) {
    int parts = request.overrides.blocks_per_row;
    if (parts == 0) {
      // Clusters do not pack a device tightly, and a second wave would cost more than longer parts do. Beyond the
      // portable size, meeting costs more than it saves unless each block has several tiles.
      const auto& shape = request.whole.shape;
      const std::int64_t tiles = kernels_detail::topk::tiles_of<T>(plan.policy(), shape.length);
      const std::int64_t room = std::int64_t{plan.device().sm_count} * plan.blocks_per_sm() * 7 / 8 / shape.rows;
      const std::int64_t most =
          std::min({room, tiles, std::max<std::int64_t>(8, tiles / 4), std::int64_t{plan.max_cluster_size()}});
      for (parts = 1; 2 * parts <= most;) parts *= 2;
    }
    return launch_teams(plan, request, parts);
  }
};

}  // namespace paths
}  // namespace archpolicy
