// Short rows: a warp, or a few lanes of one, for each. It needs no shared memory, barrier or scratch.
#pragma once

#include <archpolicy/scan/scanner.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::scan {

template <class In, class Out, class Op = plus, class Result = result_of<In, Out>>
struct scan_rows : scan_family<In, Out, Op, Result> {
  using scanner = typename scan_rows::scan_family::scanner;
  using partial = typename scanner::partial;
  static constexpr int size = scanner::pack_size;

  struct policy {
    int threads;
    ARCHPOLICY_FIELDS(threads);
  };
  static constexpr const char* name = "scan_rows";
  static constexpr bool for_one_row = false;

  __host__ __device__ static constexpr policy select(target t) { return {small_block(t)}; }

  template <class Arch>
  __device__ static void run(Arch arch, scanner job, batch shape, int width, int steps) {
    // Each group of `width` lanes has a row.
    const std::int64_t row = (std::int64_t{blockIdx.x} * Arch::policy.threads + threadIdx.x) >> (__ffs(width) - 1);
    const int lane = static_cast<int>(threadIdx.x) & (width - 1);
    const int unaligned_head = job.unaligned_head(row * shape.stride);
    // Lanes past the last row have no items, but the whole warp must shuffle.
    const int row_end = row < shape.rows && shape.length > 0 ? unaligned_head + static_cast<int>(shape.length) : 0;

    optional_total<partial> earlier = job.init;
#pragma unroll 1
    for (int step = 0; step < steps; ++step) {
      // Find this lane's pack, and the lanes that have one.
      const int offset = (step * width + lane) * size;
      const std::int64_t first = row * shape.stride + offset - unaligned_head;
      const int begin = unaligned_head - offset;
      const int end = row_end - offset;
      const int busy = ceil_div(row_end, size) - step * width;

      // Load and reduce it, and scan the group's totals.
      const auto items = detail::bits_as<typename scanner::items>(job.load(first, begin, end));
      optional_total<partial> local = scanner::nothing();
      if (end > 0) job.add(arch, local, items, begin, end);
      const scanned<partial> group = archpolicy::warp_scan(arch, local.value, job.append.combine, busy, width);
      if (end <= 0) continue;

      // Scan the pack from its prefix, and carry the group's total to the next step.
      optional_total<partial> sum = earlier;
      if (lane > 0) job.append(sum, group.exclusive);
      job.store(first, job.scan(arch, sum, items, begin, end), begin, end);
      job.append(earlier, group.total);
    }
  }

  using schedule = basic_schedule;

  static bool suits(const thresholds& p, const device& gpu, target, const batch& shape) {
    return shape.length * scanner::widest <=
           grows_with_rows(p.warp_bytes, p.warp_bytes_per_row, p.warp_max_bytes, shape.rows, gpu);
  }

  static schedule schedule_for(const resources<policy>&, const batch& shape) {
    return shape.length > 1 << 30 ? refuse<schedule>("a warp counts a row's items in 32 bits") : schedule{};
  }

  template <class Plan, class Context>
  static status launch(const Plan& plan, const schedule&, const batch& shape, const scanner& job, const Context& ctx) {
    const int packs = static_cast<int>(job.packs(shape));
    const int width = static_cast<int>(ceil_power_of_two(clamp_count(packs, warp_size)));
    const std::int64_t lanes = shape.length > 0 ? shape.rows * width : 0;
    return plan.launch(ceil_div<std::int64_t>(lanes, plan.policy().threads), ctx.stream, job, shape, width,
                       ceil_div(packs, width));
  }
};

}  // namespace detail::scan
ARCHPOLICY_DETAIL_END_NAMESPACE
