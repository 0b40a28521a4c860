// Arithmetic instructions as named operations.
#pragma once

#include <cstdint>
#include <type_traits>

#include <archpolicy/core/compiler.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// Returns `sum` plus the bytes of `word`, as items of type `T`, each times the same byte of `weights`.
template <class T>
__device__ __forceinline__ std::uint32_t dot_bytes(std::uint32_t sum, std::uint32_t word, std::uint32_t weights) {
  if constexpr (std::is_signed_v<T>) {
    asm("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(word), "r"(weights));
  } else {
    asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(word), "r"(weights));
  }
  return sum;
}

// The rest are PTX so that a user's -ftz cannot flush a subnormal, and so that they need no header for halves.

__device__ __forceinline__ float float_of_half_bits(unsigned short bits) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
}

__device__ __forceinline__ unsigned short half_bits_of(float value) {
  unsigned short bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
}

// A number beats a NaN.
__device__ __forceinline__ float max_number(float a, float b) {
  asm("max.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}

// Sets `flag` in `flags` if `a > b`, or if either is NaN.
__device__ __forceinline__ void flag_if_greater_or_nan(float a, float b, unsigned flag, unsigned& flags) {
  asm("{ .reg .pred p; setp.gtu.f32 p, %1, %2; @p or.b32 %0, %0, %3; }" : "+r"(flags) : "f"(a), "f"(b), "r"(flag));
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
