// The host's side of common/device/tile_ring.cuh: the scratch of a ring of tiles, its grid and its launch.
#pragma once

#include <archpolicy/common/device/tile_ring.cuh>
#include <archpolicy/common/host/clear.cuh>
#include <archpolicy/common/host/sizing.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// A ring is the largest that fits twice in an SM, so that one block computes while the other waits. It also fits any
// GPU that can load the target's code.
__host__ __device__ constexpr int ring_room(target t) {
  return min_of(t.limits().smem_per_sm / 2 - t.limits().reserved_smem_per_block, portable_room(t));
}

// With less room than this, larger tiles gain more than a fourth stage does.
__host__ __device__ constexpr bool has_small_ring(target t) { return ring_room(t) < 64 * 1024; }

template <class Total>
struct ring_schedule : basic_schedule {
  int shared_bytes;
  int resident_blocks;
  scratch_array<unsigned> tickets_taken;
  scratch_array<tile_status<Total>> statuses;

  std::size_t add_arrays(std::int64_t tiles) {
    tickets_taken = scratch.add<unsigned>(1);
    statuses = scratch.add<tile_status<Total>>(tiles);
    return scratch.bytes();
  }

  template <class Policy>
  static ring_schedule of(const resources<Policy>& at, std::int64_t tiles, int shared_bytes) {
    if (tiles > max_grid_size) return refuse<ring_schedule>("the input needs over 2^31 - 1 tiles");
    if (shared_bytes > at.max_shared_bytes)
      return refuse<ring_schedule>("the ring of tiles does not fit shared memory");
    ring_schedule s{{}, shared_bytes, at.sm_count * clamp(at.smem_per_sm / shared_bytes, 1, at.blocks_per_sm), {}, {}};
    s.add_arrays(tiles);
    return s;
  }

  // The kernel takes `arguments`, and then its `ring_scratch`.
  template <class Plan, class Context, class... Arguments>
  status launch(const Plan& plan, std::int64_t tiles, const Context& ctx, const Arguments&... arguments) const {
    unsigned char* const memory = ctx.memory.data();
    const bool overlaps = plan.policy().dependent_launch && plan.target().has(feature::griddepcontrol);
    if (status cleared = detail::clear_quickly(memory, scratch.bytes(), overlaps, ctx); !cleared.ok()) return cleared;
    return plan.launch(grid(clamp_count(tiles, resident_blocks)).with_shared_bytes(shared_bytes), ctx.stream,
                       arguments..., {tickets_taken.in(memory), statuses.in(memory)});
  }
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
