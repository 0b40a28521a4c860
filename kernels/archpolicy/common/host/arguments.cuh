// The checks of arguments that all algorithms share. Each gives a status that names the argument.
#pragma once

#include <cstdint>
#include <type_traits>

#include <archpolicy/common/host/batch.cuh>
#include <archpolicy/runtime/status.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// No card holds this many items, and byte offsets below it cannot overflow.
inline constexpr std::int64_t max_items = std::int64_t{1} << 48;

template <class... Args>
status bad_argument(const char* format, Args... args) {
  return status::error(cudaErrorInvalidValue, format, args...);
}

inline status check_shape(const char* algorithm, const batch& shape) {
  const auto [rows, length, stride] = shape;
  if (rows < 0) return bad_argument("%s: rows is %lld", algorithm, rows);
  if (length < 0) return bad_argument("%s: length is %lld", algorithm, length);
  if (stride < length) return bad_argument("%s: stride %lld is less than length %lld", algorithm, stride, length);
  if (rows > max_items / (stride > 0 ? stride : 1)) {
    return bad_argument("%s: rows %lld x stride %lld is past the limit of 2^48 items", algorithm, rows, stride);
  }
  return {};
}

// An iterator that is no pointer always passes.
template <class Iterator>
status check_pointer([[maybe_unused]] const char* algorithm, [[maybe_unused]] const char* argument,
                     [[maybe_unused]] const Iterator& items, [[maybe_unused]] bool is_used) {
  if constexpr (std::is_pointer_v<Iterator>) {
    constexpr std::size_t alignment = alignof(std::remove_pointer_t<Iterator>);
    if (is_used && items == nullptr) return bad_argument("%s: %s is null", algorithm, argument);
    if (is_used && reinterpret_cast<std::uintptr_t>(items) % alignment != 0) {
      return bad_argument("%s: %s is not aligned to the %zu bytes of its type", algorithm, argument, alignment);
    }
  }
  return {};
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
