// From a target's name to the target.
#pragma once

#include <archpolicy/arch/target.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

namespace detail {

// Not constexpr, so that reading an empty optional_target in a constant expression fails with this name.
ARCHPOLICY_HOST_DEVICE inline void the_text_names_no_target() {}

// Steps over `word`, in any letter case, if the text starts with it.
ARCHPOLICY_HOST_DEVICE constexpr bool take(const char*& text, const char* word) {
  const char* at = text;
  for (; *word != '\0'; ++at, ++word) {
    if ((*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at) != *word) return false;
  }
  text = at;
  return true;
}

ARCHPOLICY_HOST_DEVICE constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
ARCHPOLICY_HOST_DEVICE constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

}  // namespace detail

/// A target or nothing. It stands in for std::optional, which device code cannot call.
class optional_target {
 public:
  constexpr optional_target() = default;
  ARCHPOLICY_HOST_DEVICE constexpr explicit optional_target(target value) : value_(value) {}

  ARCHPOLICY_HOST_DEVICE constexpr explicit operator bool() const { return value_.sm.number != 0; }
  ARCHPOLICY_HOST_DEVICE constexpr target operator*() const { return *operator->(); }
  ARCHPOLICY_HOST_DEVICE constexpr const target* operator->() const {
    if (!*this) detail::the_text_names_no_target();
    return &value_;
  }

 private:
  target value_{};
};

/// Reads "sm_90a", "compute_90a", "sm90a", "90a" or "9.0a", in any letter case and with spaces around it.
/// Gives nothing for a target that cannot exist. An SM from 100 to 255 that the table lacks is taken to be a new one.
ARCHPOLICY_HOST_DEVICE constexpr optional_target parse_target(const char* text) {
  if (text == nullptr) return {};
  while (detail::is_space(*text)) ++text;
  if (detail::take(text, "sm") || detail::take(text, "compute")) detail::take(text, "_");

  target result{};
  int& number = result.sm.number;
  if (*text == '0') return {};
  while (detail::is_digit(*text) && number < 100) number = number * 10 + (*text++ - '0');
  if (detail::take(text, ".")) {
    if (!detail::is_digit(*text)) return {};
    number = number * 10 + (*text++ - '0');
  }
  if (detail::take(text, "a")) {
    result.suffix = suffix::a;
  } else if (detail::take(text, "f")) {
    result.suffix = suffix::f;
  }

  while (detail::is_space(*text)) ++text;
  const bool is_new = !is_known(result.sm) && number >= 100 && number <= 255;
  return *text == '\0' && (result.known() || is_new) ? optional_target(result) : optional_target();
}

ARCHPOLICY_DETAIL_END_NAMESPACE
