// A family under the rows of one size class.
#pragma once

#include <archpolicy/policy/choice.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

template <class Family, size_class Size>
struct sized : Family {
  static constexpr size_class tuned_size = Size;
};

namespace {

// Whether two size classes get the same policy, from the same tuning, on every SM of this build.
template <class Family>
constexpr bool same_rows([[maybe_unused]] size_class a, [[maybe_unused]] size_class b) {
  if constexpr (has_rows<Family>) {
    constexpr auto tuned = rows_of<Family>::value;
    for (int i = 0; i < tuned.count; ++i) {
      const target code = tuned.rows[i].code;
      const int for_a = tuned.find(code, a);
      const int for_b = tuned.find(code, b);
      if (for_a == for_b) continue;
      if (for_a >= 0 && for_b >= 0 && detail::same_values(tuned.rows[for_a].policy, tuned.rows[for_b].policy) &&
          tuned.rows[for_a].precedence / 2 == tuned.rows[for_b].precedence / 2) {
        continue;
      }
      for (const int compiled : compiled_archs) {
        if (code.sm == sm{compiled / 10}) return false;
      }
    }
  }
  return true;
}

// Size classes with the same rows share one kernel.
template <class Family, size_class Size>
constexpr size_class first_alike() {
  int first = 0;
  while (!same_rows<Family>(static_cast<size_class>(first), Size)) ++first;
  return static_cast<size_class>(first);
}

template <class Family, size_class Size, size_class First = first_alike<Family, Size>()>
using family_for = std::conditional_t<First == size_class::any, Family, sized<Family, First>>;

}  // namespace
}  // namespace detail

/// Returns `call(family)`, where `family` is `Family` under the rows of the size class of `count`. Each class whose
/// rows differ is one more instantiation of `call`; without such rows there is one.
template <class Family, class Call>
static auto with_size_class(long long count, Call call) {
  const size_class size = size_class_of(count);
  if (size == size_class::small_) return call(detail::family_for<Family, size_class::small_>{});
  if (size == size_class::medium) return call(detail::family_for<Family, size_class::medium>{});
  return call(detail::family_for<Family, size_class::large>{});
}

ARCHPOLICY_DETAIL_END_NAMESPACE
