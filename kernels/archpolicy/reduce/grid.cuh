// Any shape on any target: one or more blocks for each row, of which the last to finish joins their totals.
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
  using mailbox = kernels_detail::mailbox<typename reducer::partial>;

  struct policy {
    int threads;
    int vectors;            ///< In flight for each thread.
    int max_steps;          ///< Of that many vectors, for a row that one block takes alone and without scratch.
    bool dependent_launch;  ///< Starts while its scratch is being cleared.
    static constexpr bool waits_in_run = true;
    static constexpr const char* fields = "threads vectors max_steps dependent_launch";
  };
  static constexpr const char* name = "reduce_grid";

  __host__ __device__ static constexpr policy select(target t) { return {512, 4, 2, t.has(feature::griddepcontrol)}; }

  template <class Plan>
  static bool suits(const Plan&, const batch&) {
    return true;
  }

  template <class Arch>
  __device__ static void run(Arch arch, reducer job, batch shape, kernels_detail::division parts, int blocks,
                             mailbox* totals, unsigned* finished) {
    constexpr policy p = Arch::policy;
    const int thread = static_cast<int>(threadIdx.x);
    const int row = static_cast<int>(blockIdx.x / blocks);
    // With one block a row nothing is cleared, and the kernel ahead may be the one that writes the input.
    if (blocks == 1) wait_for_previous_kernel(arch);
    auto total = reduce_grid::block_total(arch, job, shape, parts, row, static_cast<int>(blockIdx.x) - row * blocks);

    if (blocks > 1) {
      __shared__ block_storage<typename reducer::partial, p.threads> storage;
      wait_for_previous_kernel(arch);
      if (thread == 0) totals[blockIdx.x].post(total);
      // Only the last block to count itself waits, and the others have posted by then.
      if (!__syncthreads_or(thread == 0 && atomicAdd(finished + row, 1) == blocks - 1u)) return;
      if (thread < blocks) total = totals[row * blocks + thread].await();
      total = block_reduce(arch, storage, total, job.combine, blocks);
    }
    if (thread == 0) job.finish(row, total, shape.length == 0);
  }
};

}  // namespace paths

namespace kernels_detail {

template <class... Types, class Plan, class Reducer>
static status launch_path(paths::reduce_grid<Types...>, const Plan& plan, scratch& memory, const Reducer& job,
                          const batch& shape, cudaStream_t stream) {
  const auto p = plan.policy();
  const int warps = p.threads / warp_size;
  const std::int64_t steps = ceil_div<std::int64_t>(shape.length, p.threads * Reducer::lane_items(p.vectors));
  // As many as are resident at once, and no more than the last one has threads to collect.
  const std::int64_t resident = plan.device().sm_count * plan.blocks_per_sm();
  const std::int64_t room = clamp<std::int64_t>(resident / (shape.rows > 0 ? shape.rows : 1), 1, p.threads);
  const int most = steps <= p.max_steps ? 1 : filled(2 * steps, static_cast<int>(room));
  const division parts = Reducer::divide(shape.length, most * warps, p.vectors);
  const int blocks = clamp(ceil_div(parts.shares, warps), 1, most);

  using box = mailbox<typename Reducer::partial>;
  const std::int64_t box_bytes = blocks > 1 ? shape.rows * blocks * sizeof(box) : 0;
  const std::int64_t counter_bytes = blocks > 1 ? shape.rows * sizeof(unsigned) : 0;
  if (status got = acquire_cleared(memory, box_bytes + counter_bytes, plan, stream); !got.ok() || memory.is_query()) {
    return got;
  }
  return plan.launch(shape.rows * blocks, stream, job, shape, parts, blocks, reinterpret_cast<box*>(memory.data()),
                     reinterpret_cast<unsigned*>(memory.data() + box_bytes));
}

}  // namespace kernels_detail
}  // namespace archpolicy
