// The checks of arguments that all algorithms share. Each gives a status that names the argument.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <type_traits>

#include <archpolicy/common/host/batch.cuh>
#include <archpolicy/runtime/status.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// No card holds this many items, and byte offsets below it cannot overflow.
inline constexpr std::int64_t max_items = std::int64_t{1} << 48;

ARCHPOLICY_DETAIL_PRINTF(1, 2) inline status bad_argument(const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  status result = status::error(cudaErrorInvalidValue, text().vappend(format, arguments).c_str());
  va_end(arguments);
  return result;
}

inline status check_shape(const char* algorithm, const batch& shape) {
  const auto [rows, length, stride] = shape;
  if (rows < 0) return bad_argument("%s: rows is %jd", algorithm, rows);
  if (length < 0) return bad_argument("%s: length is %jd", algorithm, length);
  if (stride < length) return bad_argument("%s: stride %jd is less than length %jd", algorithm, stride, length);
  if (rows > max_items / (stride > 0 ? stride : 1)) {
    return bad_argument("%s: rows %jd x stride %jd is past the limit of 2^48 items", algorithm, rows, stride);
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

// For a pointer that may be null.
template <class Iterator>
status check_alignment(const char* algorithm, const char* argument, const Iterator& items) {
  bool is_given = true;
  if constexpr (std::is_pointer_v<Iterator>) is_given = items != nullptr;
  return detail::check_pointer(algorithm, argument, items, is_given);
}

// For the output of a count that may reach `most`.
template <class Iterator>
status check_count(const char* algorithm, const Iterator& count_out, [[maybe_unused]] std::int64_t most) {
  using count = std::remove_pointer_t<Iterator>;
  if constexpr (std::is_integral_v<count>) {
    if (static_cast<std::uint64_t>(most) > static_cast<std::uint64_t>((std::numeric_limits<count>::max)())) {
      return bad_argument("%s: length %jd does not fit a count of %zu bits", algorithm, most, 8 * sizeof(count));
    }
  }
  return detail::check_pointer(algorithm, "count_out", count_out, true);
}

// An output may replace its input item for item, if `may_replace`, and must not otherwise begin within it. Nothing more
// can be said of an output whose length the device decides.
template <class In, class Out>
status check_in_place([[maybe_unused]] const char* algorithm, [[maybe_unused]] const In& in,
                      [[maybe_unused]] const Out& out, [[maybe_unused]] std::int64_t length,
                      [[maybe_unused]] bool may_replace) {
  if constexpr (std::is_pointer_v<In> && std::is_pointer_v<Out>) {
    const std::uint64_t into = reinterpret_cast<std::uintptr_t>(out) - reinterpret_cast<std::uintptr_t>(in);
    if (into < length * sizeof(*in) && !(may_replace && into == 0 && sizeof(*in) == sizeof(*out))) {
      return bad_argument("%s: out overlaps an input%s", algorithm, may_replace ? ", but not item for item" : "");
    }
  }
  return {};
}

// Whether `out` begins within the `length` items of `in`. Two other iterators may do so if they have one type.
template <class In, class Out>
bool may_begin_within([[maybe_unused]] const In& in, [[maybe_unused]] const Out& out,
                      [[maybe_unused]] std::int64_t length) {
  if constexpr (std::is_pointer_v<In> && std::is_pointer_v<Out>) {
    return reinterpret_cast<std::uintptr_t>(out) - reinterpret_cast<std::uintptr_t>(in) < length * sizeof(*in);
  } else {
    return std::is_same_v<In, Out>;
  }
}

inline status first_failure(std::initializer_list<status> checks) {
  for (const status& each : checks) {
    if (!each.ok()) return each;
  }
  return {};
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
