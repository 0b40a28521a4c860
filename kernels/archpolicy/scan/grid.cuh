// Any shape on any target, in one pass. Each block keeps a ring of tiles in shared memory. It posts a tile's total as
// soon as the tile has come, and scans the tile some rounds later, when the totals before it have long been posted.
// With one load in flight for each block, the queues to memory stay short, and so do the trips for those totals.
//
// Why it always makes progress: a block takes its tiles from a counter, so only a block that runs has any, whatever
// order the hardware starts them in and however few fit at once. Take the first tile whose total is not posted. Before
// its block posts it, that block waits only for the totals ahead of its own earlier tiles, and those are all posted.
#pragma once

#include <archpolicy/scan/look_back.cuh>
#include <archpolicy/scan/tile.cuh>

namespace archpolicy::kernels_detail {

// The family that scans long rows. `Result` matters only if `Out` declares no item type.
template <class In, class Out, class Op = plus, class Result = result_of<In, Out>>
struct scan_grid : scan_family<In, Out, Op, Result> {
  using scanner = typename scan_grid::scan_family::scanner;
  using partial = typename scanner::partial;

  struct policy {
    int threads;
    int vectors;            // Of shared memory for each thread and stage, at most.
    int stages;             // Tiles in the ring: one on its way in, one on its way out, and those that wait.
    int load;               // A `copy_method`.
    int store;              // Another.
    bool dependent_launch;  // Starts while its scratch is being cleared.
    static constexpr const char* fields = "threads vectors stages load store dependent_launch";
  };
  static constexpr const char* name = "scan_grid";

  // No path comes after this one, so a tuned ring too must fit any GPU that can load the plain target's code.
  __host__ __device__ static constexpr bool accepts(const policy& p, target t) {
    constexpr int static_bytes = 2048;
    const int best = static_cast<int>(best_copy_method(t));
    const int ring = tile_sizes<scanner>::shared_bytes(p.threads, packs_of(p), p.stages);
    return p.load <= best && p.store <= best &&
           ring + static_bytes <= target{t.sm}.portable_limits().smem_per_block_optin;
  }

  // Two blocks an SM, and a ring that fits any GPU that can load the target's code. Loads that block need more blocks
  // to overlap them.
  __host__ __device__ static constexpr policy select(target t) {
    const int kib = t.limits().smem_per_sm / 1024;
    const int method = static_cast<int>(best_copy_method(t));
    const int vectors = kib >= 100 && std::is_pointer_v<In> ? 5 : 3;
    const int threads = tile_sizes<scanner>::threads_for(kib >= 164 ? 256 : 128, vectors);
    return {threads, vectors, 4, method, method, t.has(feature::griddepcontrol)};
  }

  __host__ __device__ static constexpr int packs_of(policy p) {
    return tile_sizes<scanner>::packs_in(p.stages * p.vectors * vector_bytes, p.stages);
  }

  template <class Plan>
  static bool suits(const Plan&, const batch&) {
    return true;
  }

