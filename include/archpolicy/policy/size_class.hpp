// The classes of problem that a stored row can be for: three sizes, unless a family names classes of its own.
#pragma once

#include <archpolicy/core/traits.hpp>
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

// A list of classes is numbered from 1, since 0 is `any`. A `size_class` also holds the number of a family's own class.
inline constexpr const char* size_class_names = "small medium large";

// The number of the class, or -1.
ARCHPOLICY_DETAIL_CONSTEXPR int class_named(const char* classes, const char* text) {
  if (first_word(text) == first_word("any")) return 0;
  const int position = position_in(classes, first_word(text));
  return position < 0 ? -1 : position + 1;
}

ARCHPOLICY_DETAIL_CONSTEXPR word name_of_class(const char* classes, int number) {
  word name = first_word("any");
  for (int i = 0; i < number; ++i) name = next_word(classes);
  return name;
}

template <class Family, class = void>
struct classes_of {
  static constexpr bool are_own = false;
  static constexpr const char* names = size_class_names;
};

ARCHPOLICY_DETAIL_CONSTEXPR bool are_distinct_classes(const char* classes) {
  int number = 0;
  for (const char* rest = classes; !first_word(rest).empty(); next_word(rest)) {
    if (class_named(classes, rest) != ++number) return false;
  }
  return number > 0;
}

template <class Family>
struct classes_of<Family, std::void_t<decltype(Family::problem_classes)>> {
  static constexpr bool are_own = true;
  static constexpr const char* names = Family::problem_classes;
  static constexpr int count = count_words(names);
  static_assert(are_distinct_classes(names),
                "archpolicy: 'problem_classes' must be words that differ from each other and from 'any'");
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
