// Dynamic shared memory at a known alignment. It starts right after the kernel's static shared memory.
#pragma once

#include <archpolicy/policy/contract.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

namespace detail {

inline constexpr unsigned natural_shared_alignment = 16;
inline constexpr unsigned default_shared_alignment = 128;

// Where the toolchain ignores the alignment of `dynamic_shared`, a plan adds room to round the address up, and says so
// by a size that leaves this remainder by 16. A launch by other means has no such room.
inline constexpr unsigned padded_size_remainder = 13;

__device__ __forceinline__ unsigned char* round_up_shared(unsigned char* start, unsigned alignment) {
  return start + (-static_cast<unsigned>(__cvta_generic_to_shared(start)) & (alignment - 1));
}

}  // namespace detail

/// The block's dynamic shared memory, aligned to `Family::shared_alignment`. The kernel must be launched by a plan of
/// that family, which adds the padding.
template <class Family, class T = unsigned char>
__device__ __forceinline__ T* dynamic_shared_of() {
  constexpr unsigned alignment = detail::shared_alignment_or_default<Family>;
  static_assert(
      alignment >= alignof(T),
      "archpolicy: give the family 'static constexpr int shared_alignment', of at least the type's alignment");
  extern __shared__ __align__(detail::natural_shared_alignment) unsigned char archpolicy_shared[];
  if constexpr (alignment <= detail::natural_shared_alignment) {
    return reinterpret_cast<T*>(archpolicy_shared);
  } else {
    return reinterpret_cast<T*>(detail::round_up_shared(archpolicy_shared, alignment));
  }
}

/// The same for any kernel, aligned to 128 bytes. To do that, ptxas rounds the static shared memory of every kernel in
/// the file up to 128 bytes. Under -rdc and -G, only a launch by a plan gets more than 16.
template <class T = unsigned char>
__device__ __forceinline__ T* dynamic_shared() {
  static_assert(alignof(T) <= detail::default_shared_alignment,
                "archpolicy: dynamic_shared is aligned to 128 bytes only. Call dynamic_shared_of<Family, T>()");
  extern __shared__ __align__(detail::default_shared_alignment) unsigned char archpolicy_dynamic_shared[];
  unsigned char* start = archpolicy_dynamic_shared;
  if constexpr (!ARCHPOLICY_DETAIL_ALIGNS_SHARED) {
    unsigned size;
    // The compiler takes the alignment on trust, and would fold the rounding away if it saw where the address is from.
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(size), "+l"(start));
    if (size % detail::natural_shared_alignment == detail::padded_size_remainder) {
      start = detail::round_up_shared(start, detail::default_shared_alignment);
    }
  }
  return reinterpret_cast<T*>(start);
}

ARCHPOLICY_DETAIL_END_NAMESPACE
