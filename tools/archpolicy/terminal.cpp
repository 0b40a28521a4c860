#include "terminal.hpp"

#include <algorithm>
#include <cstdio>
#include <cwchar>

namespace inspector {

std::string escaped(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    wchar_t character = 0;
    std::mbstate_t state{};
    std::size_t length = std::mbrtowc(&character, text.data(), text.size(), &state);
    // The marks that set the direction of text have no width.
    if (length > 0 && length <= text.size() && wcwidth(character) > 0) {
      result.append(character == L'\\' ? "\\" : "").append(text.substr(0, length));
    } else {
      char code[5];
      std::snprintf(code, sizeof(code), "\\x%02x", static_cast<unsigned char>(text[0]));
      result += code;
      length = 1;
    }
    text.remove_prefix(length);
  }
  return result;
}

void print_line(const std::string& line) { std::puts(line.c_str()); }

void print_columns(const std::vector<std::vector<std::string>>& rows, std::string_view alignment) {
  std::vector<std::size_t> widths(alignment.size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - row[i].size(), ' ');
      line += "  " + (alignment[i] == 'r' ? padding + row[i] : row[i] + padding);
    }
    print_line(line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

}  // namespace inspector
