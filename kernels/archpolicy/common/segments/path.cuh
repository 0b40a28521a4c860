// The path of a reduce or a scan over segments. The host knows only their number, and the device divides the work. The
// map of this folder:
//
//   path.cuh      this file
//   order.cuh     what a job has, and the order in which a segment's items are joined
//   chunk.cuh     a warp's work on what it loads at once
//   walk.cuh      a warp's or a block's way through one segment
//   windows.cuh   the kernel in which warps take many segments
//   blocks.cuh    the kernel in which blocks take few segments, or the long ones of many
//   lists.cuh     the scratch of both
#pragma once

#include <archpolicy/common/host/clear.cuh>
#include <archpolicy/common/host/segments.cuh>
#include <archpolicy/common/segments/blocks.cuh>
#include <archpolicy/common/segments/windows.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

template <class Job>
struct segments_family : path_family {
  using job = Job;
  using order = segment_order<Job>;
  using partial = typename Job::partial;
  static constexpr int widest = max_of(sizeof(typename order::item), sizeof(partial));
  static_assert(widest <= 128, "archpolicy: segments take items and results of at most 128 bytes");
  static_assert(std::is_default_constructible_v<typename order::item> && std::is_default_constructible_v<partial>,
                "archpolicy: give the type that is reduced or scanned a default constructor");
  static constexpr const char* type_class = Job::type_class;

  // A reduce's chunk of narrow items and its indices fit 64 registers. A wide type gets all that it wants.
  __host__ __device__ static constexpr int usual_blocks(target t) {
    const int registers = widest <= 4 && !Job::is_scan ? 64 : widest <= 8 ? 80 : 128;
    return widest <= 16 ? blocks_per_sm(t.limits(), order::threads, 24 << 10, registers) : 0;
  }
};

template <class Job>
struct segment_windows : segments_family<Job> {
  struct policy {
    static constexpr int threads = segment_order<Job>::threads;
    int min_blocks;
    int waves;  // A warp has fewer than 32 segments until the warps make so many waves.
    bool dependent_launch;
    ARCHPOLICY_FIELDS(min_blocks, waves, dependent_launch);
  };
  static constexpr const char* name = Job::is_scan ? "scan_segment_windows" : "reduce_segment_windows";

  // One wave would be the quickest on short segments, but would leave SMs idle at the end of longer ones.
  __host__ __device__ static constexpr policy select(target t) {
    return {segments_family<Job>::usual_blocks(t), 2, t.has(feature::griddepcontrol)};
  }

  template <class Arch>
  __device__ static void run(Arch arch, const Job& job, const segment_lists<typename Job::partial>& lists,
                             int per_warp) {
    using window = segment_window<Arch, Job>;
    constexpr int warps = segment_order<Job>::warps;
    __shared__ typename window::storage storage[warps];
    archpolicy::release_next_kernel(arch);
    const std::int64_t first = (std::int64_t{blockIdx.x} * warps + warp_index()) * per_warp;
    const int count = archpolicy::shuffle(clamp_count(job.shape.count - first, per_warp), 0);
    if (count > 0) window::run(storage[warp_index()], job, lists, first, count);
  }
};

// Its problem is a `batch` whose length is the number of segments.
template <class Job>
struct segments_path : segments_family<Job> {
  using order = segment_order<Job>;
  using partial = typename Job::partial;

  struct policy {
    static constexpr int threads = order::threads;
    int min_blocks;
    int few_per_sm;  // Up to so many segments for each SM take one launch.
    bool dependent_launch;
    ARCHPOLICY_FIELDS(min_blocks, few_per_sm, dependent_launch);
    static constexpr const char* retired_fields = "items vectors light_tiles few_tiles";
  };

  // Each block reads all the offsets, which by then takes as long as two more launches.
  __host__ __device__ static constexpr policy select(target t) {
    return {segments_family<Job>::usual_blocks(t), 64, t.has(feature::griddepcontrol)};
  }

