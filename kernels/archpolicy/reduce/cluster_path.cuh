// A few rows of middle length: a cluster for each. It takes one launch and no scratch.
#pragma once

#include <archpolicy/common/device/cluster_totals.cuh>
#include <archpolicy/reduce/family.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::reduce {

template <class In, class Out, class Op = plus, class Transform = unchanged, class Result = result_of<In, Out>>
struct reduce_cluster : reduce_family<In, Out, Op, Transform, Result> {
  using reducer = typename reduce_cluster::reduce_family::reducer;

  struct policy {
    int threads;
    int vectors;  // The loads that each thread has in flight.
    int min_blocks;
    int max_steps;  // The path refuses a row for which a thread would make more rounds of those loads.
    ARCHPOLICY_FIELDS(threads, vectors, min_blocks, max_steps);
  };
  static constexpr const char* name = "reduce_cluster";
  static constexpr bool uses_clusters = true;
  static constexpr bool refuses_by_cluster_size = true;

  __host__ __device__ static constexpr bool supports(target t) { return t.has(feature::cluster_mapa); }
  __host__ __device__ static constexpr policy select(target t) {
    // A block has an SM to itself, so it may take all the registers that it wants. The chooser's threshold on the row
    // is normally far below this `max_steps`.
    return {threads_to_fill(t, 4), streaming_vectors, 1, 256};
  }

  template <class Arch>
  __device__ static void run(Arch arch, reducer job, batch shape, partition parts, int blocks) {
    __shared__ cluster_totals<typename reducer::partial> totals;
    totals.open(arch);
    const int row = static_cast<int>(blockIdx.x) >> (__ffs(blocks) - 1);
    const int rank = static_cast<int>(blockIdx.x) & (blocks - 1);
    auto total = totals.exchange(arch, reduce_cluster::block_total(arch, job, shape, parts, row, rank), rank, blocks);
    if (rank != 0 || threadIdx.x >= warp_size) return;

    const int count = ceil_div(parts.shares, Arch::policy.threads / warp_size);
    total = archpolicy::warp_reduce(arch, total, job.combine, count);
    if (threadIdx.x == 0) job.finish(shape, row, total);
  }

  struct schedule : basic_schedule {
    int blocks;  // The size of a cluster.
  };

  static schedule schedule_for(const resources<policy>& at, const batch& shape) {
    const policy& p = at.policy;
    const std::int64_t least_block_items = p.threads * reducer::lane_items(1);
    const int blocks = cluster_size_for(at, ceil_div(shape.length, least_block_items), shape.rows);
    // The eighth of a step keeps a row here that is only a few items past a round size.
    const std::int64_t step = p.threads * reducer::lane_items(p.vectors);
    if (shape.length > step * p.max_steps * blocks + step / 8) return refuse<schedule>("a row takes too many steps");
    return {{}, blocks};
  }

  template <class Plan, class Call>
  static status launch(const Plan& plan, const schedule& s, const batch& shape, const reducer& job, const Call& how) {
    const policy& p = plan.policy();
    const partition parts = reducer::divide(shape.length, s.blocks * (p.threads / warp_size), p.vectors);
    return plan.launch(grid(shape.rows * s.blocks).with_cluster_size(s.blocks), how.stream, job, shape, parts,
                       s.blocks);
  }
};

}  // namespace detail::reduce
ARCHPOLICY_DETAIL_END_NAMESPACE
