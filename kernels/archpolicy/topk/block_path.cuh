// Many long rows: a block for each. It runs on every target, and takes any k.
#pragma once

#include <archpolicy/topk/policy.cuh>
#include <archpolicy/topk/team.cuh>

namespace archpolicy::kernels_detail::topk {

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

// Top-k with a block for each row. A wide block ends a row sooner, and small ones overlap more rows.
template <class T, bool Wide = false>
struct topk_block : long_row_family<T> {
  static constexpr const char* name = Wide ? "topk_wide_block" : "topk_block";

  // Where an SM has room for only one or two buffers, small blocks would leave it idle.
  __host__ __device__ static constexpr bool supports(target t) {
    return Wide || t.limits().smem_per_sm >= 4 * default_buffer_bytes;
  }

  __host__ __device__ static constexpr long_row_policy select(target t) {
    return long_row_rule<T>(t, Wide ? 512 : 256, default_buffer_bytes);
  }

  template <class Arch>
  __device__ static void run(Arch, const problem<T>& call, const sample_plan<unsigned>& sampling, unsigned capacity) {
    search_as_team(Arch{}, lone_block<Arch>{}, call, blockIdx.x, sampling, capacity);
  }

  template <class Plan, class Call>
  static status launch(const Plan& plan, const Call& request) {
    // Small blocks live on their number, which a larger buffer would cut.
    return launch_teams(plan, request, 1, Wide ? plan.max_shared_bytes() : plan.policy().shared_bytes);
  }
};

}  // namespace archpolicy::kernels_detail::topk
