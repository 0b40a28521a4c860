// The base of the path of a reduce or a scan over segments. The host knows only their number, so there is one path, and
// the device divides the work. common/device/segment_walk.cuh says what a `Job` has.
#pragma once

#include <archpolicy/common/device/segment_passes.cuh>
#include <archpolicy/common/host/path.cuh>
#include <archpolicy/common/host/segments.cuh>
#include <archpolicy/common/host/sizing.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

template <class Job>
struct segments_family : path_family {
  using job = Job;
  using partial = typename Job::partial;
  using item = item_of<decltype(Job::in)>;
  static constexpr int widest = max_of<int>(sizeof(item), sizeof(partial));
  static_assert(widest <= 128, "archpolicy: segments take items and results of at most 128 bytes");
  static_assert(std::is_default_constructible_v<item> && std::is_default_constructible_v<partial>,
                "archpolicy: give the type that is reduced or scanned a default constructor");
  static constexpr const char* type_class = Job::type_class;

  // Both launches have this block.
  static constexpr int block_size = widest <= 32 ? 256 : 128;
  static constexpr int usual_items = (clamp(84 / max_of(widest, 4), 1, 21) - 1) | 1;

  __host__ __device__ static constexpr int usual_vectors(int for_numbers) {
    return clamp(for_numbers * vector_bytes / max_of(widest, vector_bytes), 1, for_numbers);
  }

  // A sum fits these registers. A user's operator gets more, and so does any on an SM with little shared memory.
  __host__ __device__ static constexpr int blocks_of(target t, int registers) {
    constexpr int thread_bytes =
        usual_items * sizeof(partial) + (lane_segments + totals_per_thread) * sizeof(std::int64_t);
    if (widest > 8) return 0;
    return blocks_per_sm(t.limits(), block_size, block_size * thread_bytes, Job::pads_with_identity ? registers : 128);
  }
};

// The second launch. It is a kernel of its own because it needs more registers than the first.
template <class Job>
struct segment_pieces : segments_family<Job> {
  using sizes = segments_family<Job>;

  struct policy {
    static constexpr int threads = sizes::block_size;
    int items;        // For each lane in a tile. It is odd.
    int vectors;      // The loads that a lane has in flight within one long segment.
    int piece_tiles;  // The most in a piece of long segments, unless the pieces would be too many.
    int min_blocks;
    bool dependent_launch;
    static constexpr bool waits_in_run = true;
    ARCHPOLICY_FIELDS(items, vectors, piece_tiles, min_blocks, dependent_launch);
  };
  static constexpr const char* name = Job::is_scan ? "scan_segment_pieces" : "reduce_segment_pieces";
  static constexpr int unbounded = 1 << 20;

  // A scan reads some of a piece twice, so the pieces in flight must stay in L2. A reduce has one piece for each warp.
  __host__ __device__ static constexpr policy select(target t) {
    return {sizes::usual_items, sizes::usual_vectors(Job::is_scan ? 8 : 4), Job::is_scan ? 3 : unbounded,
            sizes::blocks_of(t, 80), t.has(feature::griddepcontrol)};
  }

  template <class Arch>
  __device__ static void run(Arch, const Job& job, const segment_plan<typename Job::partial>& plan) {
    __shared__ typename segment_passes<Arch, Job>::storage storage;
    segment_passes<Arch, Job>(storage, job, plan).do_heavy_windows();
  }
};

// Its problem is a `batch` whose length is the number of segments.
template <class Job>
struct segments_path : segments_family<Job> {
  using sizes = segments_family<Job>;
  using partial = typename Job::partial;

  struct policy {
    static constexpr int threads = sizes::block_size;
    int items;
    int vectors;
    int light_tiles;  // It does the windows of up to this many tiles,
    int few_tiles;    // or of this many if the second launch will have work anyway.
    int min_blocks;
    ARCHPOLICY_FIELDS(items, vectors, light_tiles, few_tiles, min_blocks);
  };

  // Giving work to the second launch costs about as much time as a warp takes over eight tiles.
  __host__ __device__ static constexpr policy select(target t) {
    return {sizes::usual_items, sizes::usual_vectors(Job::is_scan ? 8 : 4), 8, 2,
            sizes::blocks_of(t, Job::is_scan ? 80 : 64)};
  }

