// Reads a row's policy, at compile time.
#pragma once

#include <archpolicy/arch.hpp>
#include <archpolicy/dispatch/family.cuh>
#include <archpolicy/dispatch/policy_fields.cuh>

namespace archpolicy::detail {

// Calls `visit` once, with a reference to each field.
template <class Policy, class Visit>
constexpr auto with_fields(Policy& policy, Visit visit) {
  constexpr std::size_t count = field_count<std::remove_const_t<Policy>>();
  static_assert(count >= 1 && count <= 12, "archpolicy: a policy that is tuned must be a struct of 1 to 12 fields");
#define ARCHPOLICY_DETAIL_BIND(COUNT, ...) \
  if constexpr (count == COUNT) {          \
    auto& [__VA_ARGS__] = policy;          \
    return visit(__VA_ARGS__);             \
  }
  ARCHPOLICY_DETAIL_BIND(1, a)
  ARCHPOLICY_DETAIL_BIND(2, a, b)
  ARCHPOLICY_DETAIL_BIND(3, a, b, c)
  ARCHPOLICY_DETAIL_BIND(4, a, b, c, d)
  ARCHPOLICY_DETAIL_BIND(5, a, b, c, d, e)
  ARCHPOLICY_DETAIL_BIND(6, a, b, c, d, e, f)
  ARCHPOLICY_DETAIL_BIND(7, a, b, c, d, e, f, g)
  ARCHPOLICY_DETAIL_BIND(8, a, b, c, d, e, f, g, h)
  ARCHPOLICY_DETAIL_BIND(9, a, b, c, d, e, f, g, h, i)
  ARCHPOLICY_DETAIL_BIND(10, a, b, c, d, e, f, g, h, i, j)
  ARCHPOLICY_DETAIL_BIND(11, a, b, c, d, e, f, g, h, i, j, k)
  ARCHPOLICY_DETAIL_BIND(12, a, b, c, d, e, f, g, h, i, j, k, l)
#undef ARCHPOLICY_DETAIL_BIND
}

// A run of characters between spaces, commas and equals signs.
struct word {
  const char* begin;
  const char* end;

  constexpr bool empty() const { return begin == end; }
  constexpr bool operator==(word other) const {
    if (end - begin != other.end - other.begin) return false;
    for (int i = 0; i < end - begin; ++i) {
      if (begin[i] != other.begin[i]) return false;
    }
    return true;
  }
};

constexpr word next_word(const char*& text) {
  const auto separates = [](char c) { return c == ' ' || c == '\t' || c == ',' || c == '='; };
  while (separates(*text)) ++text;
  const char* begin = text;
  while (*text != '\0' && !separates(*text)) ++text;
  return {begin, text};
}

constexpr bool same_text(const char* a, const char* b) {
  for (; *a != '\0' && *a == *b; ++a) ++b;
  return *a == *b;
}

// The position of `name` among the words of `list`, or -1.
constexpr int position_in(const char* list, word name) {
  int position = 0;
  for (word each = next_word(list); !each.empty(); each = next_word(list), ++position) {
    if (each == name) return position;
  }
  return -1;
}

constexpr bool read_integer(word digits, long long& value) {
  const bool negative = !digits.empty() && *digits.begin == '-';
  if (negative) ++digits.begin;
  if (digits.empty() || digits.end - digits.begin > 18) return false;
  value = 0;
  for (const char* at = digits.begin; at != digits.end; ++at) {
    if (*at < '0' || *at > '9') return false;
    value = value * 10 + (negative ? '0' - *at : *at - '0');
  }
  return true;
}

// False if there is no such field, or if it cannot hold the value.
template <class Policy>
constexpr bool set_field(Policy& policy, int position, long long value) {
  return with_fields(policy, [position, value](auto&... fields) {
    static_assert(
        ((std::is_integral_v<std::decay_t<decltype(fields)>> || std::is_enum_v<std::decay_t<decltype(fields)>>)&&...),
        "archpolicy: the fields of a policy that is tuned must be integers, bools or enums");
    int at = 0;
    return ((at++ == position &&
             static_cast<long long>(fields = static_cast<std::decay_t<decltype(fields)>>(value)) == value) ||
            ...);
  });
}

enum class reading { bad, partial, whole };

// Sets the fields that `text` gives, by name or else in order. The others keep their values, so a row that was written
// before the policy gained a field still applies.
template <class Policy>
constexpr reading read_policy(const char* text, Policy& policy) {
  unsigned seen = 0;
  int position = 0;
  for (word each = next_word(text); !each.empty(); each = next_word(text), ++position) {
    long long value = 0;
    if (!read_integer(each, value)) {
      position = -1;
      if constexpr (has_fields<Policy>) position = position_in(Policy::fields, each);
      if (!read_integer(next_word(text), value)) return reading::bad;
    }
    if (!set_field(policy, position, value) || (seen >> position & 1) != 0) return reading::bad;
    seen |= 1u << position;
  }
  return seen + 1 == 1u << field_count<Policy>() ? reading::whole : reading::partial;
}

}  // namespace archpolicy::detail
