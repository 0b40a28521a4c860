// A block for each tile, and no block waits for another. Rows of one tile take one launch. A few rows that stay in L2
// take two: the first leaves each tile's total in scratch, and the second, which can load its tiles meanwhile, scans.
// That is sooner done than clearing scratch, taking tickets and polling.
#pragma once

#include <archpolicy/scan/tile.cuh>

namespace archpolicy {

namespace paths {

/// The family that scans rows of one tile, and inputs of middle size.
template <class In, class Out, class Op = plus, class Result = kernels_detail::result_of<In, Out>>
struct scan_tiles : kernels_detail::scan_family<In, Out, Op, Result> {
  using scanner = typename scan_tiles::scan_family::scanner;
  using partial = typename scanner::partial;
  using sizes = kernels_detail::tile_sizes<scanner>;

  struct policy {
    int threads;            ///< And the most tiles of a row.
    int vectors;            ///< Of shared memory for each thread, at most.
    int load;               ///< A `copy_method`.
    int store;              ///< Another.
    bool dependent_launch;  ///< The second launch overlaps the first.
    static constexpr bool waits_in_run = true;
    static constexpr const char* fields = "threads vectors load store dependent_launch";
  };
  static constexpr const char* name = "scan_tiles";

  __host__ __device__ static constexpr policy select(target t) {
    const int method = static_cast<int>(best_copy_method(t));
    const int vectors = t.limits().smem_per_sm >= 164 * 1024 ? 11 : 7;
    return {sizes::threads_for(256, vectors), vectors, method, method, t.has(feature::griddepcontrol)};
  }

  // Two launches pay only if they overlap. An iterator may be costly to read twice.
  template <class Plan>
  static bool suits(const Plan& plan, const batch& shape) {
    const std::int64_t bytes = shape.rows * shape.length * std::int64_t{sizeof(typename scanner::item)};
    return fits_one_tile(plan, shape) ||
           (std::is_pointer_v<In> && plan.policy().dependent_launch && bytes <= plan.device().l2_bytes / 6);
  }

  template <class Plan>
  static bool fits_one_tile(const Plan& plan, const batch& shape) {
    return scanner::most_packs(shape) <= plan.policy().threads * sizes::most_packs(plan);
  }

  template <class Arch>
  __device__ static void run(Arch arch, const scanner& job, batch shape, int packs, partial* totals, bool only_totals) {
    using tile_scan = kernels_detail::tile_scan<Arch, scanner>;
    __shared__ typename tile_scan::storage storage;
    __shared__ block_storage<partial, Arch::policy.threads> prefix_storage;
    tile_scan tiles(storage, job, packs);
    const kernels_detail::tile own = tiles.locate(shape, blockIdx.x, blockIdx.y);
    partial* row_totals = totals + blockIdx.x * gridDim.y;

    // The second launch may read the input early, since the first releases it only after what wrote that has ended.
    if (only_totals || gridDim.y == 1) wait_for_previous_kernel(arch);
    if (only_totals) release_next_kernel(arch);
    tiles.start_load(own);
    tiles.wait_for_load();
    const scanned<partial> threads = tiles.add_up(own);
    if (only_totals) {
      if (threadIdx.x == 0) row_totals[blockIdx.y] = threads.total;
      return;
    }

    // Every block waits before it writes: in place, the first launch may still be reading.
    wait_for_previous_kernel(arch);
    kernels_detail::running<partial> prefix = job.init;
    if (blockIdx.y > 0) {
      const partial earlier = threadIdx.x < blockIdx.y ? row_totals[threadIdx.x] : partial{};
      job.append(prefix, block_scan(arch, prefix_storage, earlier, job.combine, static_cast<int>(blockIdx.y)).total);
    }
    tiles.finish(own, prefix, threads.exclusive);
  }
};

}  // namespace paths

namespace kernels_detail {

template <class... Types, class Plan, class Scanner>
static status launch_path(paths::scan_tiles<Types...> path, const Plan& plan, scratch& memory, const Scanner& job,
                          const batch& shape, cudaStream_t stream) {
  using sizes = tile_sizes<Scanner>;
  using partial = typename Scanner::partial;
  const int threads = plan.policy().threads;
  const std::int64_t most = Scanner::most_packs(shape);
  const std::int64_t spread =
      clamp<std::int64_t>(2 * plan.device().sm_count / (shape.rows > 0 ? shape.rows : 1), 1, threads);
  const bool is_one = path.fits_one_tile(plan, shape);
  const int packs = is_one ? sizes::packs_for(plan, job.packs(shape), 1) : sizes::packs_for(plan, most, spread);
  const std::int64_t most_tiles = is_one ? 1 : ceil_div<std::int64_t>(most, threads * packs);
  const int shared = sizes::shared_bytes(threads, packs);
  if (most_tiles > threads || shared > plan.max_shared_bytes()) return status::decline("a row has too many tiles");
  if (status got = memory.acquire(most_tiles > 1 ? shape.rows * most_tiles * sizeof(partial) : 0);
      !got.ok() || memory.is_query()) {
    return got;
  }

  grid all = grid(shape.rows).with_shared_bytes(shared);
  all.y = ceil_div<std::int64_t>(job.packs(shape), threads * packs);
  auto* totals = reinterpret_cast<partial*>(memory.data());
  if (all.y > 1) {
    if (status first = plan.launch(all, stream, job, shape, packs, totals, true); !first.ok()) return first;
  }
  return plan.launch(all, stream, job, shape, packs, totals, false);
}

}  // namespace kernels_detail
}  // namespace archpolicy
