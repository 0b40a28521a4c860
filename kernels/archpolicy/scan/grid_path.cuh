// Any shape on any target, in one pass through a ring of tiles in shared memory.
#pragma once

#include <archpolicy/common/host/ring_schedule.cuh>
#include <archpolicy/scan/staged_tile.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::scan {

// `Result` matters only if `Out` declares no item type.
template <class In, class Out, class Op = plus, class Result = result_of<In, Out>>
struct scan_grid : scan_family<In, Out, Op, Result> {
  using scanner = typename scan_grid::scan_family::scanner;
  using partial = typename scanner::partial;
  using sizes = tile_sizes<scanner>;

  struct policy {
    int threads;
    int vectors;            // The most shared memory that a thread has in each stage, in vectors.
    int stages;             // The tiles in the ring: one on its way in, one on its way out, and those that wait.
    int load;               // The `copy_method` of the loads.
    int store;              // The `copy_method` of the stores.
    bool dependent_launch;  // The kernel starts while its scratch is being cleared.
    // An iterator's arithmetic could otherwise take so many registers that one block had the SM to itself.
    static constexpr int min_blocks = !std::is_pointer_v<In> && scanner::widest <= 8 ? 2 : 0;
    ARCHPOLICY_FIELDS(threads, vectors, stages, load, store, dependent_launch);
  };
  static constexpr const char* name = "scan_grid";
  static constexpr int shared_alignment = sizes::shared_alignment;
  static constexpr int static_bytes = 2048;  // The most shared memory that a block has beside its ring.

  // No path comes after this one, so a tuned ring too must fit any GPU that can load the plain target's code.
  __host__ __device__ static constexpr bool accepts(const policy& p, target t) {
    const int best = static_cast<int>(best_copy_method(t));
    return p.load <= best && p.store <= best && ring_bytes(p) + static_bytes <= portable_room(t);
  }

  __host__ __device__ static constexpr policy select(target t) {
    // An iterator's next tile waits in registers. For large items, a tile's size matters more than the wait.
    constexpr bool is_large = scanner::widest > vector_bytes;
    const int stages = std::is_pointer_v<In> && !is_large && !has_small_ring(t) ? 4 : 3;
    const int room = ring_room(t);
    const auto fitting = [=](int threads, int beside = 0) {
      return ((room - beside) / stages - sizes::slack) / (threads * vector_bytes);
    };

    // These sizes are fitted. The block shrinks first, and then a thread's part of the tile. But each thread's total
    // costs a block scan, so wide items get fewer threads that have more each.
    int threads = fitting(256) >= 5 ? 256 : scanner::widest > 4 && fitting(192, static_bytes) >= 5 ? 192 : 128;
    int vectors = fitting(threads) >= 5 ? 5 : 3;
    if (is_large) {
      threads = 2 * warp_size;
      vectors = fitting(threads, static_bytes);
    } else if (!std::is_pointer_v<In> && fitting(384, static_bytes) >= 5) {
      threads = scanner::widest <= 4 ? 384 : 256;
      vectors = fitting(threads, static_bytes);
    }
    // Where the types are so large that one pack is more than `vectors`, fewer threads share the same bytes.
    const int tile_bytes = threads * vectors * vector_bytes;
    while (threads > warp_size && threads * sizes::pack_bytes(1) > tile_bytes)
      threads = round_up(threads / 2, warp_size);
    const int method = static_cast<int>(best_copy_method(t));
    return {threads, vectors, stages, method, method, t.has(feature::griddepcontrol)};
  }

  // The largest odd number of packs that fit a thread's `vectors`, and at least one.
  __host__ __device__ static constexpr int packs_of(policy p) {
    const int fitting = p.stages * p.vectors * vector_bytes / sizes::pack_bytes(p.stages);
    return (max_of(fitting, 1) - 1) | 1;
  }

  __host__ __device__ static constexpr int ring_bytes(policy p) {
    return p.threads * packs_of(p) * sizes::pack_bytes(p.stages) + p.stages * sizes::slack;
  }

  template <class Arch>
  __device__ static void run(Arch arch, const scanner& job, batch shape, unsigned row_tiles,
                             ring_scratch<partial> memory) {
    constexpr policy p = Arch::policy;
    using ring_tiles = staged_tiles<Arch, scanner, packs_of(p)>;
    __shared__ typename ring_tiles::storage storage;
    ring_tiles tiles(storage, job, shape);
    detail::run_tile_ring<p.threads, p.stages>(arch, tiles, job.append, job.init, static_cast<unsigned>(shape.rows),
                                               row_tiles, memory);
  }

  using schedule = ring_schedule<partial>;

  static std::int64_t tiles_in(const policy& p, const batch& shape) {
    return shape.rows * ceil_div<std::int64_t>(scanner::max_packs(shape), p.threads * packs_of(p));
  }

  static schedule schedule_for(const resources<policy>& at, const batch& shape) {
    return schedule::of(at, tiles_in(at.policy, shape), ring_bytes(at.policy));
  }

  template <class Context>
  static void load_helpers() {
    detail::load_clearing<Context>();
  }

  template <class Plan, class Context>
  static status launch(const Plan& plan, const schedule& s, const batch& shape, const scanner& job,
                       const Context& ctx) {
    const auto row_tiles = ceil_div<std::int64_t>(job.packs(shape), plan.policy().threads * packs_of(plan.policy()));
    return s.launch(plan, shape.rows * row_tiles, ctx, job, shape, static_cast<unsigned>(row_tiles));
  }
};

}  // namespace detail::scan
ARCHPOLICY_DETAIL_END_NAMESPACE
