// The two paths and the chooser of any algorithm that reads one array in tiles, each of which needs the total of those
// before it. Both paths read an item once, and write a tile only after all before it have been read. A `Job` has:
//
//   total, prefix                      The types of a tile's total, and of the total of all before a tile.
//   append()                           Returns an `appender` of the one to the other.
//   prefetch(arch, range)              Asks L2 for those items.
//   is_in_place()                      Whether an output may lie within an input.
//   length                             Its items.
//   tiles<Arch, Items, Stages>         The `Tiles` of `run_tile_ring`, whose `tile` is an `item_range`.
//   shared_bytes(tile_items, stages)   The dynamic shared memory of those.
//   item_step, max_thread_items        A thread has an odd multiple of the first in items, up to the second.
//   ring_threads                       The threads of a block of the ring, where their tiles fit.
//   type_class
#pragma once

#include <archpolicy/common/device/l2_hints.cuh>
#include <archpolicy/common/device/staged_input.cuh>
#include <archpolicy/common/host/chooser.cuh>
#include <archpolicy/common/host/ring_schedule.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

struct tile_thresholds {
  int block_max_items;  // A longer input takes the grid, as does one that no block holds.
  ARCHPOLICY_FIELDS(block_max_items);
  static constexpr const char* retired_fields = "cluster_max_items";
};

template <class Job>
struct tile_family : path_family {
  static constexpr const char* type_class = Job::type_class;
  static constexpr int shared_alignment = stage_layout::shared_alignment;

  // The most shared memory that a block has beside its stages.
  __host__ __device__ static constexpr int static_bytes(int threads) {
    return 512 + (4 + 2 * threads / warp_size) * sizeof(typename Job::total);
  }

  __host__ __device__ static constexpr bool fits(int threads, int items, int stages, int room) {
    return items >= 1 && items <= Job::max_thread_items &&
           Job::shared_bytes(threads * items, stages) + static_bytes(threads) <= room;
  }

  // The most items for each thread within `room`, or 0. An odd count of words spreads a warp over all the banks.
  __host__ __device__ static constexpr int items_in(int room, int threads, int stages) {
    int items = 0;
    for (int more = Job::item_step; fits(threads, more, stages, room); more += 2 * Job::item_step) items = more;
    return items;
  }
};

// One launch and no scratch, for what one block holds.
template <class Job>
struct tile_block : tile_family<Job> {
  using sizes = tile_family<Job>;

  struct policy {
    int threads;
    int items;  // For each thread.
    ARCHPOLICY_FIELDS(threads, items);
  };

  __host__ __device__ static constexpr bool accepts(const policy& p, target t) {
    return sizes::fits(p.threads, p.items, 1, portable_room(t));
  }

  // A block's time is all latency, so it has many threads with few items each.
  __host__ __device__ static constexpr policy select(target t) {
    constexpr int room = (Job::item_step > 1 ? 16 : 48) * 1024;
    int threads = threads_to_fill(t, 4);
    while (threads > warp_size && sizes::items_in(room, threads, 1) < 3) threads /= 2;
    return {threads, sizes::items_in(room, threads, 1)};
  }

  template <class Arch>
  __device__ static void run(Arch, const Job& job) {
    using local_tiles = typename Job::template tiles<Arch, Arch::policy.items, 1>;
    __shared__ typename local_tiles::storage storage;
    local_tiles tiles(storage, job);
    const item_range all{0, static_cast<int>(job.length)};
    tiles.start_load(all, 0);
    tiles.wait_for_load(0);
    tiles.finish(all, optional_total<typename Job::prefix>{}, tiles.scan_threads(all, 0).exclusive, 0);
  }

  static bool suits(const tile_thresholds& p, const device&, target, const batch& shape) {
    return shape.length <= p.block_max_items;
  }

  using schedule = basic_schedule;

  static schedule schedule_for(const resources<policy>& at, const batch& shape) {
    const int tile = at.policy.threads * at.policy.items;
    if (shape.length > tile) return refuse<schedule>("the input does not fit a block");
    if (Job::shared_bytes(tile, 1) > at.max_shared_bytes) return refuse<schedule>("a tile does not fit shared memory");
    return {};
  }

  template <class Plan, class Context>
  static status launch(const Plan& plan, const schedule&, const batch&, const Job& job, const Context& ctx) {
    const policy& p = plan.policy();
    return plan.launch(grid(1).with_shared_bytes(Job::shared_bytes(p.threads * p.items, 1)), ctx.stream, job);
  }
};

// Any length on any target, through a ring of tiles in shared memory.
template <class Job>
struct tile_grid : tile_family<Job> {
  using sizes = tile_family<Job>;
  using total = typename Job::total;

