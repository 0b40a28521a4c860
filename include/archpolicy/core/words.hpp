// Lists of words, read at compile time: the names of a policy's fields, and the text of a stored row.
#pragma once

#include <archpolicy/core/compiler.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// A run of characters between spaces, commas and equals signs.
struct word {
  const char* begin;
  const char* end;

  ARCHPOLICY_DETAIL_CONSTEXPR int size() const { return static_cast<int>(end - begin); }
  ARCHPOLICY_DETAIL_CONSTEXPR bool empty() const { return begin == end; }
  ARCHPOLICY_DETAIL_CONSTEXPR bool operator==(word other) const {
    if (size() != other.size()) return false;
    for (int i = 0; i < size(); ++i) {
      if (begin[i] != other.begin[i]) return false;
    }
    return true;
  }
};

// Moves `text` past its first word, and returns that word. It is empty at the end of the text.
ARCHPOLICY_DETAIL_CONSTEXPR word next_word(const char*& text) {
  const auto separates = [](char c) { return c == ' ' || c == '\t' || c == ',' || c == '='; };
  while (separates(*text)) ++text;
  const char* begin = text;
  while (*text != '\0' && !separates(*text)) ++text;
  return {begin, text};
}

ARCHPOLICY_DETAIL_CONSTEXPR word first_word(const char* text) { return next_word(text); }

ARCHPOLICY_DETAIL_CONSTEXPR int count_words(const char* list) {
  int count = 0;
  while (!next_word(list).empty()) ++count;
  return count;
}

// The position of `name` among the words of `list`, or -1.
ARCHPOLICY_DETAIL_CONSTEXPR int position_in(const char* list, word name) {
  int position = 0;
  for (word each = next_word(list); !each.empty(); each = next_word(list), ++position) {
    if (each == name) return position;
  }
  return -1;
}

ARCHPOLICY_DETAIL_CONSTEXPR bool same_text(const char* a, const char* b) {
  for (; *a != '\0' && *a == *b; ++a) ++b;
  return *a == *b;
}

// Eighteen digits cannot overflow.
ARCHPOLICY_DETAIL_CONSTEXPR bool read_integer(word digits, long long& value) {
  const bool negative = !digits.empty() && *digits.begin == '-';
  if (negative) ++digits.begin;
  if (digits.empty() || digits.size() > 18) return false;
  value = 0;
  for (const char* at = digits.begin; at != digits.end; ++at) {
    if (*at < '0' || *at > '9') return false;
    value = value * 10 + (negative ? '0' - *at : *at - '0');
  }
  return true;
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
