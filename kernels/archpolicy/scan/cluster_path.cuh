// A few rows of middle length: a cluster for each, and a tile for each of its blocks. It takes one launch and no
// scratch.
#pragma once

#include <archpolicy/common/device/cluster_totals.cuh>
#include <archpolicy/scan/register_tile.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::scan {

template <class In, class Out, class Op = plus, class Result = result_of<In, Out>>
struct scan_cluster : scan_family<In, Out, Op, Result> {
  using scanner = typename scan_cluster::scan_family::scanner;
  using partial = typename scanner::partial;

  struct policy {
    int threads;
    int vectors;  // The most that each thread holds. The path refuses a row that needs more.
    ARCHPOLICY_FIELDS(threads, vectors);
  };
  static constexpr const char* name = "scan_cluster";
  static constexpr bool uses_clusters = true;
  static constexpr bool refuses_by_cluster_size = true;

  __host__ __device__ static constexpr bool supports(target t) { return t.has(feature::cluster_mapa); }
  __host__ __device__ static constexpr policy select(target t) { return {threads_to_fill(t, 8), register_vectors}; }

  template <class Arch>
  __device__ static void run(Arch arch, const scanner& job, batch shape, int packs) {
    using own_tile = register_tile<Arch, scanner>;
    __shared__ typename own_tile::storage storage;
    __shared__ cluster_totals<partial> totals;
    const int rank = static_cast<int>(blockIdx.x);
    own_tile tile(job, shape, blockIdx.y, rank, packs);
    totals.open(arch);

    const partial each = totals.exchange(arch, tile.reduce_tile(storage), rank, static_cast<int>(gridDim.x));
    if (!tile.has_items()) return;
    const partial earlier = archpolicy::shuffle(warp_reduce(arch, each, job.append.combine, rank, max_cluster_size), 0);
    running<partial> prefix = job.init;
    if (rank > 0) job.append(prefix, earlier);
    tile.finish(prefix);
  }

  struct schedule : basic_schedule {
    int blocks;  // The size of a cluster.
  };

  static schedule schedule_for(const resources<policy>& at, const batch& shape) {
    if (shape.rows > 0xffff) return refuse<schedule>("the rows exceed a grid's height");
    const std::int64_t threads = at.policy.threads;
    const std::int64_t most = scanner::most_packs(shape);
    const int blocks = cluster_size_for(at, ceil_div(most, threads), shape.rows);
    if (most > blocks * threads * register_packs<scanner>(at.policy.vectors)) {
      return refuse<schedule>("a row does not fit a cluster's registers");
    }
    return {{}, blocks};
  }

  template <class Plan, class Call>
  static status launch(const Plan& plan, const schedule& s, const batch& shape, const scanner& job, const Call& how) {
    grid clusters = grid(s.blocks).with_cluster_size(s.blocks);
    clusters.y = shape.length > 0 ? shape.rows : 0;
    const auto packs = ceil_div<std::int64_t>(job.packs(shape), s.blocks * plan.policy().threads);
    return plan.launch(clusters, how.stream, job, shape, static_cast<int>(packs));
  }
};

}  // namespace detail::scan
ARCHPOLICY_DETAIL_END_NAMESPACE
