// Ordering between the blocks of a grid, as named operations at GPU scope. They are PTX because <cuda/atomic> takes
// longer to compile than a kernel of ours, and because __threadfence is a stronger and slower fence.
#pragma once

#include <cstdint>

#include <archpolicy/core/compiler.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

__device__ __forceinline__ void fence_acquire_release() { asm volatile("fence.acq_rel.gpu;" ::: "memory"); }

__device__ __forceinline__ unsigned load_acquire(const unsigned& flag) {
  unsigned value;
  asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(value) : "l"(&flag) : "memory");
  return value;
}

__device__ __forceinline__ void store_release(unsigned& flag, unsigned value) {
  asm volatile("st.release.gpu.u32 [%0], %1;" ::"l"(&flag), "r"(value) : "memory");
}

// These take global memory.
__device__ __forceinline__ std::uint64_t load_relaxed(const std::uint64_t* word) {
  std::uint64_t value;
  asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(__cvta_generic_to_global(word)) : "memory");
  return value;
}

// Two words of one aligned vector. Each is read whole.
__device__ __forceinline__ void load_relaxed(const std::uint64_t* words, std::uint64_t& first, std::uint64_t& second) {
  asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
               : "=l"(first), "=l"(second)
               : "l"(__cvta_generic_to_global(words))
               : "memory");
}

__device__ __forceinline__ void store_relaxed(std::uint64_t* word, std::uint64_t value) {
  asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(__cvta_generic_to_global(word)), "l"(value) : "memory");
}

// A store to a global address if `wanted` is not 0. The compiler would branch around a few of these in a row.
template <class Word>
__device__ __forceinline__ void store_if(unsigned wanted, std::uintptr_t address, Word word) {
  if constexpr (sizeof(Word) == 8) {
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; @p st.global.b64 [%1], %2; }" ::"r"(wanted), "l"(address),
                 "l"(word));
  } else if constexpr (sizeof(Word) == 4) {
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; @p st.global.b32 [%1], %2; }" ::"r"(wanted), "l"(address),
                 "r"(word));
  } else if (wanted != 0) {
    *static_cast<Word*>(__cvta_global_to_generic(address)) = word;
  }
}

// Thread 0 gets the next ticket. Only its first use waits for it, where the compiler would wait for an `atomicAdd`.
__device__ __forceinline__ unsigned request_ticket(unsigned* taken) {
  return threadIdx.x == 0 ? atomicInc(taken, ~0u) : 0;
}

// Counts this block as done, and tells all its threads whether it was the last of `blocks`. The last one then sees what
// thread 0 of each of the others wrote before this call, and what a barrier had ordered before that.
__device__ __forceinline__ bool is_last_block_done(unsigned* done, unsigned blocks) {
  unsigned before = blocks;
  if (threadIdx.x == 0) asm volatile("atom.acq_rel.gpu.add.u32 %0, [%1], 1;" : "=r"(before) : "l"(done) : "memory");
  return __syncthreads_or(before == blocks - 1) != 0;
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
