// A thread's consecutive items, moved by the widest accesses.
#pragma once

#include <archpolicy/arch/current_arch.cuh>
#include <archpolicy/core/traits.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// The bytes of the widest access that the primitives make.
inline constexpr int vector_bytes = 16;

/// `N` items in registers. Index it with constants only, or it moves to local memory.
template <class T, int N>
struct pack {
  T items[N];

  __host__ __device__ constexpr T& operator[](int i) { return items[i]; }
  __host__ __device__ constexpr const T& operator[](int i) const { return items[i]; }

  /// Lexicographic. It has no branch.
  __host__ __device__ friend constexpr bool operator<(const pack& a, const pack& b) {
    bool less = false;
    for (int i = N - 1; i >= 0; --i) {
      const bool is_before = a[i] < b[i];
      const bool is_after = b[i] < a[i];
      less = is_before | (less & !is_after);
    }
    return less;
  }
};

namespace detail {

// The widest access that divides `Bytes`.
template <std::size_t Bytes>
using access_for = std::conditional_t<
    Bytes % 16 == 0, uint4,
    std::conditional_t<Bytes % 8 == 0, uint2,
                       std::conditional_t<Bytes % 4 == 0, std::uint32_t,
                                          std::conditional_t<Bytes % 2 == 0, std::uint16_t, std::uint8_t>>>>;

template <class T, int N>
using accesses_for = pack<access_for<sizeof(T) * N>, sizeof(T) * N / sizeof(access_for<sizeof(T) * N>)>;

// The bytes of `from` as a `To`, cut short or padded with zeros.
template <class To, class From>
__device__ __forceinline__ To copy_bits(const From& from) {
  To to{};
  memcpy(static_cast<void*>(&to), static_cast<const void*>(&from),
         sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return to;
}

__device__ __forceinline__ int past_vector(const void* address) {
  return static_cast<int>(reinterpret_cast<std::uintptr_t>(address) % vector_bytes);
}

}  // namespace detail

/// Loads `N` items from an address that is a multiple of their size or of `vector_bytes`. One item may be anywhere.
template <int N, class T>
__device__ __forceinline__ pack<T, N> load_pack(const T* from) {
  if constexpr (N == 1) {
    return {{*from}};
  } else {
    detail::accesses_for<T, N> raw;
    using access = detail::access_for<sizeof(T) * N>;
#pragma unroll
    for (int i = 0; i < int{sizeof(raw) / sizeof(access)}; ++i) raw[i] = reinterpret_cast<const access*>(from)[i];
    return detail::copy_bits<pack<T, N>>(raw);
  }
}

/// Stores `N` items, at an address that `load_pack` would take.
template <class T, int N>
__device__ __forceinline__ void store_pack(T* to, const pack<T, N>& items) {
  if constexpr (N == 1) {
    *to = items[0];
  } else {
    const auto raw = detail::copy_bits<detail::accesses_for<T, N>>(items);
    using access = detail::access_for<sizeof(T) * N>;
#pragma unroll
    for (int i = 0; i < int{sizeof(raw) / sizeof(access)}; ++i) reinterpret_cast<access*>(to)[i] = raw[i];
  }
}

/// Loads whole vectors' worth of items from any address. It reads the aligned vectors that hold them, so unless the
/// address is aligned, up to 15 bytes on either side must be readable too.
template <int N, class T>
__device__ __forceinline__ pack<T, N> load_unaligned_pack(const T* from) {
  static_assert(sizeof(T) * N % vector_bytes == 0, "archpolicy: an unaligned pack must be a multiple of 16 bytes");
  constexpr int vectors = sizeof(T) * N / vector_bytes;
  constexpr int words = 4 * vectors;
  const int shift = detail::past_vector(from);
  const auto* aligned = reinterpret_cast<const uint4*>(reinterpret_cast<const unsigned char*>(from) - shift);

  pack<uint4, vectors + 1> raw{};
#pragma unroll
  for (int i = 0; i < vectors; ++i) raw[i] = aligned[i];
  if (shift != 0) raw[vectors] = aligned[vectors];

  // A barrel shifter, since registers cannot be indexed at run time.
  auto word = detail::copy_bits<pack<unsigned, words + 4>>(raw);
#pragma unroll
  for (int i = 0; i < words + 2; ++i) word[i] = (shift & 8) != 0 ? word[i + 2] : word[i];
  if constexpr (alignof(T) < 8) {
#pragma unroll
    for (int i = 0; i < words + 1; ++i) word[i] = (shift & 4) != 0 ? word[i + 1] : word[i];
  }
  if constexpr (alignof(T) < 4) {
#pragma unroll
    for (int i = 0; i < words; ++i) word[i] = __funnelshift_r(word[i], word[i + 1], 8 * shift);
  }
  return detail::copy_bits<pack<T, N>>(word);
}

ARCHPOLICY_DETAIL_END_NAMESPACE
