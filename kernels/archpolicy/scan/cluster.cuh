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
  using sizes = kernels_detail::tile_sizes<scanner>;

  struct policy {
    int threads;
    int vectors;  ///< Of shared memory for each thread, at most. A row that needs more takes another path.
    int load;     ///< A `copy_method`.
    int store;    ///< Another.
    static constexpr const char* fields = "threads vectors load store";
  };
  static constexpr const char* name = "scan_cluster";

  __host__ __device__ static constexpr bool supports(target t) { return t.has(feature::cluster_mapa); }
  __host__ __device__ static constexpr policy select(target t) {
    const int method = static_cast<int>(best_copy_method(t));
    return {sizes::threads_for(256, 5), 5, method, method};
  }

  template <class Plan>
  static bool suits(const Plan& plan, const batch& shape) {
    return shape.length > 2 * plan.policy().threads * scanner::pack_size && 2 * shape.rows <= plan.device().sm_count;
  }

  template <class Arch>
  __device__ static void run(Arch arch, const scanner& job, batch shape, int packs) {
    using tile_scan = kernels_detail::tile_scan<Arch, scanner>;
    __shared__ typename tile_scan::storage storage;
    __shared__ kernels_detail::cluster_totals<partial> totals;
    tile_scan tiles(storage, job, packs);
    const int rank = static_cast<int>(blockIdx.x);
    const kernels_detail::tile own = tiles.locate(shape, blockIdx.y, rank);
    tiles.start_load(own);
    totals.open(arch);
    tiles.wait_for_load();
    const scanned<partial> threads = tiles.add_up(own);

    const partial each = totals.exchange(arch, threads.total, rank, static_cast<int>(gridDim.x));
    if (own.count == 0) return;
    const partial earlier = shuffle(warp_reduce(arch, each, job.combine, rank), 0);
    kernels_detail::running<partial> prefix = job.init;
    if (rank > 0) job.append(prefix, earlier);
    tiles.finish(own, prefix, threads.exclusive);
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
  const int shared = tile_sizes<Scanner>::shared_bytes(threads, tile_sizes<Scanner>::most_packs(plan));
  if (most > std::int64_t{blocks} * threads * tile_sizes<Scanner>::most_packs(plan) ||
      shared > plan.max_shared_bytes()) {
    return status::decline("a row does not fit a cluster's shared memory");
  }
  if (memory.is_query()) return {};
  const int packs = tile_sizes<Scanner>::packs_for(plan, job.packs(shape), blocks);
  grid clusters = grid(blocks).with_cluster_size(blocks);
  clusters.y = shape.rows;
  return plan.launch(clusters.with_shared_bytes(tile_sizes<Scanner>::shared_bytes(threads, packs)), stream, job, shape,
                     packs);
}

}  // namespace kernels_detail
}  // namespace archpolicy
