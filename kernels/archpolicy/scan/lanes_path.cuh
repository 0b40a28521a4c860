// Many rows of a few items, with no gaps between them. Such rows start anywhere in a vector, so a block moves a tile of
// whole rows through shared memory, and there a lane scans each row alone.
#pragma once

#include <archpolicy/primitives/block_load.cuh>
#include <archpolicy/primitives/block_store.cuh>
#include <archpolicy/scan/scanner.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::scan {

template <class In, class Out, class Op = plus, class Result = result_of<In, Out>>
struct scan_lanes : scan_family<In, Out, Op, Result> {
  using scanner = typename scan_lanes::scan_family::scanner;
  using item = typename scanner::item;
  using partial = typename scanner::partial;

  struct policy {
    int threads;
    int vectors;  // A tile has this many for each thread.
    ARCHPOLICY_FIELDS(threads, vectors);
  };
  static constexpr const char* name = "scan_lanes";
  static constexpr bool for_one_row = false;

  __host__ __device__ static constexpr bool supports(target t) {
    return path_family::supports(t) && std::is_pointer_v<In> && scanner::writes_pointer && scanner::pack_size > 1;
  }
  __host__ __device__ static constexpr policy select(target t) { return {small_block(t), streaming_vectors}; }

  __host__ __device__ static constexpr int tile_items(policy p) { return p.threads * p.vectors * scanner::pack_size; }

  template <class Arch>
  __device__ static void run(Arch arch, const scanner& job, batch shape, int tile_rows) {
    constexpr policy p = Arch::policy;
    constexpr bool results_replace_items = sizeof(item) == sizeof(Result);
    using loader = block_load<Arch, p.threads>;
    __shared__ typename loader::storage storage;
    __shared__ uint4 item_buffer[tile_items(p) * sizeof(item) / vector_bytes + 1];
    __shared__ uint4 result_buffer[results_replace_items ? 1 : tile_items(p) * sizeof(Result) / vector_bytes];

    // Load the tile's rows into shared memory.
    const int length = static_cast<int>(shape.length);
    const std::int64_t first_row = std::int64_t{blockIdx.x} * tile_rows;
    const int count = clamp_count(shape.rows - first_row, tile_rows) * length;
    loader load(storage);
    item* const items = load.start(item_buffer, job.in + first_row * length, count);
    auto* const results =
        results_replace_items ? reinterpret_cast<Result*>(items) : reinterpret_cast<Result*>(result_buffer);
    load.wait();

    // Each thread scans whole rows, and the block then stores them together.
#pragma unroll 1
    for (int start = static_cast<int>(threadIdx.x) * length; start < count; start += p.threads * length) {
      optional_total<partial> sum = job.init;
#pragma unroll 1
      for (int at = start; at < start + length; ++at) {
        const partial before = sum.value;
        job.append(sum, detail::to_accumulator<Result, Op>(items[at]));
        results[at] = detail::convert<Result>(detail::either(job.is_exclusive, before, sum.value));
      }
    }
    detail::store_tile<p.threads, best_copy_method(Arch::target), bulk_order::shared_memory>(
        arch, job.out + first_row * length, results, count);
  }

  struct schedule : basic_schedule {
    int tile_rows;
  };

  static bool suits(const thresholds& p, const device& gpu, target, const batch& shape) {
    const std::int64_t bytes = shape.length * scanner::widest;
    return bytes <= p.lane_bytes && bytes % vector_bytes != 0 &&
           shape.rows >= std::int64_t{p.lane_rows_per_sm} * gpu.sm_count;
  }

  static schedule schedule_for(const resources<policy>& at, const batch& shape) {
    if (shape.rows > 1 && shape.stride != shape.length) return refuse<schedule>("there are gaps between the rows");
    if (shape.length > tile_items(at.policy) / warp_size)
      return refuse<schedule>("a tile would not hold a warp's rows");
    // With a multiple of a warp's rows, every tile starts at the same offset in a vector.
    return {{}, tile_items(at.policy) / max_of(static_cast<int>(shape.length), 1) / warp_size * warp_size};
  }

  template <class Plan, class Context>
  static status launch(const Plan& plan, const schedule& s, const batch& shape, const scanner& job,
                       const Context& ctx) {
    const std::int64_t tiles = shape.length > 0 ? ceil_div<std::int64_t>(shape.rows, s.tile_rows) : 0;
    return plan.launch(tiles, ctx.stream, job, shape, s.tile_rows);
  }
};

}  // namespace detail::scan
ARCHPOLICY_DETAIL_END_NAMESPACE
