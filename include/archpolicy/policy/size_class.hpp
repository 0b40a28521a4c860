// The sizes of problem that a stored row can be for.
#pragma once

#include <archpolicy/core/words.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

// The Windows SDK defines `small` as `char`. NVRTC knows neither that nor these pragmas.
#if ARCHPOLICY_DETAIL_HAS_HOST
#pragma push_macro("small")
#undef small
#endif

/// How large a problem is, in items: `small` is below 2^20, `medium` below 2^25, and `large` the rest. A row for
/// `any` serves each class that has no row of its own. `small_` is `small`, for files in which that word is a macro.
enum class size_class { any, small, medium, large, small_ = small };

#if ARCHPOLICY_DETAIL_HAS_HOST
#pragma pop_macro("small")
#endif

/// The fewest items of a class.
ARCHPOLICY_DETAIL_CONSTEXPR long long least_of(size_class size) {
  return size == size_class::large ? 1LL << 25 : size == size_class::medium ? 1LL << 20 : 0;
}

ARCHPOLICY_DETAIL_CONSTEXPR size_class size_class_of(long long count) {
  return count >= least_of(size_class::large)    ? size_class::large
         : count >= least_of(size_class::medium) ? size_class::medium
                                                 : size_class::small_;
}

namespace detail {

inline constexpr const char* size_class_names[] = {"any", "small", "medium", "large"};

// The number of the class, or -1.
ARCHPOLICY_DETAIL_CONSTEXPR int size_class_named(const char* text) {
  for (int size = 0; size < 4; ++size) {
    if (first_word(size_class_names[size]) == first_word(text)) return size;
  }
  return -1;
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
