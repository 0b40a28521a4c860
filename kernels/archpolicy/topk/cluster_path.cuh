// A few long rows: a cluster for each, whose blocks meet in distributed shared memory. The hardware starts the blocks
// of a cluster together, so none waits for one that has not started.
#pragma once

#include <archpolicy/topk/policy.cuh>
#include <archpolicy/topk/team.cuh>

namespace archpolicy {

namespace kernels_detail::topk {

// In PTX, since cooperative_groups and cuda::ptx each take longer to compile than this kernel.
template <class Arch>
struct cluster_team {
  static constexpr unsigned max_parts = 16;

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
  __device__ void sync() const { asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory"); }

  __device__ unsigned sum(unsigned& cell) const {
    unsigned copies[max_parts];
#pragma unroll
    for (unsigned block = 0; block < max_parts; ++block) copies[block] = block < size ? copy_in(block, cell) : 0;
    unsigned total = 0;
#pragma unroll
    for (const unsigned copy : copies) total += copy;
    return total;
  }

  template <class Shared>
  __device__ Shared& first(Shared& variable) const {
    return copy_in(0, variable);
  }

 private:
  template <class Shared>
  __device__ static Shared& copy_in(unsigned block, Shared& variable) {
    Shared* copy;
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
    return kernels_detail::topk::long_row_rule<T>(t, 512, kernels_detail::topk::default_buffer_bytes);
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
      const std::int64_t most = kernels_detail::topk::useful_parts(plan, request.whole.shape);
      for (parts = 1; 2 * parts <= most && 2 * parts <= plan.max_cluster_size();) parts *= 2;
    }
    return launch_teams(plan, request, parts);
  }
};

}  // namespace paths
}  // namespace archpolicy