  template <class Arch>
  __device__ static void run(Arch arch, const Job& job, const segment_plan<partial>& plan) {
    archpolicy::release_next_kernel(arch);
    __shared__ typename segment_passes<Arch, Job>::storage storage;
    segment_passes<Arch, Job>(storage, job, plan).do_light_windows();
  }

  struct schedule : basic_schedule {
    int blocks;
    segment_plan<partial> plan;
    scratch_array<segment_counters> counters;
    scratch_array<tile_status<partial>> statuses;
    scratch_array<std::int64_t> block_totals;
    scratch_array<std::int64_t> window_ends;
  };

  static constexpr int max_warps = 1 << 14;
  static constexpr int max_pieces = min_of<int>(max_chained_pieces, (512 << 10) / sizeof(tile_status<partial>));

  // The scratch serves any device, any policy, and any smaller number of segments.
  static schedule lay_out(std::int64_t count) {
    schedule s{};
    if (count == 0) return s;
    s.counters = s.scratch.template add<segment_counters>(1);
    s.statuses = s.scratch.template add<tile_status<partial>>(chain_statuses(max_pieces));
    s.block_totals =
        s.scratch.template add<std::int64_t>(clamp_count(count, max_threads_per_block * totals_per_thread));
    s.window_ends = s.scratch.template add<std::int64_t>(
        max_of<std::int64_t>(clamp_count(count, max_warps), ceil_div<std::int64_t>(count, max_window_segments)));
    return s;
  }

  static std::size_t scratch_up_to(target, std::int64_t count) { return lay_out(count).scratch.bytes(); }

  static schedule schedule_for(const resources<policy>& at, const batch& problem) {
    const std::int64_t count = problem.length;
    schedule s = lay_out(count);
    if (count == 0) return s;
    const int warps = at.policy.threads / warp_size;
    s.blocks = clamp_count(at.resident_blocks(), min_of(at.policy.threads * totals_per_thread, max_warps / warps));
    auto& plan = s.plan;
    plan.window_size = clamp_count(ceil_div<std::int64_t>(count, s.blocks * warps), max_window_segments);
    plan.windows = ceil_div<std::int64_t>(count, plan.window_size);
    plan.team_warps = static_cast<int>(floor_power_of_two(min_of<std::int64_t>(s.blocks * warps / count, warps)));
    plan.light_places = plan.team_warps * at.policy.light_tiles * at.policy.items * warp_size;
    plan.few_places = plan.team_warps * at.policy.few_tiles * at.policy.items * warp_size;
    plan.block_windows =
        plan.window_size == 1 ? warps / plan.team_warps : ceil_div<std::int64_t>(plan.windows, s.blocks);
    plan.first_blocks = static_cast<int>(ceil_div(plan.windows, plan.block_windows));
    return s;
  }

  template <class Context>
  static void load_helpers() {
    detail::load_kernel<segment_pieces<Job>>();
  }

  template <class Plan, class Context, class Pieces = segment_pieces<Job>>
  static status launch(const Plan& plan, const schedule& s, const batch&, const Job& job, const Context& ctx) {
    if (s.blocks == 0) return status::success(plan.explain());
    const auto second = archpolicy::prepare<Pieces>();
    if (!second) return second.status();
    const int second_blocks = second.device().sm_count * second.blocks_per_sm();
    unsigned char* const memory = ctx.memory.data();
    segment_plan<partial> both = s.plan;
    both.window_ends = s.window_ends.in(memory);
    both.block_totals = s.block_totals.in(memory);
    both.counters = s.counters.in(memory);
    both.statuses = s.statuses.in(memory);
    both.max_pieces = second.policy().piece_tiles < Pieces::unbounded
                          ? max_pieces
                          : min_of(max_pieces, second_blocks * (policy::threads / warp_size));
    // Blocks without windows help to clear the statuses.
    const status first = plan.launch(max_of(both.first_blocks, s.blocks / 4), ctx.stream, job, both);
    const status ended = first.ok() ? second.launch(second_blocks, ctx.stream, job, both) : first;
    return ended.ok() ? first : ended;
  }
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
