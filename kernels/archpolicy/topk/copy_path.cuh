// A k that is the length of every row: all items win, so the selection is a copy.
#pragma once

#include <archpolicy/common/host/sizing.cuh>
#include <archpolicy/topk/sorted_output.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

// Top-k of whole rows, with a warp for each piece of one.
template <class Source>
struct topk_copy : path_family {
  static constexpr const char* name = "topk_copy";
  static constexpr int items = 4;
  static constexpr int piece = items * warp_size;

  struct policy {
    int threads;
  };

  __host__ __device__ static constexpr policy select(target t) { return {small_block(t)}; }

  template <class Arch>
  __device__ static void run(Arch, const params<Source>& call, unsigned pieces_per_row) {
    archpolicy::release_next_kernel(Arch{});
    const unsigned nth = blockIdx.x * (Arch::policy.threads / warp_size) + warp_index();
    const std::int64_t index = nth / pieces_per_row;
    if (index >= call.shape.rows) return;
    const auto length = static_cast<narrow_position>(call.k);
    const row<Source, narrow_position> source{call, index, index * call.shape.stride, length, length};
    const output<Source> out(source);
    const unsigned first = nth % pieces_per_row * piece + lane_index();
    word_of<item_in<Source>> bits[items];
#pragma unroll
    for (unsigned i = 0; i < items; ++i) bits[i] = source.item(lesser(first + i * warp_size, length - 1));
#pragma unroll
    for (unsigned i = 0; i < items; ++i) {
      const unsigned position = first + i * warp_size;
      out.store(position, bits[i], position, position < length ? ~0u : 0);
    }
  }

  using schedule = sorting_schedule;

  static schedule schedule_for(const resources<policy>& at, const problem& p) {
    if (p.k != p.length || !p.is_plain) return refuse<schedule>("the call is for more than a copy");
    if (p.length > max_narrow_length || p.rows * ceil_div<std::int64_t>(p.length, piece) > 0x7fffffff) {
      return refuse<schedule>("the pieces exceed a grid");
    }
    schedule s{};
    s.add_sort<item_in<Source>>(p, at.sm_count);
    return s;
  }

  template <class Plan, class Job, class Call>
  static status launch(const Plan& plan, const schedule& s, const problem& p, const Job& job, const Call& how) {
    const auto pieces = ceil_div<std::int64_t>(p.length, piece);
    return topk::select_then_sort(s, job, how, [&](const params<Source>& selection) {
      return plan.launch(ceil_div<std::int64_t>(p.rows * pieces, plan.policy().threads / warp_size), how.stream,
                         selection, static_cast<unsigned>(pieces));
    });
  }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
