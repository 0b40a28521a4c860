// An iterator's next tile, while it is on its way to shared memory. Each of a warp's accesses covers adjacent items.
#pragma once

#include <archpolicy/common/device/iterators.cuh>
#include <archpolicy/common/device/registers.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

template <class In, int Threads, int Items>
class striped_items {
  using item = item_of<In>;

 public:
  __device__ void start(In in, std::int64_t tile_start, int count) {
    const std::int64_t first = tile_start + threadIdx.x;
    const int left = count - static_cast<int>(threadIdx.x);
    if (count == Threads * Items) {
#pragma unroll
      for (int i = 0; i < Items; ++i) held_[i] = in[first + i * Threads];
    } else {
#pragma unroll
      for (int i = 0; i < Items; ++i) {
        if (i * Threads < left) held_[i] = in[first + i * Threads];
      }
    }
  }

  __device__ void store(item* tile) const {
#pragma unroll
    for (int i = 0; i < Items; ++i) detail::store_widest(tile + threadIdx.x + i * Threads, pack<item, 1>{{held_[i]}});
  }

 private:
  item held_[Items] = {};
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
