// A few rows of middle length: a cluster for each. One launch, and no scratch to clear.
#pragma once

#include <archpolicy/reduce/cluster_totals.cuh>
#include <archpolicy/reduce/reducer.cuh>

namespace archpolicy::kernels_detail {

// The family that reduces a row in one thread block cluster.
template <class In, class Out, class Op = plus, class Transform = unchanged, class Result = result_of<In, Out>>
struct reduce_cluster : reduce_family<In, Out, Op, Transform, Result> {
  using reducer = typename reduce_cluster::reduce_family::reducer;

  struct policy {
    int threads;
    int vectors;  // In flight for each thread.
    int min_blocks;
    int max_steps;  // Of that many vectors. A longer row is left to the whole grid.
    static constexpr const char* fields = "threads vectors min_blocks max_steps";
  };
  static constexpr const char* name = "reduce_cluster";

  __host__ __device__ static constexpr bool supports(target t) { return t.has(feature::cluster_mapa); }
  __host__ __device__ static constexpr policy select(target) { return {512, 4, 1, 2}; }

  template <class Plan>
  static bool suits(const Plan& plan, const batch& shape) {
    const policy p = plan.policy();
    const std::int64_t step = p.threads * reducer::lane_items(p.vectors);
    const int blocks = blocks_for(plan, shape);
    return shape.length > step + step / 8 && shape.length <= step * p.max_steps * blocks + step / 8 &&
           shape.rows * blocks <= plan.device().sm_count;
  }

  template <class Plan>
  static int blocks_for(const Plan& plan, const batch& shape) {
    const std::int64_t least = plan.policy().threads * reducer::lane_items(1);
    return cluster_size_for(plan, ceil_div(shape.length, least), shape.rows);
  }

  template <class Arch>
  __device__ static void run(Arch arch, reducer job, batch shape, division parts, int blocks) {
    __shared__ cluster_totals<typename reducer::partial> totals;
    totals.open(arch);
    const int row = static_cast<int>(blockIdx.x) >> (__ffs(blocks) - 1);
    const int rank = static_cast<int>(blockIdx.x) & (blocks - 1);
    auto total = totals.exchange(arch, reduce_cluster::block_total(arch, job, shape, parts, row, rank), rank, blocks);
    if (rank != 0 || threadIdx.x >= warp_size) return;

    const int count = ceil_div(parts.shares, Arch::policy.threads / warp_size);
    total = warp_reduce(arch, total, job.combine, count);
    if (threadIdx.x == 0) job.finish(shape, row, total);
  }
};

template <class... Types, class Plan, class Reducer>
static status launch_path(reduce_cluster<Types...> path, const Plan& plan, scratch& memory, const Reducer& job,
                          const batch& shape, cudaStream_t stream) {
  if (memory.is_query()) return {};
  const int blocks = path.blocks_for(plan, shape);
  const auto p = plan.policy();
  const division parts = Reducer::divide(shape.length, blocks * (p.threads / warp_size), p.vectors);
  return plan.launch(grid(shape.rows * blocks).with_cluster_size(blocks), stream, job, shape, parts, blocks);
}

}  // namespace archpolicy::kernels_detail
