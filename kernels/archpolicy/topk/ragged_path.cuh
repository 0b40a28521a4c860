// Rows whose lengths may differ widely: each goes to the kernel of the path that suits its own length.
//
// The kernel of row_classes.cuh comes first. The grid path's kernel waits for it, and takes the rows that are long
// beside all the others. The launches after that start only once it has waited, and then overlap it and each other.
#pragma once

#include <archpolicy/topk/block_path.cuh>
#include <archpolicy/topk/grid_path.cuh>
#include <archpolicy/topk/held_path.cuh>
#include <archpolicy/topk/lanes_path.cuh>
#include <archpolicy/topk/row_classes.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

template <class Source, class Index>
struct topk_ragged : classify_rows<Source> {
  static constexpr const char* name = "topk_ragged";
  static constexpr const char* type_class = class_of_source<Source>;
  using T = item_in<Source>;
  using policy = typename classify_rows<Source>::policy;
  // The size that a query without `lengths` gives must do for a call with them.
  static constexpr bool yields_to_scratch = !is_segmented<Source>;
  using by_grid = topk_grid<Source, Index>;

  struct schedule : sorting_schedule {
    typename by_grid::layout split;
    scratch_array<block_assignment> assignments;
    scratch_array<class_counts> counts;
    scratch_array<unsigned> lists;
    unsigned grid_blocks;
    bool has_short_classes;
  };

  static schedule schedule_for(const resources<policy>& at, const problem& p) {
    if (!p.is_ragged) return refuse<schedule>("all rows have the same length");
    if (p.length > max_narrow_length) return refuse<schedule>("the rows are too long for 32-bit positions");
    if (p.rows > 1 << 30) return refuse<schedule>("the rows exceed a grid");
    schedule s{};
    // A test's number of blocks for each row stands for a small GPU.
    const int sm_count = at.blocks_per_row != 0 ? at.blocks_per_row : at.sm_count;
    s.grid_blocks = p.length >= min_split_length ? min_of<unsigned>(2 * sm_count, max_grid_blocks) : 1;
    // A part has at most two shares. A small k lets through about one in 256 of its items.
    const std::int64_t part = 2 * min_of(p.items() / s.grid_blocks, p.length);
    const auto capacity = clamp(max_of(2 * p.k, part / 256), by_grid::min_capacity, 4 * by_grid::min_capacity);
    s.split = by_grid::layout::add_to(s.scratch, min_of<std::int64_t>(p.rows, s.grid_blocks / 2), s.grid_blocks,
                                      capacity, p.k);
    s.assignments = s.scratch.template add<block_assignment>(s.grid_blocks);
    s.counts = s.scratch.template add<class_counts>(1);
    s.lists = s.scratch.template add<unsigned>(class_count * p.rows);
    // Two more launches pay once the longer class of the held path would take more than two waves.
    s.has_short_classes = p.rows > std::int64_t{8} * sm_count;
    s.template add_sort<T>(p, at.sm_count);
    return s;
  }

  template <class Context>
  static void load_helpers() {
    detail::load_size_classes<by_grid>();
    detail::load_kernel<topk_held<Source>>();
    detail::load_kernel<topk_lanes<Source>>();
    detail::load_kernel<topk_block<Source, true>>();
  }

  template <class Plan, class Job, class Context>
  static status launch(const Plan& plan, const schedule& s, const problem& p, const Job& job, const Context& ctx) {
    return topk::select_then_sort(s, job, ctx, [&](const params<Source>& args) {
      const auto held_plan = archpolicy::prepare<topk_held<Source>>(ctx.overrides.cap);
      if (!held_plan) return held_plan.status();
      const row_classes classes = classes_for(s, p, ctx.memory.data(), held_plan.policy().threads);
      // A step that has nothing to launch succeeds. The first one's status is returned, so that `explain` names the
      // path.
      status outcome = classify(plan, classes, args, ctx);
      for (int step = 0; step < steps && outcome.ok(); ++step) {
        if (const status next = launch_step(step, held_plan, s, p, classes, args, ctx); !next.ok()) outcome = next;
      }
      return outcome;
    });
  }

