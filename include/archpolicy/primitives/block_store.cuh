// A block's store of a tile from shared into global memory, at any alignment of either.
#pragma once

#include <archpolicy/primitives/block_copy.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// Stores `count` items that any of the block's threads wrote, and no byte outside them. All `Threads` threads must
/// make the call, with the same arguments. It begins with a `__syncthreads`, and another must come before `from` is
/// written again. The buffer that holds `from` must start and end at multiples of `vector_bytes`.
template <int Threads, copy_method Method, class Arch, class T>
__device__ __forceinline__ void block_store(Arch, T* to, const T* from, int count) {
  static_assert(detail::check_copy<Arch, Threads, Method>());
  auto* target = reinterpret_cast<unsigned char*>(to);
  const detail::byte_split range(target, count * int{sizeof(T)});
  const auto* source = reinterpret_cast<const unsigned char*>(from);

  if constexpr (Method == copy_method::bulk) asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
  if (const int at = detail::own_unaligned_byte<Threads>(range); at >= 0) target[at] = source[at];
  target += range.head;
  source += range.head;

  const int first = static_cast<int>(threadIdx.x) * vector_bytes;
  if (detail::past_vector(source) != 0) {
#pragma unroll 1
    for (int at = first; at < range.body; at += Threads * vector_bytes) {
      store_pack(target + at, load_unaligned_pack<vector_bytes>(source + at));
    }
  } else if constexpr (Method == copy_method::bulk) {
    if (threadIdx.x == 0 && range.body > 0) {
      asm volatile(
          "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;"
          "cp.async.bulk.commit_group;"
          "cp.async.bulk.wait_group.read 0;" ::"l"(__cvta_generic_to_global(target)),
          "r"(detail::shared_address(source)), "r"(range.body)
          : "memory");
    }
  } else {
#pragma unroll 2
    for (int at = first; at < range.body; at += Threads * vector_bytes) {
      *reinterpret_cast<uint4*>(target + at) = *reinterpret_cast<const uint4*>(source + at);
    }
  }
}

/// The same by the target's best method.
template <int Threads, class Arch, class T>
__device__ __forceinline__ void block_store(Arch arch, T* to, const T* from, int count) {
  block_store<Threads, best_copy_method(Arch::target)>(arch, to, from, count);
}

ARCHPOLICY_DETAIL_END_NAMESPACE
