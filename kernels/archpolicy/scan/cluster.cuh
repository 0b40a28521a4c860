// A few rows of middle length: a cluster for each, and a tile for each of its blocks. One launch and no scratch.
#pragma once

#include <archpolicy/reduce/cluster_totals.cuh>
#include <archpolicy/scan/held_tile.cuh>

namespace archpolicy::kernels_detail {

// The family that scans a row in one thread block cluster.
template <class In, class Out, class Op = plus, class Result = result_of<In, Out>>
struct scan_cluster : scan_family<In, Out, Op, Result> {
  using scanner = typename scan_cluster::scan_family::scanner;
  using partial = typename scanner::partial;

  struct policy {
    int threads;
    int vectors;  // That each thread holds, at most. A row that needs more takes another path.
    static constexpr const char* fields = "threads vectors";
  };
  static constexpr const char* name = "scan_cluster";

  __host__ __device__ static constexpr bool supports(target t) { return t.has(feature::cluster_mapa); }
  __host__ __device__ static constexpr policy select(target) { return {256, 5}; }

  template <class Plan>
  static bool suits(const Plan& plan, const batch& shape) {
    const policy p = plan.policy();
    return scanner::most_packs(shape) > p.threads * held_packs<scanner>(p.vectors) &&
           2 * shape.rows <= plan.device().sm_count;
  }

  template <class Arch>
  __device__ static void run(Arch arch, const scanner& job, batch shape, int packs) {
    using own_tile = held_tile<Arch, scanner>;
    __shared__ typename own_tile::storage storage;
    __shared__ cluster_totals<partial> totals;
    const int rank = static_cast<int>(blockIdx.x);
    own_tile tile(job, shape, blockIdx.y, rank, packs);
    totals.open(arch);

    const partial each = totals.exchange(arch, tile.add_up(storage), rank, static_cast<int>(gridDim.x));
    if (!tile.has_items()) return;
    const partial earlier = shuffle(warp_reduce(arch, each, job.combine, rank, largest_cluster), 0);
    running<partial> prefix = job.init;
    if (rank > 0) job.append(prefix, earlier);
    tile.finish(prefix);
  }
};

template <class... Types, class Plan, class Scanner>
static status launch_path(scan_cluster<Types...>, const Plan& plan, scratch& memory, const Scanner& job,
                          const batch& shape, cudaStream_t stream) {
  const std::int64_t threads = plan.policy().threads;
  const std::int64_t most = Scanner::most_packs(shape);
  const int blocks = cluster_size_for(plan, ceil_div(most, threads), shape.rows);
  if (most > blocks * threads * held_packs<Scanner>(plan.policy().vectors)) {
    return status::decline("a row does not fit a cluster's registers");
  }
  if (memory.is_query() || shape.length == 0) return {};
  grid clusters = grid(blocks).with_cluster_size(blocks);
  clusters.y = shape.rows;
  return plan.launch(clusters, stream, job, shape, static_cast<int>(ceil_div(job.packs(shape), blocks * threads)));
}

}  // namespace archpolicy::kernels_detail
