// The rows that a launch with a block for each row takes: all of them, or those that ragged_path.cuh has listed for it.
#pragma once

#include <archpolicy/common/device/gpu_scope.cuh>
#include <archpolicy/common/device/warp.cuh>
#include <archpolicy/dispatch.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

// With null pointers, block i takes row i.
struct row_list {
  const unsigned* count = nullptr;
  const unsigned* rows = nullptr;
  unsigned* taken = nullptr;  // Counts the rows that blocks have taken after their first.
};

// The launches of the ragged path overlap. Each must still end after the one ahead, since later work in the stream
// waits only for the last.
template <class Arch>
__device__ __forceinline__ void end_after_previous_kernel(Arch arch) {
  if (blockIdx.x == 0) archpolicy::wait_for_previous_kernel(arch);
}

// Calls `visit(index)` for each of this block's rows, with a barrier between two calls.
template <class Arch, class Visit>
__device__ __forceinline__ void for_each_row(Arch arch, const row_list& list, Visit visit) {
  archpolicy::release_next_kernel(arch);
  __shared__ unsigned next[2];
#pragma unroll 1
  for (unsigned nth = blockIdx.x, side = 0;; side ^= 1) {
    // A block's first row is that of its index. It takes each later one by ticket, a round ahead.
    unsigned index = nth;
    if (__builtin_expect(list.rows != nullptr, 0)) {
      if (warp_uniform(nth >= load_acquire(*list.count))) break;
      index = archpolicy::shuffle(load_acquire(list.rows[nth]), 0);
      if (threadIdx.x == 0) next[side] = gridDim.x + atomicAdd(list.taken, 1);
    }
    visit(index);
    if (list.rows == nullptr) return;
    __syncthreads();
    nth = next[side];
  }
  topk::end_after_previous_kernel(arch);
}

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
