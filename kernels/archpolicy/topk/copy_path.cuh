// A k that is the length of the longest row: all items win, so the selection is a copy.
#pragma once

#include <archpolicy/common/host/sizing.cuh>
#include <archpolicy/topk/sorted_output.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

// Top-k of whole rows, with a warp for each chunk of one.
template <class Source>
struct topk_copy : path_family {
  static constexpr const char* name = "topk_copy";
  static constexpr const char* type_class = class_of_source<Source>;
  static constexpr int items = 4;
  static constexpr int chunk = items * warp_size;

  struct policy {
    int threads;

    ARCHPOLICY_FIELDS(threads);
  };

  __host__ __device__ static constexpr policy select(target t) { return {small_block(t)}; }

  template <class Arch>
  __device__ static void run(Arch, const params<Source>& args, unsigned chunks_per_row) {
    static_assert(Arch::policy.threads % warp_size == 0, "archpolicy: a top-k policy needs whole warps");
    archpolicy::release_next_kernel(Arch{});
    // Find the warp's row and chunk, and pad its share of the slots that a short row leaves.
    const unsigned nth = blockIdx.x * (Arch::policy.threads / warp_size) + warp_index();
    const std::int64_t index = nth / chunks_per_row;
    if (index >= args.shape.rows) return;
    const auto source = row<Source, narrow_position>::at(args, index);
    const unsigned first = nth % chunks_per_row * chunk + lane_index();
    source.pad(nth % chunks_per_row * warp_size + lane_index(), std::int64_t{chunks_per_row} * warp_size);
    if (first >= source.length) return;

    // Copy the chunk. All loads come before the first store, so that their latencies overlap.
    const output<Source> out(source);
    word_of<item_in<Source>> bits[items];
#pragma unroll
    for (unsigned i = 0; i < items; ++i) bits[i] = source.item(min_of(first + i * warp_size, source.length - 1));
#pragma unroll
    for (unsigned i = 0; i < items; ++i) {
      if (first + i * warp_size < source.length) out.write(first + i * warp_size, bits[i], first + i * warp_size);
    }
  }

  using schedule = sorting_schedule;

  static bool suits(const thresholds& p, const device&, target, const problem& shape) {
    return shape.k == shape.length && shape.length > p.lanes_items;
  }

  static schedule schedule_for(const resources<policy>& at, const problem& p) {
    if (p.k != p.length || !p.takes_any_item) return refuse<schedule>("the call is for more than a copy");
    if (p.length > max_narrow_length || p.rows * ceil_div<std::int64_t>(p.length, chunk) > max_grid_size) {
      return refuse<schedule>("the chunks exceed a grid");
    }
    schedule s{};
    s.add_sort<item_in<Source>>(p, at.sm_count);
    return s;
  }

  template <class Plan, class Job, class Context>
  static status launch(const Plan& plan, const schedule& s, const problem& p, const Job& job, const Context& ctx) {
    const auto chunks = ceil_div<std::int64_t>(p.length, chunk);
    return topk::select_then_sort(s, job, ctx, [&](const params<Source>& selection) {
      return plan.launch(ceil_div<std::int64_t>(p.rows * chunks, plan.policy().threads / warp_size), ctx.stream,
                         selection, static_cast<unsigned>(chunks));
    });
  }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