  struct policy {
    int threads;
    int items;              // For each thread.
    int stages;             // The tiles in the ring.
    bool dependent_launch;  // The kernel starts while its scratch is being cleared.
    int min_blocks;
    static constexpr bool waits_in_run = true;
    ARCHPOLICY_FIELDS(threads, items, stages, dependent_launch, min_blocks);
  };

  __host__ __device__ static constexpr bool accepts(const policy& p, target t) {
    return p.stages >= 3 && sizes::fits(p.threads, p.items, p.stages, portable_room(t));
  }

  __host__ __device__ static constexpr policy select(target t) {
    const int stages = has_small_ring(t) ? 3 : 4;
    const int room = ring_room(t);
    int threads = has_small_ring(t) ? 128 : Job::ring_threads;
    while (threads > warp_size && sizes::items_in(room, threads, stages) < 3) {
      threads = round_up(threads / 2, warp_size);
    }
    return {threads, max_of(sizes::items_in(room, threads, stages), 1), stages, t.has(feature::griddepcontrol),
            sizeof(total) <= 16 ? 2 : 0};
  }

  template <class Arch>
  __device__ static void run(Arch arch, const Job& job, unsigned count, bool in_place, ring_scratch<total> memory) {
    constexpr policy p = Arch::policy;
    using local_tiles = typename Job::template tiles<Arch, p.items, p.stages>;
    struct ring_tiles : local_tiles {
      std::int64_t length;

      __device__ item_range locate(unsigned, unsigned index) const {
        constexpr int size = Arch::policy.threads * Arch::policy.items;
        const std::int64_t first = std::int64_t{index} * size;
        return {first, clamp_count(length - first, size)};
      }
    };
    __shared__ typename local_tiles::storage storage;
    ring_tiles tiles{local_tiles(storage, job), job.length};
    // Some block is about to draw this tile. The input is ready, since the launch that clears the scratch is an
    // ordinary one.
    if (p.dependent_launch && threadIdx.x < warp_size) job.prefetch(arch, tiles.locate(0, blockIdx.x));
    archpolicy::wait_for_previous_kernel(arch);
    const auto append = job.append();
    const optional_total<typename Job::prefix> nothing{};
    detail::run_tile_ring<p.threads, p.stages>(arch, tiles, append, nothing, 1, count, memory, in_place);
  }

  using schedule = ring_schedule<total>;

  // An empty input has a tile too, which writes the count.
  static std::int64_t tiles_in(const policy& p, std::int64_t length) {
    return max_of<std::int64_t>(ceil_div<std::int64_t>(length, p.threads * p.items), 1);
  }

  static schedule schedule_for(const resources<policy>& at, const batch& shape) {
    const policy& p = at.policy;
    return schedule::of(at, tiles_in(p, shape.length), Job::shared_bytes(p.threads * p.items, p.stages));
  }

  template <class Context>
  static void load_helpers() {
    detail::load_clearing<Context>();
  }

  template <class Plan, class Context>
  static status launch(const Plan& plan, const schedule& s, const batch&, const Job& job, const Context& ctx) {
    const std::int64_t tiles = tiles_in(plan.policy(), job.length);
    return s.launch(plan, tiles, ctx, job, static_cast<unsigned>(tiles), job.is_in_place());
  }
};

// The base of a chooser between those two.
template <class Job, class Block, class Grid>
struct tile_chooser : path_family {
  using policy = tile_thresholds;
  using paths = path_list<Block, Grid>;
  static constexpr const char* type_class = Job::type_class;

  __host__ __device__ static constexpr policy select(target t) {
    const auto tile = Block::select(t);
    return policy{tile.threads * tile.items};
  }

  // The scratch that serves up to `length` items.
  static std::size_t scratch_up_to(target code, std::int64_t length) {
    return typename Grid::schedule{}.add_arrays(
        detail::max_over_policies<Grid>(code, [length](auto p) { return Grid::tiles_in(p, length); }));
  }
};

// The `item_step` and `max_thread_items` of a job with these inputs. Narrow items cross shared memory in words, but
// those of an iterator take a register each on their way there.
template <class... Ins>
struct thread_items {
  static constexpr bool all_pointers = ((std::is_pointer_v<Ins> || std::is_same_v<Ins, ones>)&&...);
  template <std::size_t Bytes>
  static constexpr bool all_within = ((std::is_same_v<Ins, ones> || sizeof(item_of<Ins>) <= Bytes) && ...);

  static constexpr int item_step = !all_pointers ? 1 : all_within<1> ? 4 : all_within<2> ? 2 : 1;
  static constexpr int max_thread_items = !all_pointers ? 15 : item_step > 1 ? 64 : 32;
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
