// Rules from what the table says of a target to the sizes of blocks and tiles.
#pragma once

#include <archpolicy/arch.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// The block, a power of two, of which about `blocks` fill an SM's threads.
__host__ __device__ constexpr int threads_to_fill(target t, int blocks) {
  return static_cast<int>(ceil_power_of_two(t.limits().max_threads_per_sm / blocks));
}

// The smallest block that can fill an SM's threads and still leave half of its block slots free, so that a block which
// ends early is replaced at once.
__host__ __device__ constexpr int small_block(target t) {
  return max_of(threads_to_fill(t, t.limits().max_blocks_per_sm / 2), 4 * warp_size);
}

// The shared memory that any GPU that can load the plain target's code gives a block.
__host__ __device__ constexpr int portable_room(target t) {
  return target{t.sm}.portable_limits().smem_per_block_optin;
}

__host__ __device__ constexpr int warps_per_sm(target t) { return t.limits().max_threads_per_sm / warp_size; }

// The 16-byte loads that a thread keeps in flight in a streaming kernel. They take half of the 32 registers that a
// thread has on the fullest SM, and cover the latency of memory on every GPU in the table.
inline constexpr int streaming_vectors = 4;

// The bytes that an SM has in flight when all its threads stream. Thresholds on a row's length are multiples of this,
// since they compare the trips to memory that two paths make.
__host__ __device__ constexpr int streaming_bytes_per_sm(target t) {
  return t.limits().max_threads_per_sm * streaming_vectors * 16;
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
