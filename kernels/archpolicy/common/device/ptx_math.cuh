// Arithmetic instructions as named operations.
#pragma once

#include <cmath>
#include <cstdint>
#include <nv/target>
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

// The bits of `a` where `mask` is set, and else those of `b`. With a constant mask, the compiler would take two
// instructions.
__device__ __forceinline__ std::uint32_t select_bits(std::uint32_t mask, std::uint32_t a, std::uint32_t b) {
  asm("lop3.b32 %0, %1, %0, %2, 0xca;" : "+r"(a) : "r"(mask), "r"(b));
  return a;
}

// `__byte_perm` for a selector with no digit past 7, which that would first make sure of.
__device__ __forceinline__ std::uint32_t select_bytes(std::uint32_t a, std::uint32_t b, unsigned selector) {
  asm("prmt.b32 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(selector));
  return a;
}

// These two are for estimates. On the device each is a few instructions, where the exact one is a call.
__host__ __device__ inline float rough_quotient(float a, float b) {
  NV_IF_ELSE_TARGET(NV_IS_DEVICE, (return __fdividef(a, b);), (return a / b;))
}
__host__ __device__ inline float rough_root(float a) {
  NV_IF_ELSE_TARGET(NV_IS_DEVICE, (asm("sqrt.approx.f32 %0, %0;" : "+f"(a)); return a;), (return std::sqrt(a);))
}

// It is within 2 ulp of 2^a, and 0 below 2^-126.
__device__ __forceinline__ float rough_exp2(float a) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(a));
  return a;
}

// The rest are PTX so that a user's -ftz cannot flush a subnormal, and so that they need no header for halves.

__device__ __forceinline__ float float_of_half_bits(unsigned short bits) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
}

// Adding zero to a float turns -0 into +0, and any NaN into 0x7fffffff, as the programming guide promises.
__device__ __forceinline__ std::uint32_t bits_plus_zero(std::uint32_t bits) {
  asm("add.rn.f32 %0, %0, 0f00000000;" : "+r"(bits));
  return bits;
}

// The number as a float whose exponent is 0 below 2^`Bits`, and that has `Bits` of mantissa, rounded towards zero.
template <int Bits>
__device__ __forceinline__ std::uint32_t as_small_float(std::uint32_t number) {
  float value = __uint2float_rz(number);
  asm("mul.rz.f32 %0, %0, %1;" : "+f"(value) : "f"(__uint_as_float(1u << (23 - Bits))));
  return __float_as_uint(value) >> (23 - Bits);
}

// Sets `flag` in `flags` if `a > b`, or if either is NaN.
__device__ __forceinline__ void flag_if_greater_or_nan(float a, float b, unsigned flag, unsigned& flags) {
  asm("{ .reg .pred p; setp.gtu.f32 p, %1, %2; @p or.b32 %0, %0, %3; }" : "+r"(flags) : "f"(a), "f"(b), "r"(flag));
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
