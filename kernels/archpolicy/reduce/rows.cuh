// Short rows: a warp, or a few lanes of one, for each. No barrier and no scratch.
#pragma once

#include <archpolicy/reduce/reducer.cuh>

namespace archpolicy::kernels_detail {

// The family that reduces short rows. `Result` matters only if `Out` declares no item type.
template <class In, class Out, class Op = plus, class Transform = unchanged, class Result = result_of<In, Out>>
struct reduce_rows : reduce_family<In, Out, Op, Transform, Result> {
  using reducer = typename reduce_rows::reduce_family::reducer;

  struct policy {
    int threads;
    int vectors;  // In flight for each thread.
    int min_blocks;
    static constexpr const char* fields = "threads vectors min_blocks";
  };
  static constexpr const char* name = "reduce_rows";

  __host__ __device__ static constexpr policy select(target t) {
    return {128, 4, reduce_rows::resident_blocks(t, 128, sizeof(item_of<In>) <= 2 ? 56 : 48)};
  }

  // A warp's steps follow one another, so rows of several steps must be many enough to fill the device.
  template <class Plan>
  static bool suits(const Plan& plan, const batch& shape) {
    const std::int64_t step = warp_size * reducer::lane_items(plan.policy().vectors);
    const std::int64_t steps = ceil_div(shape.length, step);
    return steps <= 1 || (steps <= 32 && shape.rows >= 2 * steps * plan.device().sm_count);
  }

  template <class Arch>
  __device__ static void run(Arch arch, reducer job, batch shape, int width) {
    constexpr policy p = Arch::policy;
    const std::int64_t row = (std::int64_t{blockIdx.x} * p.threads + threadIdx.x) >> (__ffs(width) - 1);
    const share own{{1, shape.length, width}, 0, width};
    // Lanes past the last row repeat it, because the whole warp must shuffle.
    const std::int64_t read = row < shape.rows ? row : shape.rows - 1;
    const auto total = job.template total<p.vectors>(arch, job.in + read * shape.stride, shape.length, own);
    if (row < shape.rows && own.lane() == 0) job.finish(shape, row, total);
  }
};

template <class... Types, class Plan, class Reducer>
static status launch_path(reduce_rows<Types...>, const Plan& plan, scratch& memory, const Reducer& job,
                          const batch& shape, cudaStream_t stream) {
  if (memory.is_query()) return {};
  // A lone row is done soonest by a whole warp. Many are when each lane has all its vectors in flight.
  const std::int64_t lanes = ceil_div<std::int64_t>(shape.length, Reducer::lane_items(plan.policy().vectors));
  const int width = shape.rows == 1 ? warp_size : static_cast<int>(ceil_power_of_two(filled(lanes, warp_size)));
  return plan.launch(ceil_div<std::int64_t>(shape.rows * width, plan.policy().threads), stream, job, shape, width);
}

}  // namespace archpolicy::kernels_detail
