// Any shape on any target: one or more blocks for each row, of which the last to start joins their totals. So it
// waits only for blocks that are running or done, and those wait for none.
#pragma once

#include <archpolicy/reduce/mailbox.cuh>
#include <archpolicy/reduce/reducer.cuh>

namespace archpolicy {

namespace paths {

/// The family that reduces long rows.
template <class In, class Out, class Op = plus, class Transform = kernels_detail::unchanged,
          class Result = kernels_detail::result_of<In, Out>>
struct reduce_grid : kernels_detail::reduce_family<In, Out, Op, Transform, Result> {
  using reducer = typename reduce_grid::reduce_family::reducer;
  using partial = typename reducer::partial;
  using mailbox = kernels_detail::mailbox<partial>;
  // The totals that each thread of the last block collects.
  static constexpr int fan_in = sizeof(partial) <= 8 ? 4 : sizeof(partial) <= 16 ? 2 : 1;

  struct policy {
    int threads;
    int vectors;  ///< In flight for each thread.
    int min_blocks;
    int waves;              ///< Of resident blocks, at most. Later waves go to whichever SMs are the faster.
    int max_steps;          ///< Of that many vectors, for a row that one block takes alone and without scratch.
    bool dependent_launch;  ///< Starts while its scratch is being cleared.
    static constexpr bool waits_in_run = true;
    static constexpr const char* fields = "threads vectors min_blocks waves max_steps dependent_launch";
  };
  static constexpr const char* name = "reduce_grid";

  __host__ __device__ static constexpr policy select(target t) {
    // A tree's shares are powers of two, which one wave would seldom match.
    const int waves = kernels_detail::is_tree<reducer> ? 4 : 1;
    return {512, 4, reduce_grid::resident_blocks(t, 512), waves, 2, t.has(feature::griddepcontrol)};
  }

  template <class Plan>
  static bool suits(const Plan&, const batch&) {
    return true;
  }

  template <class Arch>
  __device__ static void run(Arch arch, reducer job, batch shape, kernels_detail::division parts, int blocks,
                             mailbox* totals, unsigned* started) {
    constexpr policy p = Arch::policy;
    const int thread = static_cast<int>(threadIdx.x);
    const int row = static_cast<int>(blockIdx.x);
    const int part = static_cast<int>(blockIdx.y);
    // With one block a row nothing is cleared, and the kernel ahead may be the one that writes the input.
    if (blocks == 1 || thread < warp_size) wait_for_previous_kernel(arch);
    // Taken now and read last, so that its trip to memory overlaps those of the items. An atomicAdd would be
    // rewritten to serve a whole warp, and awaited at once.
    unsigned ticket = 0;
    if (blocks > 1 && thread == 0) ticket = atomicInc(started + row, blocks);
    auto total = reduce_grid::block_total(arch, job, shape, parts, row, part);

    if (blocks > 1) {
      __shared__ block_storage<partial, p.threads> storage;
      if (thread == 0) totals[row * blocks + part].post(total);
      if (!__syncthreads_or(ticket == blocks - 1u)) return;
      wait_for_previous_kernel(arch);
      kernels_detail::mailbox_reader<partial, fan_in> reader;
      reader.start(totals + row * blocks + thread * fan_in, blocks - thread * fan_in);
      total =
          block_reduce(arch, storage, reader.total(job.combine), job.combine, kernels_detail::ceil_div(blocks, fan_in));
    }
    if (thread == 0) job.finish(shape, row, total);
  }
};

}  // namespace paths

namespace kernels_detail {

template <class... Types, class Plan, class Reducer>
static status launch_path(paths::reduce_grid<Types...> path, const Plan& plan, scratch& memory, const Reducer& job,
                          const batch& shape, cudaStream_t stream) {
  const auto p = plan.policy();
  const int warps = p.threads / warp_size;
  const std::int64_t steps = ceil_div<std::int64_t>(shape.length, p.threads * Reducer::lane_items(p.vectors));

  const std::int64_t resident = plan.device().sm_count * plan.blocks_per_sm();
  // A block of a later wave must have enough steps to pay for its start and end.
  const std::int64_t waves = clamp<std::int64_t>(shape.rows * steps / (8 * resident), 1, p.waves);
  const std::int64_t room =
      clamp<std::int64_t>(waves * resident / (shape.rows > 0 ? shape.rows : 1), 1, p.threads * path.fan_in);
  const int most = steps <= p.max_steps ? 1 : filled(2 * steps, static_cast<int>(room));
  const division parts = Reducer::divide(shape.length, most * warps, p.vectors);
  const int blocks = clamp(ceil_div(parts.shares, warps), 1, most);

  using box = mailbox<typename Reducer::partial>;
  const std::int64_t box_bytes = blocks > 1 ? shape.rows * blocks * sizeof(box) : 0;
  const std::int64_t counter_bytes = blocks > 1 ? shape.rows * sizeof(unsigned) : 0;
  if (status got = acquire_cleared(memory, box_bytes + counter_bytes, plan, stream); !got.ok() || memory.is_query()) {
    return got;
  }
  grid all(shape.rows);
  all.y = blocks;
  return plan.launch(all, stream, job, shape, parts, blocks, reinterpret_cast<box*>(memory.data()),
                     reinterpret_cast<unsigned*>(memory.data() + box_bytes));
}

}  // namespace kernels_detail
}  // namespace archpolicy
