// What the block load and the block store have in common.
#pragma once

#include <archpolicy/primitives/aligned_split.cuh>
#include <archpolicy/primitives/block_shape.cuh>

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

// Copies the bytes before and after the aligned vectors. They go to the last threads, since thread 0 has other work.
template <class Arch, int Threads>
__device__ __forceinline__ void copy_unaligned(unsigned char* to, const unsigned char* from, const byte_split& range) {
  const int threads = block_threads<Arch, Threads>();
  for (int nth = threads - 1 - thread_rank<Arch>(); nth < range.unaligned(); nth += threads) {
    const int at = range.index_of_unaligned(nth);
    to[at] = from[at];
    if constexpr (has_flat_block<Arch>) break;  // One warp has a thread for each.
  }
}

// The bulk copy engine reaches memory through a proxy of its own, and only a fence orders that with a thread's
// accesses. A kernel that touches its tiles in global memory by bulk copies alone can do with a lighter fence and wait.
enum class bulk_order { all_memory, shared_memory };

template <bulk_order Order>
__device__ __forceinline__ void fence_bulk_copies() {
  if constexpr (Order == bulk_order::all_memory) {
    asm volatile("fence.proxy.async;" ::: "memory");
  } else {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  }
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
