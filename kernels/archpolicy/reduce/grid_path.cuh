// Any shape on any target: one or more blocks for each row. Their totals are joined by a second launch where that can
// overlap the first, and elsewhere by the block that is the last to finish. So no block waits for another.
#pragma once

#include <archpolicy/common/device/gpu_scope.cuh>
#include <archpolicy/common/host/clear.cuh>
#include <archpolicy/primitives/block.cuh>
#include <archpolicy/reduce/family.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::reduce {

// One block joins the totals that a row's blocks left in scratch, and so continues their tree.
template <class Reducer>
struct join_totals {
  using partial = typename Reducer::partial;
  static constexpr int fan_in = sizeof(partial) <= 16 ? 4 : 2;  // A thread holds so many totals in registers.
  static constexpr int launch_threads = 256;                    // With `fan_in`, this caps the blocks of a row.

  struct policy {
    int threads;
    bool dependent_launch;
  };
  static constexpr const char* name = "reduce_join";

  __host__ __device__ static constexpr policy select(target) { return {launch_threads, true}; }

  // This is a launch of its own, or the end of another family's `run`.
  template <class Arch>
  __device__ static void run(Arch arch, Reducer job, batch shape, const partial* totals, int count) {
    __shared__ block_storage<partial, Arch::policy.threads> storage;
    const int first = static_cast<int>(threadIdx.x) * fan_in;
    const partial local = detail::tree_of<fan_in>(totals + blockIdx.x * count + first, count - first, job.combine);
    const partial total = archpolicy::block_reduce(arch, storage, local, job.combine, ceil_div(count, fan_in));
    if (threadIdx.x == 0) job.finish(shape, blockIdx.x, total);
  }
};

template <class In, class Out, class Op = plus, class Transform = unchanged, class Result = result_of<In, Out>>
struct reduce_grid : reduce_family<In, Out, Op, Transform, Result> {
  using reducer = typename reduce_grid::reduce_family::reducer;
  using partial = typename reducer::partial;

  struct policy {
    int threads;
    int vectors;  // The loads that each thread has in flight.
    int min_blocks;
    int waves;      // The most waves of resident blocks. Later waves go to whichever SMs are the faster.
    int max_steps;  // One block takes a row alone, without scratch, if that needs at most so many rounds of loads.
    bool second_launch;
    ARCHPOLICY_FIELDS(threads, vectors, min_blocks, waves, max_steps, second_launch);
  };
  static constexpr const char* name = "reduce_grid";

  __host__ __device__ static constexpr policy select(target t) {
    // A tree's shares are powers of two, which one wave would seldom match. An iterator may be bound by arithmetic.
    const int waves = is_tree<reducer> || !std::is_pointer_v<In> ? 4 : 1;
    const int threads = threads_to_fill(t, 4);
    // Computed items may be costly, and one SM would then be slow to do two rounds of them.
    const int max_steps = std::is_pointer_v<In> && std::is_same_v<Transform, unchanged> ? 2 : 1;
    return {threads, streaming_vectors, reduce_grid::resident_blocks(t, threads),
            waves,   max_steps,         t.has(feature::griddepcontrol)};
  }

  // The total of block `part` of a row's blocks, in thread 0. A block past the row's shares has none.
  template <class Arch>
  __device__ static partial block_total(Arch arch, const reducer& job, const batch& shape, partition parts,
                                        unsigned row, int part) {
    constexpr auto p = Arch::policy;
    static_assert((p.threads & (p.threads - 1)) == 0, "archpolicy: reduce needs 'threads' to be a power of two");
    __shared__ block_storage<partial, p.threads> storage;
    const int first = part * storage.warps;
    const int warp = static_cast<int>(threadIdx.x / warp_size);
    const auto total_of = [&](int index) {
      return job.template total<p.vectors>(arch, job.in + row * shape.stride, shape.length, {parts, index, warp_size});
    };
    if constexpr (!reducer::has_identity) {
      // The shuffle tells the compiler that the branch is warp-uniform.
      const int index = first + archpolicy::shuffle(warp, 0);
      const partial total = index < parts.shares ? total_of(index) : partial{};
      return archpolicy::block_reduce_warps(arch, storage, total, job.combine, parts.shares - first);
    } else {
      // A warp past the row's shares has the total of no items.
      return archpolicy::block_reduce_warps(arch, storage, total_of(first + warp), job.combine);
    }
  }

