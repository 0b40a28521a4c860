// A block for each tile, and no block waits for another. Rows of one tile take one launch. A few rows that stay in L2
// take two: the first leaves each tile's total in scratch, and the second, which can load its tiles meanwhile, scans.
// That is sooner done than clearing scratch, taking tickets and polling.
#pragma once

#include <archpolicy/scan/register_tile.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::scan {

template <class In, class Out, class Op = plus, class Result = result_of<In, Out>>
struct scan_tiles : scan_family<In, Out, Op, Result> {
  using scanner = typename scan_tiles::scan_family::scanner;
  using partial = typename scanner::partial;
  // The totals of earlier tiles that each thread joins.
  static constexpr int fan_in = sizeof(partial) <= 8 ? 4 : 1;

  struct policy {
    int threads;
    int vectors;  // The most that each thread holds.
    int min_blocks;
    bool dependent_launch;  // The second launch overlaps the first.
    static constexpr bool waits_in_run = true;
    ARCHPOLICY_FIELDS(threads, vectors, min_blocks, dependent_launch);
  };
  static constexpr const char* name = "scan_tiles";

  __host__ __device__ static constexpr policy select(target t) {
    const int threads = threads_to_fill(t, 8);
    // A sum has 64 registers a thread, in which five vectors of bf16 would spill. A user's operator gets all that it
    // wants.
    const int vectors = register_vectors - (std::is_same_v<Result, __nv_bfloat16> ? 1 : 0);
    const int blocks = scanner::is_sum && std::is_pointer_v<In> ? blocks_per_sm(t.limits(), threads, 0, 64) : 0;
    return {threads, vectors, blocks, t.has(feature::griddepcontrol)};
  }

  template <class Arch>
  __device__ static void run(Arch arch, const scanner& job, batch shape, int packs, partial* totals, bool only_totals) {
    using local_tile = register_tile<Arch, scanner>;
    __shared__ typename local_tile::storage storage;
    __shared__ typename local_tile::storage prefix_storage;
    partial* row_totals = totals + blockIdx.x * gridDim.y;
    const int index = static_cast<int>(blockIdx.y);

    // The second launch may read the input early: the first is an ordinary one, so all before it has ended.
    if (only_totals) archpolicy::release_next_kernel(arch);
    local_tile tile(job, shape, blockIdx.x, index, packs);
    const partial total = tile.reduce_tile(storage);
    if (only_totals) {
      if (threadIdx.x == 0) row_totals[index] = total;
      return;
    }

    // Every block waits before it writes: in place, the first launch may still be reading.
    archpolicy::wait_for_previous_kernel(arch);
    optional_total<partial> prefix = job.init;
    if (index > 0 && tile.has_items()) {
      // Where one warp can join them, each does so for itself, which saves a barrier.
      const int count = ceil_div(index, fan_in);
      const int first = static_cast<int>(count <= warp_size ? threadIdx.x % warp_size : threadIdx.x) * fan_in;
      const partial local = detail::tree_of<fan_in>(row_totals + first, index - first, job.append.combine);
      // `redux` runs on both branches. Alone under a uniform condition, it can get a wrong predicate from ptxas 13.0.
      partial joined = local;
      if (suits_redux<partial, Op> || count <= warp_size) {
        joined = archpolicy::shuffle(warp_reduce(arch, local, job.append.combine, count), 0);
      }
      if (count > warp_size)
        joined = archpolicy::block_scan(arch, prefix_storage, local, job.append.combine, count).total;
      job.append(prefix, joined);
    }
    tile.finish(prefix);
  }

  struct schedule : basic_schedule {
    int packs;  // Each thread holds this many.
    scratch_array<partial> totals;
  };

  static schedule schedule_for(const resources<policy>& at, const batch& shape) {
    const std::int64_t threads = at.policy.threads;
    const int max_packs = register_packs<scanner>(at.policy.vectors);
    const std::int64_t row_packs = scanner::max_packs(shape);
    // A row that needs two launches anyway is cut into tiles that are small enough to give each SM one.
    const std::int64_t wanted_tiles =
        row_packs <= threads * max_packs ? 1 : ceil_div<std::int64_t>(at.sm_count, max_of<std::int64_t>(shape.rows, 1));
    schedule s{};
    s.packs = max_of(clamp_count(ceil_div(row_packs, wanted_tiles * threads), max_packs), 1);
    const std::int64_t tiles = ceil_div(row_packs, threads * s.packs);
    if (tiles > threads * fan_in) return refuse<schedule>("a block cannot join the totals of so many tiles");
    s.totals = s.scratch.template add<partial>(tiles > 1 ? shape.rows * tiles : 0);
    return s;
  }

  template <class Plan, class Context>
  static status launch(const Plan& plan, const schedule& s, const batch& shape, const scanner& job,
                       const Context& ctx) {
    grid all(shape.rows);
    all.y = shape.length > 0 ? ceil_div<std::int64_t>(job.packs(shape), plan.policy().threads * s.packs) : 0;
    partial* const totals = s.totals.in(ctx.memory.data());
    if (all.y > 1) {
      const status first = plan.launch(all.without_overlap(), ctx.stream, job, shape, s.packs, totals, true);
      if (!first.ok()) return first;
    }
    return plan.launch(all.y > 1 ? all : all.without_overlap(), ctx.stream, job, shape, s.packs, totals, false);
  }
};

}  // namespace detail::scan
ARCHPOLICY_DETAIL_END_NAMESPACE
