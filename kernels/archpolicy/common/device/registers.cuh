// Work on a thread's own items that keeps them in registers.
#pragma once

#include <archpolicy/primitives/pack.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// Whether consecutive items fill aligned vectors, from some item on.
template <class T>
inline constexpr bool fills_vectors = sizeof(T) == alignof(T) && sizeof(T) <= vector_bytes;

// `from` must be in registers: from memory, the copy would go a byte at a time.
template <class To, class From>
__device__ __forceinline__ To bits_as(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof(To));
  return to;
}

// Returns the address. The compiler then keeps it, where it would fold its terms into every use.
__device__ __forceinline__ std::uintptr_t kept_address(std::uintptr_t address) {
  asm("" : "+l"(address));
  return address;
}

// The same for a pointer to global memory.
template <class T>
__device__ __forceinline__ T* kept(T* pointer) {
  return static_cast<T*>(__cvta_global_to_generic(kept_address(__cvta_generic_to_global(pointer))));
}

// From here on the compiler takes the words for new ones. So it unpacks their items again, where it would keep those.
template <class Word, std::size_t Count>
__device__ __forceinline__ void forget_contents(Word (&words)[Count]) {
  static_assert(sizeof(Word) == 4);
#pragma unroll
  for (Word& word : words) asm volatile("" : "+r"(word));
}

// Narrow items cross a branch or a loop packed into words. Otherwise the compiler gives each a register there.
template <class T, int N>
using packed = std::conditional_t<(sizeof(T) < 4 && sizeof(T) * N % 4 == 0),
                                  pack<std::uint32_t, (sizeof(T) * N + 3) / 4>, pack<T, N>>;

// `load_pack` and `store_pack`, but a struct of whole vectors also moves in vectors wherever its address allows. Its
// type may promise only the alignment of a member, and a warp's accesses to one member fall on few banks.
template <class T, int N>
inline constexpr bool may_be_vectors = N == 1 && sizeof(T) % vector_bytes == 0 && alignof(T) < vector_bytes;

template <int N, class T>
__device__ __forceinline__ pack<T, N> load_widest(const T* from) {
  if constexpr (may_be_vectors<T, N>) {
    if (detail::past_vector(from) == 0) {
      constexpr int words = sizeof(T) / sizeof(std::uint32_t);
      return detail::bits_as<pack<T, N>>(archpolicy::load_pack<words>(reinterpret_cast<const std::uint32_t*>(from)));
    }
  }
  return archpolicy::load_pack<N>(from);
}

template <class T, int N>
__device__ __forceinline__ void store_widest(T* to, const pack<T, N>& items) {
  if constexpr (may_be_vectors<T, N>) {
    using words = pack<std::uint32_t, sizeof(T) / sizeof(std::uint32_t)>;
    if (detail::past_vector(to) == 0)
      return archpolicy::store_pack(reinterpret_cast<std::uint32_t*>(to), detail::bits_as<words>(items));
  }
  archpolicy::store_pack(to, items);
}

// Returns a copy of one of them. `first ? a : b` would choose between the addresses of two structs, and so move both to
// local memory.
template <class T>
__device__ __forceinline__ T either(bool first, const T& a, T b) {
  if (first) b = a;
  return b;
}

// Returns `items[index]` by selects, since an array in registers cannot be indexed at run time.
template <class Item, unsigned Count>
__device__ __forceinline__ Item pick(const Item (&items)[Count], unsigned index) {
  static_assert((Count & (Count - 1)) == 0);
  if constexpr (Count == 1) {
    return items[0];
  } else {
    Item half[Count / 2];
#pragma unroll
    for (unsigned i = 0; i < Count / 2; ++i) {
      // Unless both are read first, clang chooses between two addresses.
      const Item low = items[i];
      const Item high = items[Count / 2 + i];
      half[i] = (index & Count / 2) != 0 ? high : low;
    }
    return detail::pick(half, index);
  }
}

// The total of `count` values, or of `N` if that is fewer, by the tree of `warp_reduce`. `N` is a power of two.
template <int N, class T, class Op>
__device__ __forceinline__ T tree_of(const T* from, int count, Op op) {
  T values[N] = {};
#pragma unroll
  for (int i = 0; i < N; ++i) {
    if (i < count) values[i] = from[i];
  }
#pragma unroll
  for (int step = 1; step < N; step *= 2) {
#pragma unroll
    for (int i = 0; i < N; i += 2 * step) {
      if (i + step < count) values[i] = op(values[i], values[i + step]);
    }
  }
  return values[0];
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
