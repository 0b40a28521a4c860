// How many blocks fit one multiprocessor.
#pragma once

#include <archpolicy/arch/limits.hpp>
#include <archpolicy/core/math.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// The blocks that are resident on one SM at once, or 0 if such a block cannot launch. `shared_bytes` is static and
/// dynamic together, without the reserved part. A resource given as 0 sets no bound.
ARCHPOLICY_HOST_DEVICE constexpr int blocks_per_sm(const limits& on, int threads, int shared_bytes = 0,
                                                   int regs_per_thread = 0) {
  if (threads < 1 || threads > max_threads_per_block) return 0;
  if (shared_bytes < 0 || shared_bytes > on.smem_per_block_optin) return 0;
  if (regs_per_thread < 0 || regs_per_thread > on.max_regs_per_thread) return 0;

  const int warps = (threads + warp_size - 1) / warp_size;
  int blocks = detail::min_of(on.max_blocks_per_sm, on.max_threads_per_sm / warp_size / warps);

  const int shared = detail::round_up(shared_bytes + on.reserved_smem_per_block, on.smem_granularity);
  if (shared > 0) blocks = detail::min_of(blocks, on.smem_per_sm / shared);

  if (regs_per_thread > 0) {
    // A warp gets registers in steps of 256. Every GPU checks a launch as if its warps came in fours.
    const int regs_per_warp = detail::round_up(regs_per_thread * warp_size, 256);
    if (regs_per_warp * detail::round_up(warps, 4) > on.regs_per_block) return 0;
    const int warps_per_partition = on.regs_per_sm / on.reg_partitions / regs_per_warp;
    blocks = detail::min_of(blocks, warps_per_partition * on.reg_partitions / warps);
  }
  return blocks;
}

ARCHPOLICY_DETAIL_END_NAMESPACE
