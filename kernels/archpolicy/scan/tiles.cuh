// A block for each tile, and no block waits for another. Rows of one tile take one launch. A few rows that stay in L2
// take two: the first leaves each tile's total in scratch, and the second, which can load its tiles meanwhile, scans.
// That is sooner done than clearing scratch, taking tickets and polling.
#pragma once

#include <archpolicy/scan/held_tile.cuh>

namespace archpolicy::kernels_detail {

// The family that scans rows of one tile, and inputs of middle size.
template <class In, class Out, class Op = plus, class Result = result_of<In, Out>>
struct scan_tiles : scan_family<In, Out, Op, Result> {
  using scanner = typename scan_tiles::scan_family::scanner;
  using partial = typename scanner::partial;
  // The totals of earlier tiles that each thread joins.
  static constexpr int fan_in = sizeof(partial) <= 8 ? 4 : 1;

  struct policy {
    int threads;
    int vectors;  // That each thread holds, at most.
    int min_blocks;
    bool dependent_launch;  // The second launch overlaps the first.
    static constexpr bool waits_in_run = true;
    static constexpr const char* fields = "threads vectors min_blocks dependent_launch";
  };
  static constexpr const char* name = "scan_tiles";

  __host__ __device__ static constexpr policy select(target t) {
    // A user's operator gets the registers that it asks for. Five vectors of bf16 would spill.
    return {256, std::is_same_v<Result, __nv_bfloat16> ? 4 : 5, scanner::is_sum && std::is_pointer_v<In> ? 4 : 0,
            t.has(feature::griddepcontrol)};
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
    const policy p = plan.policy();
    return scanner::most_packs(shape) <= p.threads * held_packs<scanner>(p.vectors);
  }

  template <class Arch>
  __device__ static void run(Arch arch, const scanner& job, batch shape, int packs, partial* totals, bool only_totals) {
    using own_tile = held_tile<Arch, scanner>;
    __shared__ typename own_tile::storage storage;
    __shared__ typename own_tile::storage prefix_storage;
    partial* row_totals = totals + blockIdx.x * gridDim.y;
    const int index = static_cast<int>(blockIdx.y);

    // The second launch may read the input early: the first is an ordinary one, so all before it has ended.
    if (gridDim.y == 1) wait_for_previous_kernel(arch);
    if (only_totals) release_next_kernel(arch);
    own_tile tile(job, shape, blockIdx.x, index, packs);
    const partial total = tile.add_up(storage);
    if (only_totals) {
      if (threadIdx.x == 0) row_totals[index] = total;
      return;
    }

    // Every block waits before it writes: in place, the first launch may still be reading.
    wait_for_previous_kernel(arch);
    running<partial> prefix = job.init;
    if (index > 0 && tile.has_items()) {
      // Where one warp can join them, each does so for itself, which saves a barrier.
      const int count = ceil_div(index, fan_in);
      const int first = static_cast<int>(count <= warp_size ? threadIdx.x % warp_size : threadIdx.x) * fan_in;
      const partial own = tree_of<fan_in>(row_totals + first, index - first, job.combine);
      job.append(prefix, count <= warp_size ? shuffle(warp_reduce(arch, own, job.combine, count), 0)
                                            : block_scan(arch, prefix_storage, own, job.combine, count).total);
    }
    tile.finish(prefix);
  }
};

template <class... Types, class Plan, class Scanner>
static status launch_path(scan_tiles<Types...> path, const Plan& plan, scratch& memory, const Scanner& job,
                          const batch& shape, cudaStream_t stream) {
  using partial = typename Scanner::partial;
  const std::int64_t threads = plan.policy().threads;
  const std::int64_t most = Scanner::most_packs(shape);
  const std::int64_t spread = path.fits_one_tile(plan, shape)
                                  ? 1
                                  : ceil_div<std::int64_t>(plan.device().sm_count, shape.rows > 0 ? shape.rows : 1);
  const int packs = clamp(filled(ceil_div(most, spread * threads), 64), 1, held_packs<Scanner>(plan.policy().vectors));
  const std::int64_t most_tiles = ceil_div(most, threads * packs);
  if (most_tiles > threads * path.fan_in) return status::decline("a row has too many tiles");
  if (status got = memory.acquire(most_tiles > 1 ? shape.rows * most_tiles * sizeof(partial) : 0);
      !got.ok() || memory.is_query() || shape.length == 0) {
    return got;
  }

  grid all(shape.rows);
  all.y = ceil_div(job.packs(shape), threads * packs);
  auto* totals = reinterpret_cast<partial*>(memory.data());
  if (all.y > 1) {
    const status first = plan.launch(all.without_overlap(), stream, job, shape, packs, totals, true);
    if (!first.ok()) return first;
  }
  return plan.launch(all, stream, job, shape, packs, totals, false);
}

}  // namespace archpolicy::kernels_detail
