#include "words.hpp"

#include <archpolicy/arch.hpp>

#include <algorithm>

namespace inspector {

char word::next() const { return gap[std::min(gap.find_first_not_of(" \t"), gap.size())]; }

bool word::ends_entry() const { return gap.find_first_of(",;\r\n") != std::string::npos; }

std::vector<word> split_words(std::string text) {
  for (const std::string_view blank : {"\xC2\xA0", "\xEF\xBB\xBF"}) {  // A no-break space and a byte order mark.
    for (std::size_t at = 0; (at = text.find(blank, at)) != std::string::npos;) text.replace(at, blank.size(), " ");
  }
  constexpr const char* separators = " \t\r\n,;:=+-_[](){}'\"\\";
  std::vector<word> words;
  for (std::size_t at = text.find_first_not_of(separators); at != std::string::npos;) {
    std::size_t end = std::min(text.find_first_of(separators, at), text.size());
    // An underscore parts the words of NVIDIA_H100, and not those of sm_90.
    if (text[end] == '_') {
      const std::size_t longer = std::min(text.find_first_of(separators, end + 1), text.size());
      if (archpolicy::parse_target(text.substr(at, longer - at).c_str())) end = longer;
    }
    word& next = words.emplace_back();
    next.typed = text.substr(at, end - at);
    for (const unsigned char c : next.typed) next.text += static_cast<char>(std::tolower(c));
    at = text.find_first_not_of(separators, end);
    next.gap = text.substr(end, at - end);
  }
  return words;
}

}  // namespace inspector
