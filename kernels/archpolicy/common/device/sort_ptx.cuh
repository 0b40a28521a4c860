// The instructions by which a sort loads and ranks its items, as named operations.
#pragma once

#include <cstdint>

#include <archpolicy/core/compiler.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

inline constexpr int digit_bits = 8;
inline constexpr int digit_values = 1 << digit_bits;

// Starts the copy of a word of 4, 8 or 16 bytes from global to shared memory, by cp.async. The compiler would branch
// around each of a few in a row.
template <class Word>
__device__ __forceinline__ void copy_word_async(bool is_wanted, Word* to, const Word* from) {
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0; @p cp.async.ca.shared.global [%0], [%1], %2; }" ::"r"(
                   static_cast<unsigned>(__cvta_generic_to_shared(to))),
               "l"(__cvta_generic_to_global(from)), "n"(sizeof(Word)), "r"(is_wanted ? 1 : 0)
               : "memory");
}

// Waits for this thread's copies.
__device__ __forceinline__ void wait_for_words() { asm volatile("cp.async.wait_all;" ::: "memory"); }

// The lanes whose digit is this lane's. All lanes make the call. Eight ballots take the same time on any digits, where
// `match.any` slows with each distinct one. It is PTX so that one predicate serves both a vote and its complement.
__device__ __forceinline__ unsigned lanes_with_digit(unsigned digit) {
  unsigned agreeing[digit_bits];
#pragma unroll
  for (int bit = 0; bit < digit_bits; ++bit) {
#if ARCHPOLICY_DETAIL_ASM_HAS_PREDICATES
    asm volatile(
        "{ .reg .pred p; and.b32 %0, %1, %2; setp.ne.u32 p, %0, 0; vote.sync.ballot.b32 %0, p, 0xffffffff;"
        " @!p not.b32 %0, %0; }"
        : "=r"(agreeing[bit])
        : "r"(digit), "r"(1u << bit));
#else
    const bool is_set = (digit >> bit & 1) != 0;
    const unsigned set = __ballot_sync(~0u, is_set);
    agreeing[bit] = is_set ? set : ~set;
#endif
  }
  unsigned same = agreeing[0] & agreeing[1];
#pragma unroll
  for (int bit = 2; bit < digit_bits; bit += 2) {
    asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(same) : "r"(agreeing[bit]), "r"(agreeing[bit + 1]));
  }
  return same;
}

// These take one from `count` if `a < b`. The borrow of a subtraction does that in fewer instructions than a condition.
__device__ __forceinline__ void decrement_if_less(unsigned& count, std::uint32_t a, std::uint32_t b) {
  asm("{ .reg .u32 t; sub.cc.u32 t, %1, %2; subc.u32 %0, %0, 0; }" : "+r"(count) : "r"(a), "r"(b));
}
__device__ __forceinline__ void decrement_if_less(unsigned& count, std::uint64_t a, std::uint64_t b) {
  asm("{ .reg .u64 t; sub.cc.u64 t, %1, %2; subc.u32 %0, %0, 0; }" : "+r"(count) : "l"(a), "l"(b));
}

// The same, where `a_tie < b_tie` decides between equal keys.
__device__ __forceinline__ void decrement_if_less(unsigned& count, std::uint32_t a, unsigned a_tie, std::uint32_t b,
                                                  unsigned b_tie) {
  asm("{ .reg .u32 t; sub.cc.u32 t, %1, %2; subc.cc.u32 t, %3, %4; subc.u32 %0, %0, 0; }"
      : "+r"(count)
      : "r"(a_tie), "r"(b_tie), "r"(a), "r"(b));
}
__device__ __forceinline__ void decrement_if_less(unsigned& count, std::uint64_t a, unsigned a_tie, std::uint64_t b,
                                                  unsigned b_tie) {
  asm("{ .reg .u32 t; .reg .u64 w; sub.cc.u32 t, %1, %2; subc.cc.u64 w, %3, %4; subc.u32 %0, %0, 0; }"
      : "+r"(count)
      : "r"(a_tie), "r"(b_tie), "l"(a), "l"(b));
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
