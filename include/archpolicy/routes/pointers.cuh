// Whether a key may hold a pointer, which its comparator would follow.
//
// nvcc's front end and the host's compiler do not always agree on the answer. So it may choose among kernels at run
// time, and must not decide which are compiled.
#pragma once

#include <thrust/tuple.h>

#include <type_traits>

#include <archpolicy/routes/cccl.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

// A constant expression cannot make a pointer out of bytes.
template <class Key, class = void>
inline constexpr bool is_made_of_bytes = std::is_arithmetic_v<Key>;
#ifdef __has_builtin
#if __has_builtin(__builtin_bit_cast)
template <class Key>
struct bytes_of {
  unsigned char bytes[sizeof(Key)];
};
template <class Key>
constexpr bool is_constant(const Key&) {
  return true;
}
template <class Key>
inline constexpr bool
    is_made_of_bytes<Key, std::enable_if_t<cub_detail::is_constant(__builtin_bit_cast(Key, bytes_of<Key>{}))>> = true;
#endif
#endif

template <class Key>
constexpr bool may_hold_pointer(const Key*) {
  if constexpr (alignof(Key) >= alignof(void*) && std::is_trivially_copyable_v<Key>) {
    return !is_made_of_bytes<Key>;
  } else {
    return alignof(Key) >= alignof(void*);
  }
}
template <class... Parts>
constexpr bool may_hold_pointer(const thrust::tuple<Parts...>*) {
  return (cub_detail::may_hold_pointer(static_cast<const Parts*>(nullptr)) || ...);
}

}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
