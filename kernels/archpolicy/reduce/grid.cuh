// Any shape on any target: one or more blocks for each row. Their totals are joined by a second launch where that can
// overlap the first, and elsewhere by the block that is the last to finish. So no block waits for another.
#pragma once

#include <archpolicy/reduce/join.cuh>
#include <archpolicy/reduce/reducer.cuh>

namespace archpolicy::kernels_detail {

// The family that reduces long rows.
template <class In, class Out, class Op = plus, class Transform = unchanged, class Result = result_of<In, Out>>
struct reduce_grid : reduce_family<In, Out, Op, Transform, Result> {
  using reducer = typename reduce_grid::reduce_family::reducer;
  using partial = typename reducer::partial;

  struct policy {
    int threads;
    int vectors;  // In flight for each thread.
    int min_blocks;
    int waves;      // Of resident blocks, at most. Later waves go to whichever SMs are the faster.
    int max_steps;  // Of that many vectors, for a row that one block takes alone and without scratch.
    bool second_launch;
    static constexpr const char* fields = "threads vectors min_blocks waves max_steps second_launch";
  };
  static constexpr const char* name = "reduce_grid";

  __host__ __device__ static constexpr policy select(target t) {
    // A tree's shares are powers of two, which one wave would seldom match.
    const int waves = is_tree<reducer> ? 4 : 1;
    return {512, 4, reduce_grid::resident_blocks(t, 512), waves, 2, t.has(feature::griddepcontrol)};
  }

  template <class Plan>
  static bool suits(const Plan&, const batch&) {
    return true;
  }

  // Without `totals` a row has one block.
  template <class Arch>
  __device__ static void run(Arch arch, reducer job, batch shape, division parts, partial* totals,
                             [[maybe_unused]] unsigned* done) {
    if (Arch::policy.second_launch && totals != nullptr) release_next_kernel(arch);
    const partial total = reduce_grid::block_total(arch, job, shape, parts, blockIdx.x, static_cast<int>(blockIdx.y));
    if (totals == nullptr) {
      if (threadIdx.x == 0) job.finish(shape, blockIdx.x, total);
      return;
    }
    if (threadIdx.x == 0) totals[blockIdx.x * gridDim.y + blockIdx.y] = total;
    if constexpr (!Arch::policy.second_launch) {
      if (!finishes_last(done + blockIdx.x, gridDim.y)) return;
      join_totals<reducer>::run(arch, job, shape, totals, static_cast<int>(gridDim.y));
    }
  }
};

template <class... Types, class Plan, class Reducer>
static status launch_path(reduce_grid<Types...>, const Plan& plan, scratch& memory, const Reducer& job,
                          const batch& shape, cudaStream_t stream) {
  using join = join_totals<Reducer>;
  using partial = typename Reducer::partial;
  const auto p = plan.policy();
  const int warps = p.threads / warp_size;
  const std::int64_t steps = ceil_div<std::int64_t>(shape.length, p.threads * Reducer::lane_items(p.vectors));

  const std::int64_t resident = plan.device().sm_count * plan.blocks_per_sm();
  // A block of a later wave must have enough steps to pay for its start and end.
  const std::int64_t waves = clamp<std::int64_t>(shape.rows * steps / (8 * resident), 1, p.waves);
  const int most_totals = (p.second_launch ? join::own_threads : p.threads) * join::fan_in;
  const std::int64_t room = clamp<std::int64_t>(waves * resident / (shape.rows > 0 ? shape.rows : 1), 1, most_totals);
  // Half steps while that leaves at most two blocks an SM. More cost more to start than they gain.
  const std::int64_t spread = maximum{}(steps, std::int64_t{filled(2 * steps, 2 * plan.device().sm_count)});
  const int most = steps <= p.max_steps ? 1 : filled(spread, static_cast<int>(room));
  const division parts = Reducer::divide(shape.length, most * warps, p.vectors);
  const int blocks = clamp(ceil_div(parts.shares, warps), 1, most);

  if (blocks == 1)
    return memory.is_query() ? status{} : plan.launch(shape.rows, stream, job, shape, parts, nullptr, nullptr);

  const std::size_t done_bytes = scratch::padded(shape.rows * sizeof(unsigned));
  if (status got = memory.acquire(done_bytes + shape.rows * blocks * sizeof(partial)); !got.ok() || memory.is_query()) {
    return got;
  }
  auto* const done = reinterpret_cast<unsigned*>(memory.data());
  auto* const totals = reinterpret_cast<partial*>(memory.data() + done_bytes);
  grid all(shape.rows);
  all.y = blocks;
  if (!p.second_launch) {
    const status cleared = status::from_cuda(cudaMemsetAsync(done, 0, done_bytes, stream), "clearing the scratch");
    return cleared.ok() ? plan.launch(all, stream, job, shape, parts, totals, done) : cleared;
  }
  const auto second = prepare<join>();
  if (!second) return second.status();
  const status first = plan.launch(all, stream, job, shape, parts, totals, nullptr);
  const status joined = first.ok() ? second.launch(shape.rows, stream, job, shape, totals, blocks) : first;
  return joined.ok() ? first : joined;
}

}  // namespace archpolicy::kernels_detail
