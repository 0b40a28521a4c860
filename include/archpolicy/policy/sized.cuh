// A family under the rows of one class of problem.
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

template <class Family, int Number = classes_of<Family>::count, class Call>
auto with_class([[maybe_unused]] int number, Call& call) {
  if constexpr (Number > 0) {
    if (number != Number) return with_class<Family, Number - 1>(number, call);
  }
  return call(family_for<Family, static_cast<size_class>(Number)>{});
}

// Calls `call(family)` for each class that a problem may have, so that a first use can load every kernel.
template <class Family, class Call>
void for_each_class(Call call) {
  if constexpr (classes_of<Family>::are_own) {
    for (int number = 0; number <= classes_of<Family>::count; ++number) with_class<Family>(number, call);
  } else {
    call(family_for<Family, size_class::small_>{});
    call(family_for<Family, size_class::medium>{});
    call(family_for<Family, size_class::large>{});
  }
}

}  // namespace

template <class Family, class Problem, class = void>
inline constexpr bool classifies = false;
template <class Family, class Problem>
inline constexpr bool classifies<
    Family, Problem, std::void_t<decltype(static_cast<int>(Family::class_of(std::declval<const Problem&>())))>> = true;

// The number of a problem's class, among a family's own.
template <class Family, class Problem>
int own_class_of([[maybe_unused]] const Problem& problem) {
  static_assert(classifies<Family, Problem>,
                "archpolicy: a family with 'problem_classes' needs 'static int class_of(const Problem&)', which gives "
                "a position in that list. Pass such a problem in place of a count of items");
  if constexpr (classifies<Family, Problem>) {
    const int position = static_cast<int>(Family::class_of(problem));
    if (position >= 0 && position < classes_of<Family>::count) return position + 1;
  }
  return 0;
}

}  // namespace detail

/// Returns `call(family)`, where `family` is `Family` under the rows of the class of `problem`. That is a count of
/// items or, if the family has `problem_classes`, what its `class_of` takes. Each class whose rows differ is one more
/// instantiation of `call`; without such rows there is one.
template <class Family, class Problem, class Call>
static auto with_size_class(const Problem& problem, Call call) {
  if constexpr (detail::classes_of<Family>::are_own) {
    return detail::with_class<Family>(detail::own_class_of<Family>(problem), call);
  } else {
    const size_class size = size_class_of(problem);
    if (size == size_class::small_) return call(detail::family_for<Family, size_class::small_>{});
    if (size == size_class::medium) return call(detail::family_for<Family, size_class::medium>{});
    return call(detail::family_for<Family, size_class::large>{});
  }
}

ARCHPOLICY_DETAIL_END_NAMESPACE
