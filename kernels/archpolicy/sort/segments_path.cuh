// Segments, whose lengths only the device knows. The first kernel sorts the shortest and lists the rest by length. The
// kernel of the teams' path sorts those that a block holds, and lists the tiles of longer ones for the radix kernel. If
// each segment can have a warp, the teams need no lists, and the first kernel is left out.
//
// Only the spare array is needed. The lists get what scratch is left, and make it faster. The count of items only sizes
// them, since CUB's users often give another.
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

  // What the lists may take unless the caller gives more. They seldom fill it. With a spare array of the caller's, CUB
  // takes nothing, and we take 1/52 of a large input, which is under 2%.
  static std::int64_t usual_room(const problem& p) {
    const std::int64_t data_bytes = p.length * sort_segments::item_bytes;
    return max_of<std::int64_t>(8 << 20, p.has_spare ? data_bytes / 52 : 4 * data_bytes);
  }

  // The lists must agree with this file's policies for the other two kernels, so the template's argument keeps the
  // function local to it.
  template <class Local = context>
  static schedule schedule_for(const resources<policy>& at, const problem& p) {
    // Lists that are fitted to some room leave part of it free, so those of a query are tried first.
    const schedule usual = lay_out<Local>(at, p, -1);
    const auto bytes = static_cast<std::int64_t>(usual.scratch.bytes());
    return p.room < 0 || (bytes <= p.room && p.room < bytes + usual_room(p)) ? usual : lay_out<Local>(at, p, p.room);
  }

  // `given` is the bytes of scratch, or -1 for the usual.
  template <class Local>
  static schedule lay_out(const resources<policy>& at, const problem& p, std::int64_t given) {
    const auto team = archpolicy::policy_of<teams>(at.code);
    const auto tile = archpolicy::policy_of<radix>(at.code);
    const int warp_items = warp_size * team.items;
    const int block_items = team.threads * team.items;
    if (at.policy.longest > warp_items) return refuse<schedule>("the lanes take longer segments than a warp holds");
    schedule s{};
    s.spread(at, p.length > 0 ? p.segment_count : 0);
    if (s.blocks == 0) return s;

    // The spare array comes first, and the lists share the room that is left.
    const std::int64_t spare_items = p.has_spare || p.length <= block_items ? 0 : p.length;
    scratch_layout spare;
    scratch_arrays<Keys, Value>::add_to(spare, spare_items);
    // This covers the counters, and the padding of each array.
    constexpr std::int64_t fixed_bytes = 4096;
    const std::int64_t room =
        (given < 0 ? usual_room(p) : given - static_cast<std::int64_t>(spare.bytes())) - fixed_bytes;
    work_lists& sizes = s.sizes;
    sizes.warp_items = warp_items;
    if (room > 0) {
      // Each list of spans gets up to an eighth of the room.
      const auto longer_than = [&](int length) { return min_of(p.segment_count, p.length / (length + 1)); };
      const std::int64_t max_spans = min_of<std::int64_t>(room / 8 / sizeof(span), 0x7fffffff);
      sizes.warps_room = static_cast<unsigned>(min_of(longer_than(at.policy.longest), max_spans));
      sizes.blocks_room = static_cast<unsigned>(min_of(longer_than(warp_items), max_spans));
      const std::int64_t rest = room - (std::int64_t{sizes.warps_room} + sizes.blocks_room) * sizeof(span);

      // The tiles of the whole array come first. A long segment also takes a histogram, and part of one more tile.
      constexpr std::int64_t tile_bytes = digit_values * sizeof(std::uint64_t) + sizeof(tile_span);
      const std::int64_t histogram_bytes = p.digits * digit_values * sizeof(big_count);
      const std::int64_t whole_tiles = radix::tiles_up_to(tile, at.sm_count, p.length);
      const std::int64_t fitting = max_of(rest - whole_tiles * tile_bytes, rest / 8) / (histogram_bytes + tile_bytes);
      const std::int64_t tiled = min_of(longer_than(block_items), fitting);
      const std::int64_t tiles = min_of(whole_tiles + tiled, (rest - tiled * histogram_bytes) / tile_bytes);
      sizes.histograms_room = static_cast<unsigned>(min_of(tiled, radix::max_tiles));
      sizes.tiles_room = static_cast<unsigned>(tiled > 0 ? min_of(tiles, radix::max_tiles) : 0);
      sizes.min_tiled = tiled < longer_than(block_items) ? p.length / (tiled + 1) + 1 : 0;
      sizes.tile_items = radix::tile_items_for(tile, at.sm_count, p.length);
      sizes.histogram_size = p.digits * digit_values;
      s.counts = s.scratch.template add<list_counts>(1);
    }

    // Lay out the arrays. The counts and the radix kernel's counters come first, so that one clearing covers both.
    if (sizes.tiles_room > 0) {
      s.arrays = radix::layout::add_to(s.scratch, p, sizes.histograms_room, sizes.tiles_room);
    } else {
      s.arrays.spare = scratch_arrays<Keys, Value>::add_to(s.scratch, spare_items);
    }
    s.for_warps = s.scratch.template add<span>(sizes.warps_room);
    s.for_blocks = s.scratch.template add<span>(sizes.blocks_room);
    s.tiles = s.scratch.template add<tile_span>(sizes.tiles_room);
    return s;
  }

  template <class Context>
  static void load_helpers() {
    detail::load_kernel<teams>();
    detail::load_kernel<radix>();
    detail::load_clearing<Context>();
  }

  template <class Plan, class Context>
  static status launch(const Plan& plan, const schedule& s, const problem& p,
                       const segments_job<Keys, Value, Spans>& args, const Context& ctx) {
    const auto team_plan = archpolicy::prepare<teams>(ctx.overrides.cap);
    if (!team_plan) return team_plan.status();
    const auto radix_plan = archpolicy::prepare<radix>(ctx.overrides.cap);
    if (!radix_plan) return radix_plan.status();
    if (s.blocks == 0) return status::success(plan.explain());

    unsigned char* const data = ctx.memory.data();
    work_lists lists = s.sizes;
    lists.counts = s.counts.in(data);
    lists.for_warps = s.for_warps.in(data);
    lists.for_blocks = s.for_blocks.in(data);
    lists.tiles = s.tiles.in(data);
    lists.histograms = s.arrays.histograms.in(data);
    radix_work<Keys, Value> work = s.arrays.in(data, p, args);
    const spare_arrays<Keys, Value> spare{work.spare, p.has_spare                  ? max_items
                                                      : work.spare.keys != nullptr ? p.length
                                                                                   : 0};

    // Clear the counts if any list will be filled. Whichever launch comes first is an ordinary one.
    const grid team_blocks = detail::resident_grid(team_plan, p.segment_count, teams::shared_bytes(team_plan.policy()));
    const bool has_lanes = p.segment_count > team_blocks.x * team_plan.policy().threads / warp_size;
    const bool clears = lists.counts != nullptr && (has_lanes || lists.tiles_room > 0);
    if (clears) {
      const std::size_t bytes = max_of(s.counts.end(), s.arrays.counters.end());
      const status cleared = detail::clear_quickly(data, bytes, plan.policy().dependent_launch, ctx);
      if (!cleared.ok()) return cleared;
    }
    // Even where it launches nothing, this status is the one that names the path.
    const grid lane_blocks(has_lanes ? s.blocks : 0);
    const status first = plan.launch(clears ? lane_blocks : lane_blocks.without_overlap(), ctx.stream, args, args.spans,
                                     s.spans_per_warp, lists);
    if (!first.ok()) return first;
    const status second =
        team_plan.launch(clears || has_lanes ? team_blocks : team_blocks.without_overlap(), ctx.stream, args,
                         args.spans, lists, spare, has_lanes ? plan.policy().longest : 0);
    if (!second.ok()) return second;
    if (lists.tiles_room == 0) return first;

    // The radix kernel sorts the tiles that the teams listed.
    work.list = lists.tiles;
    work.listed = &lists.counts->tiles;
    const grid radix_blocks =
        detail::resident_grid(radix_plan, lists.tiles_room, radix::shared_bytes(radix_plan.policy()));
    const status third = radix_plan.launch(radix_blocks, ctx.stream, args, work);
    return third.ok() ? first : third;
  }
};

template <class Keys, class Value, class Begins, class Ends>
static status run_sort(problem p, const segments<Begins, Ends>& parts, const job<Keys, Value>& args, scratch& memory,
                       cudaStream_t stream) {
  if (status valid = detail::check_segments("sort", parts, memory.is_query()); !valid.ok()) return valid;
  const auto plain = detail::unwrap_segments(parts);
  using spans = segment_spans<input_of<Begins>, input_of<Ends>>;
  p.segment_count = parts.count;
  p.room = memory.room();
  const segments_job<Keys, Value, spans> whole{args, {plain.count, plain.begins, plain.ends}};
  return detail::run_path<sort_segments<Keys, Value, spans>>(p, whole, {memory, stream});
}

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
