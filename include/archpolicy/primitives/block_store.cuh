// A block's store of a tile from shared into global memory, at any alignment of either.
#pragma once

#include <archpolicy/primitives/block_copy.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

namespace detail {

template <int Threads, copy_method Method, bulk_order Order, class Arch, class T>
__device__ __forceinline__ void store_tile(Arch, T* to, const T* from, int count) {
  static_assert(detail::check_copy<Arch, Threads, Method>());
  auto* target = reinterpret_cast<unsigned char*>(to);
  const detail::byte_split range(target, count * int{sizeof(T)});
  const auto* source = reinterpret_cast<const unsigned char*>(from);

  if constexpr (Method == copy_method::bulk) fence_bulk_copies<Order>();
  __syncthreads();
  detail::copy_unaligned<Arch, Threads>(target, source, range);
  target += range.head;
  source += range.head;

  const int first = thread_rank<Arch>() * vector_bytes;
  const int step = block_threads<Arch, Threads>() * vector_bytes;
  if (detail::past_vector(source) != 0) {
#pragma unroll 1
    for (int at = first; at < range.body; at += step) {
      store_pack(target + at, load_unaligned_pack<vector_bytes>(source + at));
    }
  } else if constexpr (Method == copy_method::bulk) {
    if (first == 0 && range.body > 0) {
      asm volatile(
          "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;"
          "cp.async.bulk.commit_group;" ::"l"(__cvta_generic_to_global(target)),
          "r"(detail::shared_address(source)), "r"(range.body)
          : "memory");
      if constexpr (Order == bulk_order::all_memory) {
        asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
      } else {
        asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
      }
    }
  } else {
#pragma unroll 2
    for (int at = first; at < range.body; at += step) {
      *reinterpret_cast<uint4*>(target + at) = *reinterpret_cast<const uint4*>(source + at);
    }
  }
}

}  // namespace detail

/// Stores `count` items that any of the block's threads wrote, and no byte outside them. All its threads, which are at
/// most `Threads`, must make the call with the same arguments. It begins with a `__syncthreads`. After another, `from`
/// may be written again, and the block can read the items at `to`. The buffer that holds `from` must start and end at
/// multiples of `vector_bytes`.
template <int Threads, copy_method Method, class Arch, class T>
__device__ __forceinline__ void block_store(Arch arch, T* to, const T* from, int count) {
  detail::store_tile<Threads, Method, detail::bulk_order::all_memory>(arch, to, from, count);
}

/// The same by the target's best method.
template <int Threads, class Arch, class T>
__device__ __forceinline__ void block_store(Arch arch, T* to, const T* from, int count) {
  block_store<Threads, best_copy_method(Arch::target)>(arch, to, from, count);
}

ARCHPOLICY_DETAIL_END_NAMESPACE
