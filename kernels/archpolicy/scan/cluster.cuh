// A few rows of middle length: a cluster for each, and a tile for each of its blocks. One launch and no scratch.
#pragma once

#include <archpolicy/reduce/cluster_totals.cuh>
#include <archpolicy/scan/tile.cuh>

namespace archpolicy {

namespace paths {

/// The family that scans a row in one thread block cluster.
template <class In, class Out, class Op = plus, class Result = kernels_detail::result_of<In, Out>>
struct scan_cluster : kernels_detail::scan_family<In, Out, Op, Result> {
  using scanner = typename scan_cluster::scan_family::scanner;
  using partial = typename scanner::partial;
  using tile = kernels_detail::tile<scanner>;

  struct policy {
    int threads;
    int vectors;  ///< Of shared memory for each thread, at most. A row that needs more is left to the whole grid.
    int load;     ///< A `copy_method`.
    int store;    ///< Another.
    static constexpr const char* fields = "threads vectors load store";
  };
  static constexpr const char* name = "scan_cluster";

  __host__ __device__ static constexpr bool supports(target t) { return t.has(feature::cluster_mapa); }
  __host__ __device__ static constexpr policy select(target t) {
    const int method = static_cast<int>(best_copy_method(t));
    return {512, 9, method, method};
  }

  template <class Plan>
  static bool suits(const Plan& plan, const batch& shape) {
    return shape.length > 2 * plan.policy().threads * scanner::pack_size && 2 * shape.rows <= plan.device().sm_count;
  }

  template <class Arch>
  __device__ static void run(Arch arch, scanner job, batch shape, int packs, int blocks) {
    __shared__ kernels_detail::cluster_totals<partial> totals;
    totals.open(arch);
    const int rank = static_cast<int>(blockIdx.x) & (blocks - 1);
    const tile own(job, shape, blockIdx.x >> (__ffs(blocks) - 1), rank,
                   Arch::policy.threads * packs * scanner::pack_size);
    own.scan(arch, job, packs, [&](const partial& total) {
      constexpr int width = kernels_detail::largest_cluster;
      const int earlier = own.count > 0 ? rank : 0;
      const partial before = warp_reduce(arch, totals.exchange(arch, total, rank, blocks), job.combine, earlier, width);
      kernels_detail::running<partial> prefix = job.init;
      if (earlier > 0) job.append(prefix, shuffle(before, 0));
      return prefix;
    });
  }
};

}  // namespace paths

namespace kernels_detail {

template <class... Types, class Plan, class Scanner>
static status launch_path(paths::scan_cluster<Types...>, const Plan& plan, scratch& memory, const Scanner& job,
                          const batch& shape, cudaStream_t stream) {
  const int threads = plan.policy().threads;
  const std::int64_t most = Scanner::most_packs(shape);
  const int blocks = cluster_size_for(plan, ceil_div<std::int64_t>(most, threads), shape.rows);
  const int shared = tile<Scanner>::shared_bytes(threads, tile<Scanner>::most_packs(plan));
  if (most > std::int64_t{blocks} * threads * tile<Scanner>::most_packs(plan) || shared > plan.max_shared_bytes()) {
    return status::decline("a row does not fit a cluster's shared memory");
  }
  if (memory.is_query()) return {};
  const int packs = tile<Scanner>::packs_for(plan, job.packs(shape), blocks);
  const grid clusters = grid(shape.rows * blocks).with_cluster_size(blocks);
  return plan.launch(clusters.with_shared_bytes(tile<Scanner>::shared_bytes(threads, packs)), stream, job, shape, packs,
                     blocks);
}

}  // namespace kernels_detail
}  // namespace archpolicy
