// Reads the policy of a stored row, at compile time.
#pragma once

#include <archpolicy/policy/contract.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

enum class reading { bad, partial, whole };

// Sets the fields that `text` gives, by name or else in order. The others keep their values, so a row that was written
// before the policy gained a field still applies.
template <class Policy>
ARCHPOLICY_DETAIL_CONSTEXPR reading read_policy(const char* text, Policy& policy) {
  constexpr int members = member_count<Policy>;
  unsigned seen = 0;
  int position = 0;
  for (word each = next_word(text); !each.empty(); each = next_word(text), ++position) {
    long long value = 0;
    if (!read_integer(each, value)) {
      const int retired = position_in(retired_fields_or_default<Policy>, each);
      position = retired >= 0 ? members + retired : position_in(fields_or_default<Policy>, each);
      if (!read_integer(next_word(text), value)) return reading::bad;
    }
    if (position >= members && position < members + count_words(retired_fields_or_default<Policy>)) continue;
    if (!detail::with_members(policy, field_setter{position, value}) || (seen >> position & 1) != 0) {
      return reading::bad;
    }
    seen |= 1u << position;
  }
  return seen + 1 == 1u << members ? reading::whole : reading::partial;
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