  // Without `totals` a row has one block.
  template <class Arch>
  __device__ static void run(Arch arch, reducer job, batch shape, partition parts, partial* totals,
                             [[maybe_unused]] unsigned* done) {
    // Reduce this block's shares. A row's only block writes the result.
    if (Arch::policy.second_launch && totals != nullptr) archpolicy::release_next_kernel(arch);
    const partial total = block_total(arch, job, shape, parts, blockIdx.x, static_cast<int>(blockIdx.y));
    if (totals == nullptr) {
      if (threadIdx.x == 0) job.finish(shape, blockIdx.x, total);
      return;
    }

    // Leave the total for the second launch, or for the row's last block.
    if (threadIdx.x == 0) totals[blockIdx.x * gridDim.y + blockIdx.y] = total;
    if constexpr (!Arch::policy.second_launch) {
      if (!is_last_block_done(done + blockIdx.x, gridDim.y)) return;
      join_totals<reducer>::run(arch, job, shape, totals, static_cast<int>(gridDim.y));
    }
  }

  struct schedule : basic_schedule {
    partition parts;
    int blocks;  // Each row has this many.
    scratch_array<unsigned> done;
    scratch_array<partial> totals;

    // Returns the bytes of the scratch.
    std::size_t add_arrays(std::int64_t counters, std::int64_t all_blocks) {
      done = scratch.add<unsigned>(counters);
      totals = scratch.add<partial>(all_blocks);
      return scratch.bytes();
    }
  };

  static schedule schedule_for(const resources<policy>& at, const batch& shape) {
    using join = join_totals<reducer>;
    const policy& p = at.policy;
    const int warps = p.threads / warp_size;
    const auto steps = ceil_div<std::int64_t>(shape.length, p.threads * reducer::lane_items(p.vectors));

    // A block of a later wave must have enough steps to pay for its start and its end.
    constexpr int min_steps_of_a_wave = 8;
    const std::int64_t resident = at.resident_blocks();
    const auto waves = clamp<std::int64_t>(shape.rows * steps / (min_steps_of_a_wave * resident), 1, p.waves);
    const int max_totals = (p.second_launch ? join::launch_threads : p.threads) * join::fan_in;
    const auto room = clamp<std::int64_t>(waves * resident / max_of<std::int64_t>(shape.rows, 1), 1, max_totals);
    // A block gets half a step while that leaves at most two blocks an SM. More cost more to start than they gain.
    const auto spread = max_of<std::int64_t>(steps, clamp_count(2 * steps, 2 * at.sm_count));
    const int max_blocks = steps <= p.max_steps ? 1 : clamp_count(spread, static_cast<int>(room));

    schedule s{};
    s.parts = reducer::divide(shape.length, max_blocks * warps, p.vectors);
    s.blocks = clamp(ceil_div(s.parts.shares, warps), 1, max_blocks);
    if (s.blocks == 1) return s;
    s.add_arrays(p.second_launch ? 0 : shape.rows, shape.rows * s.blocks);
    return s;
  }

  template <class Context>
  static void load_helpers() {
    detail::load_kernel<join_totals<reducer>>();
    detail::load_clearing<Context>();
  }

  template <class Plan, class Context>
  static status launch(const Plan& plan, const schedule& s, const batch& shape, const reducer& job,
                       const Context& ctx) {
    unsigned char* const memory = ctx.memory.data();
    partial* const totals = s.totals.in(memory);
    grid all(shape.rows);
    all.y = s.blocks;
    if (s.done.bytes > 0) {
      if (status cleared = detail::clear_quickly(memory, s.done.end(), false, ctx); !cleared.ok()) return cleared;
    }
    if (totals == nullptr || !plan.policy().second_launch) {
      return plan.launch(all, ctx.stream, job, shape, s.parts, totals, s.done.in(memory));
    }
    const auto second = archpolicy::prepare<join_totals<reducer>>();
    if (!second) return second.status();
    const status first = plan.launch(all, ctx.stream, job, shape, s.parts, totals, nullptr);
    const status joined = first.ok() ? second.launch(shape.rows, ctx.stream, job, shape, totals, s.blocks) : first;
    return joined.ok() ? first : joined;
  }
};

}  // namespace detail::reduce
ARCHPOLICY_DETAIL_END_NAMESPACE