  template <class Arch>
  __device__ static void run(Arch, const scanner& job, batch shape, unsigned row_tiles, unsigned* taken,
                             mailbox<partial>* totals) {
    constexpr int stages = Arch::policy.stages;
    constexpr int lag = stages - 2;
    static_assert(lag >= 1, "archpolicy: scan_grid needs 'stages' to be at least 3");
    using ring_scan = tile_scan<Arch, scanner, stages, packs_of(Arch::policy)>;
    using prefixes = look_back<Arch, scanner>;
    __shared__ typename ring_scan::storage tile_storage;
    __shared__ typename prefixes::storage look_back_storage;
    __shared__ slot ring[stages];
    ring_scan tiles(tile_storage, job);
    prefixes earlier(look_back_storage, job);

    // Thread 0 asks for a ticket a round before it needs it. An atomicAdd would be awaited at once.
    const unsigned count = static_cast<unsigned>(shape.rows) * row_tiles;
    unsigned ticket = threadIdx.x == 0 ? atomicInc(taken, count + gridDim.x) : 0;
    const auto fill = [&](int stage) {
      if (threadIdx.x != 0) return;
      ring[stage].ticket = ticket;
      if (ticket >= count) return;
      const unsigned row = ticket / row_tiles;
      ring[stage].index = ticket - row * row_tiles;
      ring[stage].at = tiles.locate(shape, row, ticket - row * row_tiles);
      ticket = atomicInc(taken, count + gridDim.x);
    };
    const auto start_load = [&](int stage) {
      if (ring[stage].ticket < count) tiles.start_load(ring[stage].at, stage);
    };
    const auto after = [](int stage) { return stage + 1 == stages ? 0 : stage + 1; };

    fill(0);
    __syncthreads();
    start_load(0);
    partial exclusive[lag + 1] = {};
#pragma unroll 1
    for (int round = 0, stage = 0;; ++round, stage = after(stage)) {
      const int next = after(stage);
      const slot fresh = ring[stage];
      const slot ripe = ring[round >= lag ? after(next) : 0];
      if (ripe.ticket >= count) return;
      if (round >= lag) earlier.start(totals + (ripe.ticket - ripe.index), ripe.index);
      fill(next);

#pragma unroll
      for (int i = lag; i > 0; --i) exclusive[i] = exclusive[i - 1];
      if (fresh.ticket < count) {
        tiles.wait_for_load();
        if (ring_scan::loads_ahead) start_load(next);
        const scanned<partial> threads = tiles.add_up(fresh.at, stage);
        if (threadIdx.x == 0) totals[fresh.ticket].post(threads.total);
        exclusive[0] = threads.exclusive;
        if (!ring_scan::loads_ahead) start_load(next);
      } else {
        __syncthreads();
      }
      if (round >= lag) tiles.finish(ripe.at, earlier.finish(), exclusive[lag], after(next));
    }
  }

 private:
  struct slot {
    tile at;
    unsigned ticket;  // Counts the tiles of all rows. Past the last, the slot is empty.
    unsigned index;   // In its row.
  };
};

template <class... Types, class Plan, class Scanner>
static status launch_path(scan_grid<Types...> path, const Plan& plan, scratch& memory, const Scanner& job,
                          const batch& shape, cudaStream_t stream) {
  using sizes = tile_sizes<Scanner>;
  using box = mailbox<typename Scanner::partial>;
  const auto p = plan.policy();
  const int packs = path.packs_of(p);
  const std::int64_t most_tiles = shape.rows * ceil_div<std::int64_t>(Scanner::most_packs(shape), p.threads * packs);
  if (most_tiles > 0x7fffffff) return bad_argument("scan: the input needs over 2^31 - 1 tiles");
  const int shared = sizes::shared_bytes(p.threads, packs, p.stages);
  if (shared > plan.max_shared_bytes())
    return status::decline("path scan_grid needs %d bytes of shared memory", shared);

  // The counter has a cache line to itself.
  constexpr int counter_bytes = 128;
  if (status got = acquire_cleared(memory, counter_bytes + most_tiles * sizeof(box), plan, stream);
      !got.ok() || memory.is_query()) {
    return got;
  }
  const std::int64_t row_tiles = ceil_div<std::int64_t>(job.packs(shape), p.threads * packs);
  // A block too many finds no ticket left, and ends.
  const int resident = plan.device().sm_count * clamp(plan.device().smem_per_sm / shared, 1, plan.blocks_per_sm());
  return plan.launch(grid(filled(shape.rows * row_tiles, resident)).with_shared_bytes(shared), stream, job, shape,
                     static_cast<unsigned>(row_tiles), reinterpret_cast<unsigned*>(memory.data()),
                     reinterpret_cast<box*>(memory.data() + counter_bytes));
}

}  // namespace archpolicy::kernels_detail