  template <class Arch>
  __device__ static void run(Arch, const Job& job, const segment_lists<partial>& lists, unsigned helpers, int shares) {
    __shared__ typename segment_blocks<Arch, Job>::storage storage;
    segment_blocks<Arch, Job>(storage, job, lists, shares).run(helpers);
  }

  struct schedule : basic_schedule {
    scratch_array<segment_counters> counters;
    scratch_array<segment_extent> split;
    scratch_array<segment_extent> whole;
    scratch_array<partial> span_totals;
    unsigned whole_room;
    int helpers;
  };

  // The scratch serves any device, any policy, and any smaller number of segments. Long segments that overflow the list
  // are so many that a warp for each fills the GPU.
  static schedule lay_out(std::int64_t count) {
    schedule s{};
    if (count == 0) return s;
    s.whole_room = clamp_count(count, 1 << 15);
    s.counters = s.scratch.template add<segment_counters>(1);
    s.split = s.scratch.template add<segment_extent>(max_split_segments);
    s.whole = s.scratch.template add<segment_extent>(s.whole_room);
    s.span_totals = s.scratch.template add<partial>(clamp_count(count, max_split_segments) * order::max_spans);
    return s;
  }

  static std::size_t scratch_up_to(target, std::int64_t count) { return lay_out(count).scratch.bytes(); }

  static schedule schedule_for(const resources<policy>& at, const batch& problem) {
    schedule s = lay_out(problem.length);
    s.helpers = at.blocks_per_row != 0 ? at.blocks_per_row : static_cast<int>(at.resident_blocks());
    return s;
  }

  template <class Context>
  static void load_helpers() {
    detail::load_kernel<segment_windows<Job>>();
    detail::load_clearing<Context>();
  }

  template <class Plan, class Context, class Windows = segment_windows<Job>>
  static status launch(const Plan& plan, const schedule& s, const batch& problem, const Job& job, const Context& ctx) {
    const std::int64_t count = problem.length;
    if (count == 0) return status::success(plan.explain());
    unsigned char* const memory = ctx.memory.data();
    const int sm_count = plan.device().sm_count;
    const int shares = clamp(sm_count, 2, max_split_segments);
    segment_lists<partial> lists{s.counters.in(memory), nullptr, s.split.in(memory), s.span_totals.in(memory),
                                 s.whole_room};
    if (count <=
        min_of<std::int64_t>(std::int64_t{plan.policy().few_per_sm} * sm_count, max_read_segments * order::threads)) {
      // Blocks without a segment start only to help with long ones, and each costs a short call a nanosecond.
      const int helpers = clamp_count(max_of<std::int64_t>(count, (Job::is_scan ? 3 : 2) * sm_count), s.helpers);
      const grid blocks(max_of<std::int64_t>(helpers, ceil_div<std::int64_t>(count, max_dealt_segments)));
      return plan.launch(blocks.without_overlap(), ctx.stream, job, lists, helpers, shares);
    }

    const auto windows = archpolicy::prepare<Windows>();
    if (!windows) return windows.status();
    const bool overlaps = windows.policy().dependent_launch && windows.target().has(feature::griddepcontrol);
    if (status cleared = detail::clear_quickly(memory, s.counters.end(), overlaps, ctx); !cleared.ok()) return cleared;
    lists.whole = s.whole.in(memory);
    const std::int64_t warps =
        std::int64_t{sm_count} * windows.blocks_per_sm() * order::warps * max_of(windows.policy().waves, 1);
    // Several windows for a warp save it partly empty rounds, but need still more waves to even out.
    const int per_warp =
        max_of(clamp_count(ceil_div(count, warps), warp_size), clamp_count(count / (8 * warps), 4 * warp_size));
    const status first =
        windows.launch(ceil_div<std::int64_t>(count, per_warp * order::warps), ctx.stream, job, lists, per_warp);
    return first.ok() ? plan.launch(s.helpers, ctx.stream, job, lists, s.helpers, shares) : first;
  }
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
