// Short rows: a warp, or a few lanes of one, for each. It needs no barrier and no scratch.
#pragma once

#include <archpolicy/reduce/family.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::reduce {

// `Result` matters only if `Out` declares no item type.
template <class In, class Out, class Op = plus, class Transform = unchanged, class Result = result_of<In, Out>>
struct reduce_rows : reduce_family<In, Out, Op, Transform, Result> {
  using reducer = typename reduce_rows::reduce_family::reducer;

  struct policy {
    int threads;
    int vectors;  // The loads that each thread has in flight.
    int min_blocks;
    ARCHPOLICY_FIELDS(threads, vectors, min_blocks);
  };
  static constexpr const char* name = "reduce_rows";
  static constexpr bool for_one_row = false;

  __host__ __device__ static constexpr policy select(target t) {
    // The registers are fitted so that the loads stay in flight. Narrow items take more to unpack.
    const int threads = small_block(t);
    return {threads, streaming_vectors, reduce_rows::resident_blocks(t, threads, sizeof(item_of<In>) <= 2 ? 56 : 48)};
  }

  template <class Arch>
  __device__ static void run(Arch arch, reducer job, batch shape, int width) {
    constexpr policy p = Arch::policy;
    const std::int64_t row = (std::int64_t{blockIdx.x} * p.threads + threadIdx.x) >> (__ffs(width) - 1);
    const share local{{1, shape.length, width}, 0, width};
    // Lanes past the last row repeat it, because the whole warp must shuffle.
    const std::int64_t read = row < shape.rows ? row : shape.rows - 1;
    const auto total = job.template total<p.vectors>(arch, job.in + read * shape.stride, shape.length, local);
    if (row < shape.rows && local.lane() == 0) job.finish(shape, row, total);
  }

  struct schedule : basic_schedule {
    int width;  // The lanes of each row.
  };

  static constexpr bool suits(const thresholds& p, const device& gpu, target, const batch& shape) {
    const std::int64_t bytes = shape.length * std::int64_t{sizeof(item_of<In>)};
    return bytes <= grows_with_rows(p.warp_bytes, p.warp_bytes_per_row, p.warp_max_bytes, shape.rows, gpu);
  }

  static schedule schedule_for(const resources<policy>& at, const batch& shape) {
    // A lone row is done soonest by a whole warp. Many rows are done soonest when each lane has all its loads in
    // flight.
    const auto lanes = ceil_div<std::int64_t>(shape.length, reducer::lane_items(at.policy.vectors));
    return {{}, shape.rows == 1 ? warp_size : static_cast<int>(ceil_power_of_two(clamp_count(lanes, warp_size)))};
  }

  template <class Plan, class Context>
  static status launch(const Plan& plan, const schedule& s, const batch& shape, const reducer& job,
                       const Context& ctx) {
    return plan.launch(ceil_div<std::int64_t>(shape.rows * s.width, plan.policy().threads), ctx.stream, job, shape,
                       s.width);
  }
};

}  // namespace detail::reduce
ARCHPOLICY_DETAIL_END_NAMESPACE
