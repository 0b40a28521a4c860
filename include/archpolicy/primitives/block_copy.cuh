// What the block load and the block store have in common.
#pragma once

#include <archpolicy/primitives/aligned_split.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// How a block moves a tile between global and shared memory.
enum class copy_method {
  vectors,  ///< Through registers.
  async,    ///< Loads by cp.async. Stores as `vectors`.
  bulk,     ///< By cp.async.bulk, which one thread issues.
};

/// The last method of that list that the target has.
__host__ __device__ constexpr copy_method best_copy_method(target t) {
  if (t.has(feature::cp_async_bulk)) return copy_method::bulk;
  return t.has(feature::cp_async) ? copy_method::async : copy_method::vectors;
}

namespace detail {

template <class Arch, int Threads, copy_method Method>
__host__ __device__ constexpr bool check_copy() {
  static_assert(Threads > 0 && Threads % warp_size == 0, "archpolicy: a block collective needs whole warps");
  static_assert(Method <= best_copy_method(Arch::target),
                "archpolicy: this target lacks the copy_method. Take it from best_copy_method(t)");
  return true;
}

__device__ __forceinline__ unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

using byte_split = aligned_split<unsigned char, int>;

// The unaligned byte that falls to this thread, or -1. Those go to the last warp, since thread 0 has other work.
template <int Threads>
__device__ __forceinline__ int own_unaligned_byte(const byte_split& range) {
  const int nth = Threads - 1 - static_cast<int>(threadIdx.x);
  return nth < range.head ? nth : nth + range.body < range.length ? nth + range.body : -1;
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
