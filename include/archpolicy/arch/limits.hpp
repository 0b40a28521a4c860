// A compute capability and its capacities.
#pragma once

#include <archpolicy/core/compiler.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// The compute capability of a GPU: `sm{86}` is 8.6. It has no order, because features do not follow the number.
struct sm {
  int number;

  ARCHPOLICY_HOST_DEVICE friend constexpr bool operator==(sm a, sm b) { return a.number == b.number; }
  ARCHPOLICY_HOST_DEVICE friend constexpr bool operator!=(sm a, sm b) { return a.number != b.number; }
};

/// What one multiprocessor holds. Shared memory is in bytes, registers are of 32 bits.
struct limits {
  int max_threads_per_sm;
  int max_blocks_per_sm;
  int smem_per_sm;
  int smem_per_block_optin;     ///< Static and dynamic together, once the kernel has opted in.
  int reserved_smem_per_block;  ///< Taken from `smem_per_sm` by each block, on top of what it asks for.
  int regs_per_sm;
  int regs_per_block;
  int max_regs_per_thread;
  int smem_granularity;  ///< A block's shared memory is rounded up to a multiple of this.
  int reg_partitions;    ///< The register file is split evenly in this many parts, and a warp lives in one.
};

inline constexpr int warp_size = 32;
inline constexpr int max_threads_per_block = 1024;

ARCHPOLICY_DETAIL_END_NAMESPACE
