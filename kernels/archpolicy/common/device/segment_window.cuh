// A window: some consecutive segments, whose offsets one warp holds. Their items, put end to end, are its places.
#pragma once

#include <archpolicy/common/device/iterators.cuh>
#include <archpolicy/common/device/warp.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

inline constexpr int lane_segments = 4;
inline constexpr int most_window_segments = lane_segments * warp_size;

// Whether each segment is known to end where the next begins.
template <class Segments>
__device__ __forceinline__ bool is_adjacent([[maybe_unused]] const Segments& shape) {
  if constexpr (std::is_pointer_v<decltype(shape.begins)> &&
                std::is_same_v<decltype(shape.begins), decltype(shape.ends)>) {
    return shape.ends == shape.begins + 1;
  } else {
    return false;
  }
}

// The rest of a segment that a place cuts in two.
struct cut_segment {
  std::int64_t segment;
  std::int64_t earlier;  // Its items before the cut. It is 0 if the place cuts nothing.
  std::int64_t first;    // The index of the item at the cut.
  std::int64_t count;
};

// Slot k of a lane holds segment `first + 32 * k + lane`. All lanes make each call.
struct segment_window {
  std::int64_t first;
  int count;
  std::int64_t places;
  bool is_contiguous;  // Whether place p is item `origin + p`.
  std::int64_t origin;
  std::int64_t begin[lane_segments];  // The index of the first item.
  std::int64_t start[lane_segments];  // The place of that item.
  std::int64_t length[lane_segments];

  __device__ static int slot(int k) { return k * warp_size + static_cast<int>(lane_index()); }

  template <class Arch, class Segments>
  __device__ void load(Arch arch, Segments shape, std::int64_t index, int size) {
    first = index * size;
    count = clamp_count(shape.count - first, size);
    bool ascends = detail::is_adjacent(shape);
    std::int64_t end = 0;
#pragma unroll
    for (int k = 0; k < lane_segments; ++k) {
      // A slot past the last segment reads that one, so that no branch comes between the loads.
      const std::int64_t segment = first + lesser(slot(k), count - 1);
      begin[k] = static_cast<std::int64_t>(shape.begins[segment]);
      end = static_cast<std::int64_t>(shape.ends[segment]);
      ascends &= end >= begin[k];
      length[k] = slot(k) < count && end > begin[k] ? end - begin[k] : 0;
    }
    is_contiguous = __all_sync(all_lanes, ascends) != 0;
    origin = archpolicy::shuffle(begin[0], 0);
    if (is_contiguous) {
      places = archpolicy::shuffle(end, warp_size - 1) - origin;
#pragma unroll
      for (int k = 0; k < lane_segments; ++k) start[k] = begin[k] - origin;
      return;
    }
    places = 0;
    bool follows = true;
#pragma unroll
    for (int k = 0; k < lane_segments; ++k) {
      const auto lengths = archpolicy::warp_scan(arch, length[k], plus{});
      start[k] = places + lengths.inclusive - length[k];
      places += lengths.total;
      follows &= length[k] == 0 || begin[k] == origin + start[k];
    }
    is_contiguous = __all_sync(all_lanes, follows) != 0;
  }

  __device__ cut_segment cut_at(std::int64_t place) const {
    cut_segment own{};
#pragma unroll
    for (int k = 0; k < lane_segments; ++k) {
      const std::int64_t earlier = place - start[k];
      if (earlier > 0 && earlier < length[k]) own = {first + slot(k), earlier, begin[k] + earlier, length[k] - earlier};
    }
    return archpolicy::shuffle(own, __ffs(static_cast<int>(__ballot_sync(all_lanes, own.earlier > 0))) - 1);
  }
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
