// A compute capability and its capacities.
#pragma once

#include <archpolicy/core/compiler.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

struct sm;

namespace detail {

// Any other operator is a better match than one that needs this conversion.
struct sm_or_number {
  ARCHPOLICY_HOST_DEVICE constexpr sm_or_number(int) {}
  ARCHPOLICY_HOST_DEVICE constexpr sm_or_number(const sm&) {}
};

template <class Unused>
ARCHPOLICY_HOST_DEVICE constexpr bool refuse_comparison() {
  static_assert(sizeof(Unused) == 0,
                "archpolicy: an 'sm' has no order, and is no integer. Ask for a feature, as in "
                "t.has(feature::cp_async), or for one SM, as in t.sm == sm{80}");
  return false;
}

}  // namespace detail

/// The compute capability of a GPU: `sm{86}` is 8.6. It has no order, because features do not follow the number.
struct sm {
  int number;

  ARCHPOLICY_HOST_DEVICE friend constexpr bool operator==(sm a, sm b) { return a.number == b.number; }
  ARCHPOLICY_HOST_DEVICE friend constexpr bool operator!=(sm a, sm b) { return a.number != b.number; }

// These exist only for their message.
#define ARCHPOLICY_DETAIL_REFUSE(OPERATOR)                                                                     \
  template <class Unused = int>                                                                                \
  ARCHPOLICY_HOST_DEVICE friend constexpr bool operator OPERATOR(detail::sm_or_number, detail::sm_or_number) { \
    return detail::refuse_comparison<Unused>();                                                                \
  }
  ARCHPOLICY_DETAIL_REFUSE(<)
  ARCHPOLICY_DETAIL_REFUSE(<=)
  ARCHPOLICY_DETAIL_REFUSE(>)
  ARCHPOLICY_DETAIL_REFUSE(>=)
  ARCHPOLICY_DETAIL_REFUSE(==)
  ARCHPOLICY_DETAIL_REFUSE(!=)
#undef ARCHPOLICY_DETAIL_REFUSE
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
