// Any shape on any target: a block for each tile, in one pass.
//
// Why it always makes progress: a block takes its tile from a counter once it runs, so every tile before its own
// belongs to a block that has started, whatever order the hardware starts them in and however few fit at once. A block
// waits only for tiles before its own. So the first unfinished tile waits for no unfinished one, and finishes.
#pragma once

#include <archpolicy/scan/prefix_tree.cuh>
#include <archpolicy/scan/tile.cuh>

namespace archpolicy {

namespace kernels_detail {

struct tiling {
  int packs;       // Of a thread.
  unsigned tiles;  // Of a row.
  unsigned nodes;  // Of a row's prefix tree.
  unsigned ahead;  // Tiles between the one that a block prefetches and its own.
};

}  // namespace kernels_detail

namespace paths {

/// The family that scans long rows. `Result` matters only if `Out` declares no item type.
template <class In, class Out, class Op = plus, class Result = kernels_detail::result_of<In, Out>>
struct scan_grid : kernels_detail::scan_family<In, Out, Op, Result> {
  using scanner = typename scan_grid::scan_family::scanner;
  using partial = typename scanner::partial;

  struct policy {
    int threads;
    int vectors;            ///< Of shared memory for each thread, at most.
    int load;               ///< A `copy_method`.
    int store;              ///< Another.
    int prefetch;           ///< How far ahead, in 64ths of the device's L2. Negative for none.
    bool dependent_launch;  ///< Starts while its scratch is being cleared.
    static constexpr bool waits_in_run = true;
    static constexpr const char* fields = "threads vectors load store prefetch dependent_launch";
  };
  static constexpr const char* name = "scan_grid";

  __host__ __device__ static constexpr policy select(target t) {
    const int method = static_cast<int>(best_copy_method(t));
    return {256, t.limits().smem_per_sm >= 160 * 1024 ? 9 : 5, method, method, 0, t.has(feature::griddepcontrol)};
  }

  template <class Plan>
  static bool suits(const Plan&, const batch&) {
    return true;
  }

  template <class Arch>
  __device__ static void run(Arch arch, scanner job, batch shape, kernels_detail::tiling layout, unsigned* started,
                             kernels_detail::mailbox<partial>* nodes) {
    using tile = kernels_detail::tile<scanner>;
    constexpr policy p = Arch::policy;
    const int size = p.threads * layout.packs * scanner::pack_size;

    unsigned ticket = blockIdx.x;
    if constexpr (std::is_pointer_v<In> && p.prefetch >= 0) {
      // Tickets go roughly in the order of the blocks, so this one need not wait for its own to be of use.
      const unsigned soon = ticket + layout.ahead;
      if (layout.tiles > 1 && soon < gridDim.x) {
        const tile wanted(job, shape, soon / layout.tiles, soon % layout.tiles, size);
        block_prefetch<p.threads>(arch, job.in + wanted.first, wanted.count);
      }
    }
    wait_for_previous_kernel(arch);
    if (layout.tiles > 1) {
      __shared__ unsigned taken;
      if (threadIdx.x == 0) taken = atomicAdd(started, 1);
      __syncthreads();
      ticket = taken;
    }

    const unsigned row = ticket / layout.tiles;
    const unsigned index = ticket % layout.tiles;
    const kernels_detail::prefix_tree<partial> tree{nodes + std::int64_t{row} * layout.nodes, layout.tiles};
    tile(job, shape, row, index, size).scan(arch, job, layout.packs, [&](const partial& total) {
      return layout.tiles > 1 ? tree.exchange(arch, job, index, total) : job.init;
    });
  }
};

}  // namespace paths

namespace kernels_detail {

template <class... Types, class Plan, class Scanner>
static status launch_path(paths::scan_grid<Types...>, const Plan& plan, scratch& memory, const Scanner& job,
                          const batch& shape, cudaStream_t stream) {
  using tile = kernels_detail::tile<Scanner>;
  using partial = typename Scanner::partial;
  const auto p = plan.policy();
  const std::int64_t most = Scanner::most_packs(shape);
  const bool fits_one = most <= std::int64_t{p.threads} * tile::most_packs(plan);
  const std::int64_t spread = ceil_div<std::int64_t>(2 * plan.device().sm_count, shape.rows > 0 ? shape.rows : 1);
  const int packs = tile::packs_for(plan, most, fits_one ? 1 : spread);
  const std::int64_t most_tiles = ceil_div<std::int64_t>(most, p.threads * packs);
  if (shape.rows * most_tiles > 0x7fffffff) return bad_argument("scan: the input needs over 2^31 - 1 blocks");

  const int shared = tile::shared_bytes(p.threads, packs);
  const std::int64_t nodes = most_tiles > 1 ? prefix_tree<partial>::nodes_below(most_tiles) : 0;
  const std::int64_t bytes = nodes > 0 ? vector_bytes + shape.rows * nodes * sizeof(mailbox<partial>) : 0;
  if (status got = acquire_cleared(memory, bytes, plan, stream); !got.ok() || memory.is_query()) return got;

  const tiling layout{packs, static_cast<unsigned>(ceil_div<std::int64_t>(job.packs(shape), p.threads * packs)),
                      static_cast<unsigned>(nodes),
                      static_cast<unsigned>(p.prefetch > 0 ? plan.device().l2_bytes / 64 * p.prefetch / shared : 0)};
  return plan.launch(grid(shape.rows * layout.tiles).with_shared_bytes(shared), stream, job, shape, layout,
                     reinterpret_cast<unsigned*>(memory.data()),
                     reinterpret_cast<mailbox<partial>*>(memory.data() + (nodes > 0 ? vector_bytes : 0)));
}

}  // namespace kernels_detail
}  // namespace archpolicy
