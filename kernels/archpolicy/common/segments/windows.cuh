// The first kernel for many segments. Each warp takes some consecutive ones, in windows of up to 32. It does the short
// ones together, and those of a few chunks one by one. The rest it lists for the kernel of blocks.cuh.
#pragma once

#include <archpolicy/common/segments/lists.cuh>
#include <archpolicy/common/segments/walk.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

template <class Arch, class Job>
class segment_window {
  using order = segment_order<Job>;
  using tile_type = segment_tile<Arch, Job>;
  using lists_type = segment_lists<typename Job::partial>;

 public:
  struct storage {
    typename tile_type::storage tile;
    segment_extent extents[warp_size];  // They wait here, since a chunk leaves no registers for them.
  };

  // The warp's segments are `count` from `first` on.
  __device__ static void run(storage& shared, const Job& job, const lists_type& lists, std::int64_t first, int count) {
#pragma unroll 1
    while (count > 0) {
      const int done = do_window(shared, job, lists, first, count);
      first += done;
      count -= done;
    }
  }

 private:
  // Does the first 32 segments, but may leave the last few short ones to fill the lanes of the next window. Returns the
  // others' count.
  __device__ static int do_window(storage& shared, const Job& job, const lists_type& lists, std::int64_t first,
                                  int all) {
    // Each lane reads the offsets of one segment, and counts the lanes that it needs. An empty one takes a lane too.
    const int lane = static_cast<int>(lane_index());
    const int count = min_of(all, int{warp_size});
    const segment_extent own = lane < count ? detail::extent_of(job.shape, first + lane) : segment_extent{};
    __syncwarp();
    shared.extents[lane] = own;
    const bool is_long = own.length > order::tile_items;
    const int lanes =
        is_long ? warp_size + 1 : max_of(ceil_div(static_cast<int>(own.length), int{order::lane_items}), 1);
    const bool has_teams = warp_uniform(lanes > 1);
    const int lanes_end = has_teams ? warp_prefix_sum(Arch{}, lanes) : lane + 1;
    const unsigned followed =
        __ballot_sync(all_lanes, archpolicy::shuffle(own.begin, lane + 1) == own.begin + own.length);
    unsigned left_long = __ballot_sync(all_lanes, is_long);
    if (left_long != 0) left_long &= ~list(job, lists, own);
    __syncwarp();

    // Take as many consecutive short segments as the lanes hold.
    int done = 0;
#pragma unroll 1
    while (done < count) {
      const int taken = done == 0 ? 0 : archpolicy::shuffle(lanes_end, done - 1);
      const unsigned fitting = __ballot_sync(all_lanes, lane >= done && lane < count && lanes_end - taken <= warp_size);
      const int next = done + max_of(__popc(fitting), 1);
      if (done > 0 && next == count && all > count && fitting != 0) break;
      if (fitting != 0) {
        const unsigned heads =
            has_teams ? warp_sum(Arch{}, (fitting >> lane & 1) != 0 ? 1u << (lanes_end - lanes - taken) : 0) : fitting;
        do_short(shared, job, done, heads, (fitting >> 1 & fitting & ~followed) == 0);
      }
      done = next;
    }

    // Do the long ones that were not listed.
#pragma unroll 1
    for (; left_long != 0; left_long &= left_long - 1) {
      detail::do_by_warp<false>(Arch{}, job, shared.tile, shared.extents[__ffs(static_cast<int>(left_long)) - 1]);
    }
    return done;
  }

  // Bit i of `heads` says that lane i has the start of a segment. Those are the window's from `done` on.
  __device__ static void do_short(storage& shared, const Job& job, int done, unsigned heads, bool is_contiguous) {
    const unsigned earlier_heads = heads & low_bits(lane_index() + 1);
    const segment_extent& own = shared.extents[done + __popc(earlier_heads) - 1];
    const int nth = static_cast<int>(lane_index()) - (31 - __clz(static_cast<int>(earlier_heads)));
    const int position = nth * order::lane_items;
    const int left = static_cast<int>(own.length) - position;
    const segment_extent& last = shared.extents[done + __popc(heads) - 1];
    const std::int64_t origin = shared.extents[done].begin;
    const int staged = is_contiguous ? static_cast<int>(last.begin + last.length - origin) : 0;

    tile_type tile(shared.tile, job);
    [[maybe_unused]] const auto sum =
        tile.reduce({own.begin + position, position, clamp(left, 0, int{order::lane_items}), nth}, origin,
                    archpolicy::shuffle(staged, 0));
    if constexpr (Job::is_scan) {
      tile.scan(job.scan.init);
    } else if (left <= order::lane_items && (left > 0 || nth == 0)) {
      job.finish(own.segment, own.begin, {sum, left > 0});
    }
  }

  // Returns the lanes whose segments it has listed. A warp keeps one that is not much longer than the mean, since the
  // others then take as long, and one for which the lists have no room. Any choice gives the same result, so the first
  // and the last offset may stand for the count of all items.
  __device__ static unsigned list(const Job& job, const lists_type& lists, const segment_extent& own) {
    constexpr std::int64_t always_kept = 4 * order::tile_items;
    constexpr std::int64_t most_kept = 16 * order::tile_items;
    if (!warp_uniform(own.length > always_kept)) return 0;
    auto shape = job.shape;
    const auto all_items = static_cast<std::uint64_t>(max_of<std::int64_t>(
        static_cast<std::int64_t>(shape.ends[shape.count - 1]) - static_cast<std::int64_t>(shape.begins[0]), 0));
    const float mean = __fdividef(static_cast<float>(all_items), static_cast<float>(shape.count));
    const bool is_wanted =
        own.length > most_kept || (own.length > always_kept && static_cast<float>(own.length) > 2 * mean);

    // One block would still be at a segment far above the mean when all else is done. The very longest are sure of
    // room.
    constexpr int half = max_split_segments / 2;
    bool is_listed = false;
    if (own.length > lists_type::template max_whole_length<Job>(all_items, 16 * half) &&
        static_cast<float>(own.length) > 8 * mean) {
      const bool is_longest = own.length > lists_type::template max_whole_length<Job>(all_items, half);
      const unsigned slot = atomicAdd(is_longest ? &lists.counters->longest : &lists.counters->next_longest, 1);
      is_listed = slot < half;
      if (is_listed) lists.split[slot + (is_longest ? 0 : half)] = own;
    }
    const bool asks = is_wanted && !is_listed;
    const unsigned slot = take_slots(&lists.counters->whole, __ballot_sync(all_lanes, asks), asks);
    if (asks && slot < lists.whole_room) {
      lists.whole[slot] = own;
      is_listed = true;
    }
    return __ballot_sync(all_lanes, is_listed);
  }
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
