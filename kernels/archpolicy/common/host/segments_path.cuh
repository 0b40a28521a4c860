// The base of the path of a reduce or a scan over segments. The host knows only their number, so there is one path, and
// the device divides the work. common/device/segment_walk.cuh says what a `Job` has.
#pragma once

#include <archpolicy/common/device/segment_passes.cuh>
#include <archpolicy/common/host/path.cuh>
#include <archpolicy/common/host/segments.cuh>
#include <archpolicy/common/host/sizing.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// Its problem is a `batch` whose length is the number of segments.
template <class Job>
struct segments_path : path_family {
  using partial = typename Job::partial;
  using item = item_of<decltype(Job::in)>;
  static constexpr int widest = greater<int>(sizeof(item), sizeof(partial));
  static_assert(widest <= 128, "archpolicy: segments take items and results of at most 128 bytes");
  static_assert(std::is_default_constructible_v<item> && std::is_default_constructible_v<partial>,
                "archpolicy: give the type that is reduced or scanned a default constructor");

  struct policy {
    int threads;
    int items;        // For each lane in a tile. It is odd.
    int vectors;      // The loads that a lane has in flight within one long segment.
    int light_tiles;  // The first launch does the windows of up to this many tiles.
    int piece_tiles;  // The most in a piece, unless the pieces would be too many.
    int min_blocks;
    bool dependent_launch;  // The second launch overlaps the first.
    static constexpr bool waits_in_run = true;
    ARCHPOLICY_FIELDS(threads, items, vectors, light_tiles, piece_tiles, min_blocks, dependent_launch);
  };
  static constexpr const char* type_class = Job::type_class;

  // A scan reads some of a piece twice, so the pieces in flight must stay in L2. A reduce has one piece for each warp.
  __host__ __device__ static constexpr policy select(target t) {
    const int threads = widest <= 32 ? 256 : 128;
    const int items = (clamp(84 / greater(widest, 4), 1, 21) - 1) | 1;
    const int blocks = widest <= 8 ? blocks_per_sm(t.limits(), threads, 0, decltype(Job::scan)::is_sum ? 80 : 128) : 0;
    return {threads,
            items,
            clamp(128 / greater(widest, 16), 1, 8),
            8,
            Job::is_scan ? 2 : 1 << 20,
            blocks,
            t.has(feature::griddepcontrol)};
  }

  template <class Arch>
  __device__ static void run(Arch arch, const Job& job, const segment_plan<partial>& plan, bool is_first) {
    static_assert((Arch::policy.threads & (Arch::policy.threads - 1)) == 0,
                  "archpolicy: segments need 'threads' to be a power of two");
    using passes = segment_passes<Arch, Job>;
    __shared__ typename passes::storage storage;
    passes work(storage, job, plan);
    if (is_first) {
      archpolicy::release_next_kernel(arch);
      work.do_light_windows();
    } else {
      archpolicy::wait_for_previous_kernel(arch);
      work.do_heavy_windows();
    }
  }

  struct schedule : basic_schedule {
    int blocks;
    segment_plan<partial> plan;
    scratch_array<unsigned> tickets_taken;
    scratch_array<tile_status<partial>> statuses;
    scratch_array<std::int64_t> block_totals;
    scratch_array<std::int64_t> window_ends;
  };

  static constexpr int most_warps = 1 << 14;
  static constexpr int most_pieces = lesser<int>(most_chained_pieces, (512 << 10) / sizeof(tile_status<partial>));

  // The scratch serves any device, any policy, and any smaller number of segments.
  static schedule lay_out(std::int64_t count) {
    schedule s{};
    if (count == 0) return s;
    s.tickets_taken = s.scratch.template add<unsigned>(1);
    s.statuses = s.scratch.template add<tile_status<partial>>(chain_statuses(most_pieces));
    s.block_totals =
        s.scratch.template add<std::int64_t>(clamp_count(count, max_threads_per_block * totals_per_thread));
    s.window_ends = s.scratch.template add<std::int64_t>(
        greater<std::int64_t>(clamp_count(count, most_warps), ceil_div<std::int64_t>(count, most_window_segments)));
    return s;
  }

  static std::size_t scratch_up_to(target, std::int64_t count) { return lay_out(count).scratch.bytes(); }

  static schedule schedule_for(const resources<policy>& at, const batch& problem) {
    const std::int64_t count = problem.length;
    schedule s = lay_out(count);
    if (count == 0) return s;
    const int warps = at.policy.threads / warp_size;
    s.blocks = clamp_count(at.resident_blocks(), lesser(at.policy.threads * totals_per_thread, most_warps / warps));
    if (at.blocks_per_row > 0) s.blocks = lesser(s.blocks, at.blocks_per_row);
    auto& plan = s.plan;
    plan.window_size = clamp_count(ceil_div<std::int64_t>(count, s.blocks * warps), most_window_segments);
    plan.windows = ceil_div<std::int64_t>(count, plan.window_size);
    plan.team_warps = static_cast<int>(floor_power_of_two(lesser<std::int64_t>(s.blocks * warps / count, warps)));
    plan.light_places = plan.team_warps * at.policy.light_tiles * at.policy.items * warp_size;
    plan.block_windows =
        plan.window_size == 1 ? warps / plan.team_warps : ceil_div<std::int64_t>(plan.windows, s.blocks);
    plan.first_blocks = static_cast<int>(ceil_div(plan.windows, plan.block_windows));
    plan.most_pieces = at.policy.piece_tiles < 1 << 20 ? most_pieces : lesser(most_pieces, s.blocks * warps);
    return s;
  }

  template <class Plan, class Call>
  static status launch(const Plan& plan, const schedule& s, const batch&, const Job& job, const Call& how) {
    unsigned char* const memory = how.memory.data();
    segment_plan<partial> both = s.plan;
    both.window_ends = s.window_ends.in(memory);
    both.block_totals = s.block_totals.in(memory);
    both.tickets_taken = s.tickets_taken.in(memory);
    both.statuses = s.statuses.in(memory);
    // Blocks without windows help to clear the statuses.
    const int first_blocks = greater(both.first_blocks, s.blocks / 4);
    const status first = plan.launch(grid(first_blocks).without_overlap(), how.stream, job, both, true);
    return first.ok() ? plan.launch(s.blocks, how.stream, job, both, false) : first;
  }
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
