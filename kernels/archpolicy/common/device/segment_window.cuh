// A window: some consecutive segments, whose offsets one warp holds. Its items are theirs, put end to end, and a
// position counts from the first of those.
#pragma once

#include <archpolicy/common/device/iterators.cuh>
#include <archpolicy/common/device/warp.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// More would spread the fixed work on a window over more segments, but their offsets stay in registers.
inline constexpr int lane_segments = 4;
inline constexpr int max_window_segments = lane_segments * warp_size;

// The rest of a segment that a position cuts in two.
struct cut_segment {
  std::int64_t segment;
  std::int64_t earlier;  // Its items before the cut. It is 0 if the position cuts nothing.
  std::int64_t first;    // The index of the item at the cut.
  std::int64_t count;
};

// Slot k of a lane holds segment `first + 32 * k + lane`. All lanes make each call.
template <class Arch, class Segments>
struct segment_window {
  // Work on offsets is most of the cost of short segments, so it has 32 bits where they do.
  using begin_type = decltype(+item_of<decltype(Segments::begins)>{});
  using offset = std::conditional_t<std::is_same_v<begin_type, decltype(+item_of<decltype(Segments::ends)>{})>,
                                    begin_type, std::int64_t>;
  using distance = std::make_unsigned_t<offset>;

  std::int64_t first;
  int count;
  std::int64_t items;
  bool is_contiguous;  // Whether position p is item `origin + p`.
  offset origin;
  offset begin[lane_segments];
  offset end[lane_segments];

  __device__ static int slot(int k) { return k * warp_size + static_cast<int>(lane_index()); }

  __device__ segment_window(Segments shape, std::int64_t index, int size)
      : first(index * size), count(clamp_count(shape.count - first, size)) {
    const offset last = shape.ends[first + count - 1];
    const std::int64_t local = first + lane_index();
#pragma unroll
    for (int k = 0; k < lane_segments; ++k) {
      if (slot(k) >= count) continue;
      begin[k] = shape.begins[local + k * warp_size];
      end[k] = shape.ends[local + k * warp_size];
    }

    // The window is contiguous if each segment ends where the next begins. Slots past the last are empty ones there.
    bool follows = true;
#pragma unroll
    for (int k = lane_segments - 1; k >= 0; --k) {
      if (slot(k) >= count) begin[k] = end[k] = last;
      const offset wrapped = k + 1 < lane_segments ? begin[(k + 1) % lane_segments] : last;
      const offset next =
          archpolicy::shuffle(lane_index() == 0 ? wrapped : begin[k], static_cast<int>(lane_index()) + 1);
      follows &= end[k] >= begin[k] && next == end[k];
    }
    is_contiguous = __all_sync(all_lanes, follows) != 0;
    origin = archpolicy::shuffle(begin[0], 0);
    items = static_cast<std::int64_t>(between(origin, last));
    if (!is_contiguous) {
      std::int64_t local_items = 0;
#pragma unroll
      for (int k = 0; k < lane_segments; ++k) local_items += length(k);
      items = archpolicy::shuffle(archpolicy::warp_reduce(Arch{}, local_items, plus{}), 0);
    }
  }

  __device__ static distance between(offset from, offset to) {
    return static_cast<distance>(to) - static_cast<distance>(from);
  }
  __device__ bool has_items(int k) const { return end[k] > begin[k]; }
  __device__ std::int64_t length(int k) const {
    return has_items(k) ? static_cast<std::int64_t>(between(begin[k], end[k])) : 0;
  }

  // Calls `visit(k, the position of that segment's first item)` for each slot.
  template <class Visit>
  __device__ void for_each_start(Visit visit) const {
    std::int64_t before = 0;
#pragma unroll
    for (int k = 0; k < lane_segments; ++k) {
      auto start = static_cast<std::int64_t>(between(origin, begin[k]));
      if (!is_contiguous && k * warp_size < count) {
        const auto lengths = archpolicy::warp_scan(Arch{}, length(k), plus{});
        start = before + lengths.inclusive - length(k);
        before += lengths.total;
      }
      visit(k, start);
    }
  }

  // The lane that holds the segment which `position` cuts writes it to `cut`.
  __device__ void find_cut(std::int64_t position, cut_segment& cut) const {
    if (lane_index() == 0) cut = {};
    __syncwarp();
    for_each_start([&](int k, std::int64_t start) {
      const std::int64_t earlier = position - start;
      if (earlier > 0 && earlier < length(k))
        cut = {first + slot(k), earlier, static_cast<std::int64_t>(begin[k]) + earlier, length(k) - earlier};
    });
    __syncwarp();
  }
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
