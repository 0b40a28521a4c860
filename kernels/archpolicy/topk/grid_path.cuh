// A huge array, or a few long rows without clusters: any number of blocks for each row.
#pragma once

#include <archpolicy/common/host/clear.cuh>
#include <archpolicy/topk/long_row_policy.cuh>
#include <archpolicy/topk/sorted_output.cuh>
#include <archpolicy/topk/ticket_search.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

// Top-k with any number of blocks for each row. `Index` is the type of the call's indices.
template <class Source, class Index>
struct topk_grid : long_row_family<Source> {
  static constexpr const char* name = "topk_grid";
  using T = item_in<Source>;
  using position = position_for<Index>;

  __host__ __device__ static constexpr long_row_policy select(target t) { return long_row_rule<T>(t, 2, false); }

  template <class Arch>
  __device__ static void run(Arch, const params<Source>& args, const sample_plan<position>& sampling,
                             const grid_scratch<T, position>& memory) {
    topk::search_by_tickets(Arch{}, args, sampling, memory);
  }

  // The arrays in scratch, of which the first must start as zeros.
  struct layout {
    scratch_array<row_state<T, position>> rows;
    scratch_array<candidate<T, position>> candidates;
    scratch_array<unsigned> held;
    scratch_array<histogram<unsigned>> counts;
    unsigned capacity;

    static layout add_to(scratch_layout& scratch, std::int64_t rows, std::int64_t parts, std::int64_t capacity,
                         std::int64_t k) {
      // A reservation takes two more trips to L2, which is the time of this many atomic adds to one counter.
      constexpr std::int64_t max_counted_slots = 4096;
      return {scratch.add<row_state<T, position>>(rows), scratch.add<candidate<T, position>>(parts * capacity),
              scratch.add<unsigned>(parts), scratch.add<histogram<unsigned>>(k > max_counted_slots ? parts : 0),
              static_cast<unsigned>(capacity)};
    }

    grid_scratch<T, position> in(unsigned char* data, unsigned parts, const block_assignment* assignments) const {
      return {rows.in(data), candidates.in(data), held.in(data), counts.in(data), assignments, capacity, parts};
    }
  };

  // A row that is read twice is bound by instructions, so an idle SM is a loss even while memory is busy. Several full
  // waves of short parts may then beat one that is partly empty.
  ARCHPOLICY_DETAIL_COLD static std::int64_t parts_to_fill(std::int64_t resident, const problem& p,
                                                           std::int64_t in_one_wave) {
    constexpr std::int64_t items_per_wave = 16 * 1024;  // A block could read so many while the passes hand over.
    const auto time_with = [&](std::int64_t parts) {
      return ceil_div(p.rows * parts, resident) * (p.length / parts + items_per_wave);
    };
    std::int64_t best = max_of<std::int64_t>(in_one_wave, 1);
    for (std::int64_t waves = 2; waves <= 4; ++waves) {
      const std::int64_t parts = waves * resident / p.rows;
      if (parts > 0 && time_with(parts) < time_with(best)) best = parts;
    }
    return best;
  }

  static constexpr std::int64_t min_capacity = 4096;  // A part has room for at least so many candidates.

  struct schedule : sorting_schedule {
    sample_plan<position> sampling;
    unsigned parts;
    layout arrays;
  };

  static schedule schedule_for(const resources<long_row_policy>& at, const problem& p) {
    schedule s{};
    s.sampling = sample_plan<position>::of(p, at.policy);

    // A block counts its part in 32 bits, and a longer part would leave the device idle at the end.
    constexpr std::int64_t longest_part = std::int64_t{1} << 22;
    std::int64_t parts = at.blocks_per_row;
    const auto all_survivors = static_cast<std::int64_t>(s.sampling.survivors(p.length, at.policy.threads));
    if (parts == 0) {
      parts = min_of(at.resident_blocks() / p.rows, tiles_of<T>(at.policy, p.length));
      if (all_survivors > p.length / items_per_kept_candidate) parts = parts_to_fill(at.resident_blocks(), p, parts);
    }
    parts = max_of<std::int64_t>(max_of(parts, ceil_div(p.length, longest_part)), 1);
    if (p.rows * parts > max_grid_size) return refuse<schedule>("the rows exceed a grid");
    if (parts * at.policy.threads * max_tile_items >= std::int64_t{1} << 32)
      return refuse<schedule>("a tile for each part exceeds 2^32 items");

    // The room is for the candidates of a sorted row too, which all fall in a few parts. Where they are too many to
    // keep, it is only for the boundary bin.
    const std::int64_t survivors = all_survivors / parts;
    const std::int64_t worth_keeping = ceil_div(p.length, parts) / items_per_kept_candidate;
    const std::int64_t room = survivors <= worth_keeping ? min_of(2 * survivors, worth_keeping) : worth_keeping / 4;
    s.parts = static_cast<unsigned>(parts);
    s.arrays = layout::add_to(s.scratch, p.rows, p.rows * parts, max_of(room, min_capacity), p.k);
    s.template add_sort<T>(p, at.sm_count);
    return s;
  }

  template <class Context>
  static void load_helpers() {
    detail::load_clearing<Context>();
  }

  template <class Plan, class Job, class Context>
  static status launch(const Plan& plan, const schedule& s, const problem& p, const Job& job, const Context& ctx) {
    unsigned char* const data = ctx.memory.data();
    return topk::select_then_sort(s, job, ctx, [&](const params<Source>& selection) {
      const bool overlaps = plan.target().has(feature::griddepcontrol);
      if (status cleared = clear_quickly(data, s.arrays.rows.end(), overlaps, ctx); !cleared.ok()) return cleared;
      return plan.launch(p.rows * s.parts, ctx.stream, selection, s.sampling, s.arrays.in(data, s.parts, nullptr));
    });
  }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
