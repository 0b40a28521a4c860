// The part of a launch that is known only at run time.
#pragma once

#include <cuda_runtime.h>

#include <archpolicy/policy/contract.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

namespace detail {
struct launcher;
struct grid_access;
}  // namespace detail

/// A number of blocks or a `dim3`, and whatever else one launch does not take from the policy.
struct grid {
  long long x = 1;
  long long y = 1;
  long long z = 1;

  constexpr grid(long long blocks) : x(blocks) {}
  constexpr grid(dim3 blocks) : x(blocks.x), y(blocks.y), z(blocks.z) {}

  /// The same grid with this much dynamic shared memory for each block.
  constexpr grid with_shared_bytes(long long bytes) const {
    grid result = *this;
    result.shared_bytes_ = bytes;
    return result;
  }

  /// The same grid in clusters of this many blocks along x, which must divide `x`.
  constexpr grid with_cluster_size(int blocks) const {
    grid result = *this;
    result.cluster_size_ = blocks;
    return result;
  }

  /// The same grid as an ordinary launch, even if the policy asks for `dependent_launch`.
  constexpr grid without_overlap() const {
    grid result = *this;
    result.may_overlap_ = false;
    return result;
  }

  /// The same grid with blocks of this size and shape, and at most the policy's `threads`. Unless that is a row of
  /// exactly `threads`, the family must declare `block_at_launch`.
  constexpr grid with_block(dim3 threads) const {
    grid result = *this;
    result.block_ = threads;
    result.has_block_ = true;
    return result;
  }

  /// The same grid with a hint of how much of the SM's largest shared memory to take from its L1 cache, from 0 to 100.
  constexpr grid with_carveout(int percent) const {
    grid result = *this;
    result.carveout_ = percent;
    return result;
  }

  /// The same grid as a cooperative launch, in which all blocks are resident at once. It never overlaps the kernel
  /// ahead.
  constexpr grid with_cooperation() const {
    grid result = without_overlap();
    result.is_cooperative_ = true;
    return result;
  }

 private:
  friend struct detail::launcher;
  friend struct detail::grid_access;

  static constexpr long long from_policy = -0x7fffffffffffffffLL - 1;

  long long shared_bytes_ = from_policy;
  long long cluster_size_ = from_policy;
  dim3 block_;
  int carveout_ = cudaSharedmemCarveoutDefault;
  bool has_block_ = false;
  bool may_overlap_ = true;
  bool is_cooperative_ = false;
  bool shares_sms_ = false;
};

namespace detail {

struct grid_access {
  // The same grid, whose clusters may put several blocks on one SM. Otherwise each waits for as many SMs as it has
  // blocks. It must have no cooperation and no carve-out, or the launch would have too many attributes.
  static constexpr grid sharing_sms(grid blocks) {
    blocks.shares_sms_ = true;
    return blocks;
  }
};

}  // namespace detail

/// The blocks that cover `count` items, for a policy with `threads` and `items` for each thread.
template <class Policy>
__host__ __device__ constexpr long long blocks_for(long long count, const Policy& policy) {
  static_assert(detail::has_items<Policy>,
                "archpolicy: blocks_for needs a policy with 'items', for each thread. Add that field, or 'static "
                "constexpr int items = 1', or compute the grid yourself");
  long long tile = 0;
  if constexpr (detail::has_items<Policy>) tile = static_cast<long long>(policy.threads) * policy.items;
  if (tile == 0) return 0;  // The policy of a failed plan, whose `launch` will say why.
  return count < 0 ? count : count / tile + (count % tile != 0 ? 1 : 0);
}

ARCHPOLICY_DETAIL_END_NAMESPACE
