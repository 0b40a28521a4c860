// Segments, whose lengths only the device knows. The first kernel sorts the shortest and lists the rest by length. The
// kernels of the teams' path and of the radix path then each take their lists, and end at once if those are empty.
// If each segment can have a warp, the teams need no lists, and the first kernel is left out.
#pragma once

#include <archpolicy/common/host/segments.cuh>
#include <archpolicy/sort/lanes_path.cuh>
#include <archpolicy/sort/radix_path.cuh>
#include <archpolicy/sort/teams_path.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sort {

template <class Begins, class Ends>
struct segment_spans {
  std::int64_t count;
  Begins begins;
  Ends ends;

  // An iterator's `[]` need not be const.
  __device__ span operator[](std::int64_t i) const {
    const std::int64_t begin = static_cast<item_of<Begins>>(Begins(begins)[i]);
    const std::int64_t end = static_cast<item_of<Ends>>(Ends(ends)[i]);
    return {begin, end - begin};
  }
};

template <class Keys, class Value, class Spans>
struct segments_job : job<Keys, Value> {
  Spans spans;
};

template <class Keys, class Value, class Spans>
struct sort_segments : lanes_kernel<Keys, Value, Spans> {
  using policy = typename sort_segments::lanes_kernel::policy;
  using teams = teams_kernel<Keys, Value, Spans>;
  using radix = sort_radix<Keys, Value>;
  static constexpr const char* name = "sort_segments";

  struct schedule : sort_segments::lanes_kernel::lanes_schedule {
    work_lists sizes;  // It lacks the pointers.
    scratch_array<list_counts> counts;
    typename radix::layout arrays;
    scratch_array<span> for_warps;
    scratch_array<span> for_blocks;
    scratch_array<tile_span> tiles;
  };

  // The scratch does not shrink as the items or the segments grow. The lists must agree with this file's policies for
  // the other two kernels, so the template's argument keeps the function local to it.
  template <class Local = call>
  static schedule schedule_for(const resources<policy>& at, const problem& p) {
    const auto team = archpolicy::policy_of<teams>(at.code);
    const auto tile = archpolicy::policy_of<radix>(at.code);
    const auto longer_than = [&](int length) { return lesser(p.segment_count, p.length / (length + 1)); };
    const int warp_items = warp_size * team.items;
    const int block_items = team.threads * team.items;
    const std::int64_t long_segments = longer_than(block_items);
    const std::int64_t tiles = long_segments > 0 ? radix::tiles_up_to(tile, at.sm_count, p.length) + long_segments : 0;
    if (at.policy.longest > warp_items) return refuse<schedule>("the lanes take longer segments than a warp holds");
    if (tiles > radix::most_tiles || longer_than(at.policy.longest) > 0x7fffffff) {
      return refuse<schedule>("the lists of segments exceed their 32-bit counts");
    }

    schedule s{};
    s.spread(at, p.length > 0 ? p.segment_count : 0);
    if (s.blocks == 0) return s;
    s.sizes.warps_room = static_cast<unsigned>(longer_than(at.policy.longest));
    s.sizes.blocks_room = static_cast<unsigned>(longer_than(warp_items));
    s.sizes.tiles_room = static_cast<unsigned>(tiles);
    s.sizes.histograms_room = static_cast<unsigned>(long_segments);
    s.sizes.warp_items = warp_items;
    s.sizes.block_items = block_items;
    s.sizes.tile_items = radix::tile_items_for(tile, at.sm_count, p.length);
    s.sizes.histogram_size = p.digits * digit_values;
    s.counts = s.scratch.template add<list_counts>(1);
    if (long_segments > 0) s.arrays = radix::layout::add_to(s.scratch, p, long_segments, tiles);
    s.for_warps = s.scratch.template add<span>(s.sizes.warps_room);
    s.for_blocks = s.scratch.template add<span>(s.sizes.blocks_room);
    s.tiles = s.scratch.template add<tile_span>(tiles);
    return s;
  }

  template <class Plan, class Call>
  static status launch(const Plan& plan, const schedule& s, const problem& p,
                       const segments_job<Keys, Value, Spans>& call, const Call& how) {
    const auto team_plan = archpolicy::prepare<teams>(how.overrides.cap);
    if (!team_plan) return team_plan.status();
    const auto radix_plan = archpolicy::prepare<radix>(how.overrides.cap);
    if (!radix_plan) return radix_plan.status();

    unsigned char* const data = how.memory.data();
    work_lists lists = s.sizes;
    lists.counts = s.counts.in(data);
    lists.for_warps = s.for_warps.in(data);
    lists.for_blocks = s.for_blocks.in(data);
    lists.tiles = s.tiles.in(data);
    lists.histograms = s.arrays.histograms.in(data);
    const bool is_listed =
        p.segment_count > teams::grid_for(team_plan, p.segment_count).x * team_plan.policy().threads / warp_size;
    const bool has_lists = is_listed ? lists.warps_room > 0 : lists.tiles_room > 0;
    if (has_lists) {
      const std::size_t bytes = greater(s.counts.end(), s.arrays.counters.end());
      const status cleared = detail::clear_quickly(data, bytes, plan.policy().dependent_launch, how);
      if (!cleared.ok()) return cleared;
    }
    // Even where it launches nothing, this status is the one that names the path.
    const status first = plan.launch(is_listed ? s.blocks : 0, how.stream, call, call.spans, s.spans_per_warp, lists);
    if (!first.ok() || s.blocks == 0 || (is_listed && !has_lists)) return first;

    const grid blocks = teams::grid_for(team_plan, is_listed ? lists.warps_room : p.segment_count);
    const status second = team_plan.launch(blocks, how.stream, call, call.spans, lists, is_listed);
    if (!second.ok()) return second;
    if (lists.tiles_room == 0) return first;

    radix_work<Keys, Value> work = s.arrays.in(data, p, call);
    work.list = lists.tiles;
    work.listed = &lists.counts->tiles;
    const status third = radix::launch_on(radix_plan, call, work, lists.tiles_room, how);
    return third.ok() ? first : third;
  }
};

template <class Keys, class Value, class Begins, class Ends>
static status run_sort(problem p, const segments<Begins, Ends>& parts, const job<Keys, Value>& call, scratch& memory,
                       cudaStream_t stream) {
  if (status valid = detail::check_segments("sort", parts, memory.is_query()); !valid.ok()) return valid;
  const auto plain = detail::unwrap_segments(parts);
  using spans = segment_spans<input_of<Begins>, input_of<Ends>>;
  p.segment_count = parts.count;
  const segments_job<Keys, Value, spans> whole{call, {plain.count, plain.begins, plain.ends}};
  return detail::run_path<sort_segments<Keys, Value, spans>>(p, whole, {memory, stream});
}

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
