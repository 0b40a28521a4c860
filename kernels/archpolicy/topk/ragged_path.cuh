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
  using T = item_in<Source>;
  using policy = typename classify_rows<Source>::policy;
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
    s.grid_blocks = p.length >= least_split_length ? lesser<unsigned>(2 * sm_count, most_grid_blocks) : 1;
    // A part has at most two shares. A small k lets through about one in 256 of its items.
    const std::int64_t part = 2 * lesser(p.items() / s.grid_blocks, p.length);
    const auto capacity = clamp(greater(2 * p.k, part / 256), by_grid::least_capacity, 4 * by_grid::least_capacity);
    s.split = by_grid::layout::add_to(s.scratch, lesser<std::int64_t>(p.rows, s.grid_blocks / 2), s.grid_blocks,
                                      capacity, p.k);
    s.assignments = s.scratch.template add<block_assignment>(s.grid_blocks);
    s.counts = s.scratch.template add<class_counts>(1);
    s.lists = s.scratch.template add<unsigned>(class_count * p.rows);
    // Two more launches pay once the longer class of the held path would take more than two waves.
    s.has_short_classes = p.rows > std::int64_t{8} * sm_count;
    s.template add_sort<T>(p, at.sm_count);
    return s;
  }

  template <class Plan, class Job, class Call>
  static status launch(const Plan& plan, const schedule& s, const problem& p, const Job& job, const Call& how) {
    return topk::select_then_sort(s, job, how, [&](const params<Source>& call) {
      const auto grid_plan = archpolicy::prepare_for<by_grid>(p.items(), how.overrides.cap);
      const auto held_plan = archpolicy::prepare<topk_held<Source>>(how.overrides.cap);
      const auto lanes_plan = archpolicy::prepare<topk_lanes<Source>>(how.overrides.cap);
      const auto block_plan = archpolicy::prepare<topk_block<Source, true>>(how.overrides.cap);
      const status ready =
          first_failure({grid_plan.status(), held_plan.status(), lanes_plan.status(), block_plan.status()});
      if (!ready.ok()) return ready;

      // A block of the held path is as large as its longest row needs, which short ones then waste. So it has two classes.
      const auto most_held = static_cast<unsigned>(held_plan.policy().threads) * held_items;
      const unsigned longest[] = {max_lanes_length, greater(most_held / 8, max_lanes_length),
                                  greater(most_held / 2, max_lanes_length)};
      unsigned char* const data = how.memory.data();
      row_classes classes{{0, 0, 0, least_split_length},
                          s.counts.in(data),
                          s.lists.in(data),
                          static_cast<unsigned>(ceil_div<std::int64_t>(p.rows, topk_ragged::rows_per_block)),
                          s.assignments.in(data),
                          s.grid_blocks,
                          reinterpret_cast<uint4*>(s.split.rows.in(data)),
                          static_cast<unsigned>(s.split.rows.bytes / sizeof(uint4))};
      for (int i = s.has_short_classes ? short_held : by_block; i < splittable; ++i) classes.least_length[i] = longest[i] + 1;
      status next;
      if (classes.sorting_blocks > 1) next = clear_by_memset(data + s.counts.offset, s.counts.bytes, how.stream);
      if (!next.ok()) return next;
      const status classified = plan.launch(
          classes.sorting_blocks + ceil_div<std::int64_t>(classes.state_vectors, topk_ragged::threads), how.stream, call,
          classes);
      if (!classified.ok()) return classified;

      const auto blocks_for = [&](int per_sm) {
        return grid(lesser<std::int64_t>(p.rows, std::int64_t{per_sm} * plan.device().sm_count));
      };
      const auto list_of = [&](int list) { return row_list{classes.counts->rows + list, classes.lists + list * p.rows, classes.counts->taken + list}; };
      next = grid_plan.launch(s.grid_blocks, how.stream, call, {}, s.split.in(data, 1, classes.assignments));
      if (next.ok() && p.length >= classes.least_length[by_block]) {
        const int capacity = block_plan.policy().shared_bytes / topk_block<Source>::candidate_bytes;
        next = block_plan.launch(blocks_for(block_plan.blocks_per_sm()), how.stream, call, {}, capacity, list_of(by_block));
      }
      for (const int list : {long_held, short_held}) {
        if (!next.ok() || p.length < classes.least_length[list] || (list == short_held && !s.has_short_classes)) continue;
        const auto length = clamp<std::int64_t>(p.length, 1, longest[list + 1]);
        const auto per_sm = static_cast<int>(held_plan.blocks_per_sm() * (most_held / greater<std::int64_t>(length, held_per_warp)));
        next = topk_held<Source>::launch_on(held_plan, blocks_for(per_sm), call, length, false, list_of(list), how.stream);
      }
      if (next.ok() && s.has_short_classes) {
        next = topk_lanes<Source>::launch_on(lanes_plan, call, p, lesser<std::int64_t>(p.length, max_lanes_length), false,
                                             true, how.stream);
      }
      return next.ok() ? classified : next;
    });
  }

 private:
  // One block reads a shorter row in the time that the grid path's passes take longer.
  static constexpr unsigned least_split_length = 128 * 1024 / sizeof(T);
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
