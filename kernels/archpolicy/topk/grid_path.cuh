// A huge array, or a few long rows without clusters: any number of blocks for each row.
#pragma once

#include <archpolicy/common/host/clear.cuh>
#include <archpolicy/topk/long_row_policy.cuh>
#include <archpolicy/topk/sorted_output.cuh>
#include <archpolicy/topk/ticket_search.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

// Top-k with any number of blocks for each row. `Index` is the type of the call's indices.
template <class T, class Index>
struct topk_grid : long_row_family<T> {
  static constexpr const char* name = "topk_grid";
  using position = position_for<Index>;

  __host__ __device__ static constexpr long_row_policy select(target t) { return long_row_rule<T>(t, 2, 0); }

  template <class Arch>
  __device__ static void run(Arch, const params<T>& call, const sample_plan<position>& sampling,
                             const grid_scratch<T, position>& memory) {
    search_by_tickets(Arch{}, call, sampling, memory);
  }

  struct schedule : sorting_schedule {
    sample_plan<position> sampling;
    unsigned parts;
    unsigned capacity;
    scratch_array<row_state<T, position>> rows;
    scratch_array<candidate<T, position>> candidates;
    scratch_array<unsigned> held;
  };

  static schedule schedule_for(const resources<long_row_policy>& at, const problem& p) {
    const auto length = static_cast<position>(p.length);
    schedule s{};
    s.sampling =
        sample_plan<position>::make(length, static_cast<position>(p.largest_k()), at.policy.threads, at.policy.samples);

    // A block counts its part in 32 bits, and a longer part would leave the device idle at the end.
    constexpr std::int64_t longest_part = std::int64_t{1} << 22;
    std::int64_t parts = at.blocks_per_row;
    if (parts == 0) parts = lesser(at.resident_blocks() / p.rows, tiles_of<T>(at.policy, p.length));
    parts = greater<std::int64_t>(greater(parts, ceil_div(p.length, longest_part)), 1);

    // The room is for the candidates of a sorted row too, which all fall in a few parts.
    const auto survivors = static_cast<std::int64_t>(s.sampling.survivors(length, at.policy.threads)) / parts;
    const std::int64_t worth_keeping = ceil_div(p.length, parts) / items_per_kept_candidate;
    s.parts = static_cast<unsigned>(parts);
    s.capacity = static_cast<unsigned>(greater<std::int64_t>(4096, lesser(2 * survivors, worth_keeping)));
    s.rows = s.scratch.template add<row_state<T, position>>(p.rows);
    s.candidates = s.scratch.template add<candidate<T, position>>(p.rows * parts * s.capacity);
    s.held = s.scratch.template add<unsigned>(p.rows * parts);
    s.template add_sort<T>(p, at.sm_count);
    return s;
  }

  template <class Plan, class Job, class Call>
  static status launch(const Plan& plan, const schedule& s, const problem& p, const Job& job, const Call& how) {
    unsigned char* const data = how.memory.data();
    return topk::select_then_sort(s, job, how, [&](const params<T>& selection) {
      if (status cleared = clear_by_memset(data, s.rows.end(), how.stream); !cleared.ok()) return cleared;
      return plan.launch(p.rows * s.parts, how.stream, selection, s.sampling,
                         {s.rows.in(data), s.candidates.in(data), s.held.in(data), s.capacity, s.parts});
    });
  }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
