// Sums of unsigned integers across a one-dimensional block of whole warps. With `redux` they take a third of the
// instructions of `block_scan`, which counts where a block's work is a chain of them.
#pragma once

#include <archpolicy/common/device/warp.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

template <class Count>
struct prefix {
  Count before;
  Count total;
};

// Every lane gets the sum, which must be below 2^63.
template <class Arch, class Wide, std::enable_if_t<std::is_same_v<Wide, std::uint64_t>, int> = 0>
__device__ __forceinline__ Wide warp_sum(Arch arch, Wide value) {
  constexpr int limb_bits = 21;
  std::uint64_t sum = 0;
#pragma unroll
  for (int shift = 0; shift < 63; shift += limb_bits)
    sum += std::uint64_t{detail::warp_sum(arch, static_cast<unsigned>(value >> shift) % (1u << limb_bits))} << shift;
  return sum;
}

// `shared` has an item for each of the block's `warps`. This is a barrier, and another must come before it is used
// again.
template <class Arch, class Count>
__device__ __forceinline__ prefix<Count> block_prefix_sum(Arch arch, Count* shared, Count value, unsigned warps) {
  const Count through = detail::warp_prefix_sum(arch, value);
  if (lane_index() == warp_size - 1) shared[warp_index()] = through;
  __syncthreads();
  const Count each = lane_index() < warps ? shared[lane_index()] : 0;
  return {detail::warp_sum(arch, lane_index() < warp_index() ? each : 0) + through - value,
          detail::warp_sum(arch, each)};
}

template <class Arch, class Count>
__device__ __forceinline__ Count block_sum(Arch arch, Count* shared, Count value, unsigned warps) {
  value = detail::warp_sum(arch, value);
  if (lane_index() == 0) shared[warp_index()] = value;
  __syncthreads();
  return detail::warp_sum(arch, lane_index() < warps ? shared[lane_index()] : 0);
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
