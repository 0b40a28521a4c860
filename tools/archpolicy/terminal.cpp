#include "terminal.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cwchar>
#include <memory>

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

std::string counted(std::size_t count, std::string_view noun) {
  std::string text = std::to_string(count).append(" ").append(noun);
  if (count == 1) return text;
  return noun.back() == 'y' ? text.replace(text.size() - 1, 1, "ies") : text + "s";
}

std::string demangled(const std::string& name) {
  // Without this test, a kernel that is called "f" would become the type float.
  if (name.compare(0, 2, "_Z") != 0) return name;
  const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
                                                    std::free);
  return text != nullptr ? text.get() : name;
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
