// Many long rows: a block for each. It runs on every target, and takes any k.
#pragma once

#include <archpolicy/topk/policy.cuh>
#include <archpolicy/topk/team.cuh>

namespace archpolicy {

namespace kernels_detail::topk {

template <class Arch>
struct lone_block {
  __device__ unsigned part() const { return 0; }
  __device__ unsigned parts() const { return 1; }
  __device__ void sync() const { __syncthreads(); }

  __device__ location<unsigned> locate(unsigned nth, const histogram<unsigned>& counts, unsigned&) const {
    return topk::locate(Arch{}, nth, [&](unsigned, unsigned i) { return counts.cells[i]; });
  }

  template <class Edge, class Then>
  __device__ void gather(Edge&, Then then) const {
    then();
  }
};

}  // namespace kernels_detail::topk

namespace paths {

/// Top-k with a block for each row.
template <class T>
struct topk_block : kernels_detail::topk::long_row_family<T> {
  static constexpr const char* name = "topk_block";

  __host__ __device__ static constexpr kernels_detail::topk::long_row_policy select(target t) {
    // Where an SM has room for only one or two buffers, larger blocks keep it busy.
    const bool roomy = t.limits().smem_per_sm >= 4 * kernels_detail::topk::default_buffer_bytes;
    return kernels_detail::topk::long_row_rule<T>(t, roomy ? 256 : 512, kernels_detail::topk::default_buffer_bytes);
  }

  template <class Arch>
  __device__ static void run(Arch, const kernels_detail::topk::problem<T>& call,
                             const kernels_detail::topk::sample_plan<unsigned>& sampling, unsigned capacity) {
    search_as_team(Arch{}, kernels_detail::topk::lone_block<Arch>{}, call, blockIdx.x, sampling, capacity);
  }

  template <class Plan, class Call>
  static status launch(const Plan& plan, const Call& request) {
    return launch_teams(plan, request, 1);
  }
};

}  // namespace paths
}  // namespace archpolicy
