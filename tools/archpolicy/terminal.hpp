// Text for a terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace inspector {

/// The text with backslashes doubled, and with \xNN for each byte of whatever is not printable
/// UTF-8 or would reorder the line.
std::string escaped(std::string_view text);

/// "1 kernel", "2 kernels", "2 binaries"
std::string counted(std::size_t count, std::string_view noun);

/// The name as it is, if it is not mangled.
std::string demangled(const std::string& name);

void print_line(const std::string& line);

/// Prints the rows indented and in columns. `alignment` has an 'l' or an 'r' for each column.
void print_columns(const std::vector<std::vector<std::string>>& rows, std::string_view alignment);

}  // namespace inspector
