// Hints to the L2 cache. None changes a result.
#pragma once

#include <archpolicy/common/device/warp.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// Asks for the cache line at a global address.
__device__ __forceinline__ void prefetch_into_l2(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(address)));
}

// A warp asks for `count` items, which must exist, ahead of their loads. It does nothing for an iterator.
template <class Arch, class Iterator>
__device__ __forceinline__ void prefetch(Arch, [[maybe_unused]] const Iterator& items,
                                         [[maybe_unused]] std::int64_t first, [[maybe_unused]] int count) {
  if constexpr (std::is_pointer_v<Iterator>) {
    const int head = -detail::past_vector(items + first) & (vector_bytes - 1);
    const int bytes = (count * int{sizeof(*items)} - head) & -vector_bytes;
    const auto* const from = reinterpret_cast<const unsigned char*>(items + first) + head;
    if (bytes <= 0) return;
    if constexpr (Arch::target.has(feature::cp_async_bulk)) {
      if (lane_index() == 0)
        asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(__cvta_generic_to_global(from)), "r"(bytes));
    } else {
      constexpr int step = 64;  // The lanes' requests are half a cache line apart.
#pragma unroll 1
      for (int at = step * lane_index(); at < bytes; at += step * warp_size) prefetch_into_l2(from + at);
    }
  }
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
