// Any shape on any target, in one pass through a ring of tiles in shared memory.
#pragma once

#include <archpolicy/common/device/tile_ring.cuh>
#include <archpolicy/common/host/clear.cuh>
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
    return p.load <= best && p.store <= best &&
           ring_bytes(p) + static_bytes <= target{t.sm}.portable_limits().smem_per_block_optin;
  }

  // The ring is the largest that fits twice in an SM, so that one block computes while the other waits, and that fits
  // any GPU that can load the target's code.
  __host__ __device__ static constexpr policy select(target t) {
    // An iterator's next tile waits in registers. For large items, a tile's size matters more than the wait.
    constexpr bool is_large = scanner::widest > vector_bytes;
    constexpr int stages = std::is_pointer_v<In> && !is_large ? 4 : 3;
    const limits sm = t.limits();
    const int room =
        min_of(sm.smem_per_sm / 2 - sm.reserved_smem_per_block, target{t.sm}.portable_limits().smem_per_block_optin);
    const auto fitting = [room](int threads, int beside = 0) {
      return ((room - beside) / stages - sizes::slack) / (threads * vector_bytes);
    };

    // These sizes are fitted. The block shrinks first, and then a thread's part of the tile. But each thread's total
    // costs a block scan, so wide items get fewer threads that have more each.
    int threads = fitting(256) >= 5 ? 256 : 128;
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
    while (threads > warp_size && threads * sizes::pack_bytes(1) > tile_bytes) threads /= 2;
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

  struct schedule : basic_schedule {
    int shared_bytes;
    int resident_blocks;
    scratch_array<unsigned> tickets_taken;
    scratch_array<tile_status<partial>> statuses;
  };

  static std::int64_t tiles_in(const policy& p, const batch& shape) {
    return shape.rows * ceil_div<std::int64_t>(scanner::max_packs(shape), p.threads * packs_of(p));
  }

  static schedule lay_out(std::int64_t tiles) {
    schedule s{};
    s.tickets_taken = s.scratch.template add<unsigned>(1);
    s.statuses = s.scratch.template add<tile_status<partial>>(tiles);
    return s;
  }

  static schedule schedule_for(const resources<policy>& at, const batch& shape) {
    const policy& p = at.policy;
    const std::int64_t tiles = tiles_in(p, shape);
    if (tiles > 0x7fffffff) return refuse<schedule>("the input needs over 2^31 - 1 tiles");
    schedule s = lay_out(tiles);
    s.shared_bytes = ring_bytes(p);
    if (s.shared_bytes > at.max_shared_bytes) return refuse<schedule>("the ring of tiles does not fit shared memory");
    s.resident_blocks = at.sm_count * clamp(at.smem_per_sm / s.shared_bytes, 1, at.blocks_per_sm);
    return s;
  }

  template <class Context>
  static void load_helpers() {
    detail::load_clearing<Context>();
  }

  template <class Plan, class Context>
  static status launch(const Plan& plan, const schedule& s, const batch& shape, const scanner& job,
                       const Context& ctx) {
    const policy& p = plan.policy();
    unsigned char* const memory = ctx.memory.data();
    const bool overlaps = p.dependent_launch && plan.target().has(feature::griddepcontrol);
    if (status cleared = detail::clear_quickly(memory, s.scratch.bytes(), overlaps, ctx); !cleared.ok()) return cleared;
    const auto row_tiles = ceil_div<std::int64_t>(job.packs(shape), p.threads * packs_of(p));
    // A block too many finds no ticket left, and ends.
    return plan.launch(grid(clamp_count(shape.rows * row_tiles, s.resident_blocks)).with_shared_bytes(s.shared_bytes),
                       ctx.stream, job, shape, static_cast<unsigned>(row_tiles),
                       {s.tickets_taken.in(memory), s.statuses.in(memory)});
  }
};

}  // namespace detail::scan
ARCHPOLICY_DETAIL_END_NAMESPACE
