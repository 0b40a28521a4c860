// The first kernel for many segments. Each warp takes a window of up to 32. It does the short ones together, and those
// of a few chunks one by one. The rest it lists for the kernel of blocks.cuh.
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

  __device__ static void run(storage& shared, const Job& job, const lists_type& lists, std::int64_t first, int count) {
    // Each lane reads the offsets of one segment, and counts the lanes that it needs. An empty one takes a lane too.
    const int lane = static_cast<int>(lane_index());
    const segment_extent own = lane < count ? detail::extent_of(job.shape, first + lane) : segment_extent{};
    shared.extents[lane] = own;
    const bool is_long = own.length > order::tile_items;
    const int lanes =
        is_long ? warp_size + 1 : max_of(ceil_div(static_cast<int>(own.length), int{order::lane_items}), 1);
    const int lanes_end = warp_uniform(lanes > 1) ? warp_prefix_sum(Arch{}, lanes) : lane + 1;
    const unsigned followed =
        __ballot_sync(all_lanes, archpolicy::shuffle(own.begin, lane + 1) == own.begin + own.length);
    unsigned left_long = __ballot_sync(all_lanes, is_long);
    if (left_long != 0) left_long &= ~list(job, lists, own);
    __syncwarp();

    // Take as many consecutive short segments as the lanes hold.
#pragma unroll 1
    for (int done = 0; done < count;) {
      const int taken = done == 0 ? 0 : archpolicy::shuffle(lanes_end, done - 1);
      const unsigned fitting = __ballot_sync(all_lanes, lane >= done && lane < count && lanes_end - taken <= warp_size);
      if (fitting != 0) {
        const unsigned heads = warp_sum(Arch{}, (fitting >> lane & 1) != 0 ? 1u << (lanes_end - lanes - taken) : 0);
        do_short(shared, job, done, heads, (fitting >> 1 & fitting & ~followed) == 0);
      }
      done += max_of(__popc(fitting), 1);
    }

    // Do the long ones that were not listed.
#pragma unroll 1
    for (; left_long != 0; left_long &= left_long - 1) {
      const segment_extent& whole = shared.extents[__ffs(static_cast<int>(left_long)) - 1];
      const auto start = Job::is_scan ? job.scan.init : order::nothing(job);
      [[maybe_unused]] const auto sum =
          detail::walk_spans<1>(Arch{}, job, shared.tile, nullptr, whole, 0, whole.length, start, true);
      if constexpr (!Job::is_scan) {
        if (lane == 0) job.finish(whole.segment, whole.begin, sum);
      }
    }
  }

 private:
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

    bool is_listed = false;
    if (own.length > lists.template max_whole_length<Job>(all_items)) {
      const unsigned slot = atomicAdd(&lists.counters->split, 1);
      is_listed = slot < lists.shares;
      if (is_listed) lists.split[slot] = own;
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