 private:
  static constexpr int steps = 5;

  static row_classes classes_for(const schedule& s, const problem& p, unsigned char* data, unsigned held_threads) {
    // A block of the held path is as large as its longest row needs, which short ones then waste. So it has two
    // classes.
    const auto past = [=](unsigned share) { return max_of(held_threads * held_items / share, max_lanes_length) + 1; };
    return {{s.has_short_classes ? max_lanes_length + 1 : 0, s.has_short_classes ? past(8) : 0,
             min_of(past(2), min_split_length), min_split_length},
            s.counts.in(data),
            s.lists.in(data),
            static_cast<unsigned>(ceil_div<std::int64_t>(p.rows, topk_ragged::threads)),
            s.assignments.in(data),
            s.grid_blocks,
            reinterpret_cast<uint4*>(s.split.rows.in(data)),
            static_cast<unsigned>(s.split.rows.bytes / sizeof(uint4))};
  }

  template <class Plan, class Context>
  static status classify(const Plan& plan, const row_classes& classes, const params<Source>& args, const Context& ctx) {
    if (classes.sorting_blocks > 1) {
      auto* const counts = reinterpret_cast<unsigned char*>(classes.counts);
      if (status cleared = clear_by_memset(counts, sizeof(class_counts), ctx.stream); !cleared.ok()) return cleared;
    }
    return plan.launch(classes.sorting_blocks + ceil_div<std::int64_t>(classes.state_vectors, topk_ragged::threads),
                       ctx.stream, args, classes);
  }

  // The steps take the classes from the longest rows down, and then the rows of the lanes.
  template <class HeldPlan, class Context>
  static status launch_step(int step, const HeldPlan& held_plan, const schedule& s, const problem& p,
                            const row_classes& classes, const params<Source>& args, const Context& ctx) {
    const int list = splittable - step;
    if (list == splittable) {
      return archpolicy::prepare_for<by_grid>(p.items(), ctx.overrides.cap)
          .launch(s.grid_blocks, ctx.stream, args, {}, s.split.in(ctx.memory.data(), 1, classes.assignments));
    }
    if (list <= short_held && !s.has_short_classes) return {};
    if (list < short_held) {
      return topk_lanes<Source>::launch_on(archpolicy::prepare<topk_lanes<Source>>(ctx.overrides.cap), args, p,
                                           min_of<std::int64_t>(p.length, max_lanes_length), false, true, ctx.stream);
    }
    if (p.length < classes.min_length[list]) return {};

    // The blocks that can be resident take the listed rows by ticket.
    const auto blocks_for = [&](std::int64_t per_sm) {
      return grid(min_of(p.rows, per_sm * held_plan.device().sm_count));
    };
    const row_list rows{classes.counts->rows + list, classes.lists + list * p.rows, classes.counts->taken + list};
    if (list == by_block) {
      // The buffer has room for three candidates for each winner, if that leaves half of the SM.
      const auto plan = archpolicy::prepare<topk_block<Source, true>>(ctx.overrides.cap);
      const int most = min_of(plan.max_shared_bytes(), largest_buffer(plan.device().smem_per_sm));
      const int bytes = max_of(min_buffer(plan.policy()), clamp_count(3 * p.largest_k() * candidate_bytes<T>, most));
      return plan.launch(blocks_for(plan.blocks_per_sm()).with_shared_bytes(bytes), ctx.stream, args, {},
                         bytes / candidate_bytes<T>, rows);
    }
    const auto length = clamp<std::int64_t>(p.length, 1, classes.min_length[list + 1] - 1);
    const std::int64_t resident_items =
        std::int64_t{held_plan.blocks_per_sm()} * held_plan.policy().threads * held_items;
    return topk_held<Source>::launch_on(held_plan,
                                        blocks_for(resident_items / round_up<std::int64_t>(length, held_per_warp)),
                                        args, length, false, rows, ctx.stream);
  }

  // One block reads a shorter row in the time that the grid path's passes take longer.
  static constexpr unsigned min_split_length = 128 * 1024 / sizeof(T);
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
