// What the block load and the block store have in common.
#pragma once

#include <archpolicy/primitives/pack.cuh>

namespace archpolicy {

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

// A range of global memory as whole aligned vectors, and fewer than a vector's bytes on either side.
struct vector_range {
  int head;
  int body;
  int bytes;

  __device__ vector_range(const void* global, int size) : bytes(size) {
    head = -past_vector(global) & (vector_bytes - 1);
    if (head > bytes) head = bytes;
    body = (bytes - head) & -vector_bytes;
  }

  // The byte outside the vectors that falls to this thread, or -1. They go to the last warp, as thread 0 has other
  // work.
  template <int Threads>
  __device__ int edge() const {
    const int nth = Threads - 1 - static_cast<int>(threadIdx.x);
    return nth < head ? nth : nth + body < bytes ? nth + body : -1;
  }
};

}  // namespace detail
}  // namespace archpolicy
