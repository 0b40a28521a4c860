// The containers of one binary: an executable, a shared or static library, an object, a fatbin or a cubin.
#pragma once

#include <optional>

#include "fatbin.hpp"

namespace inspector {

/// Whether a file that starts with these eight bytes is for `read_library`.
bool is_binary(std::string_view start);

/// Nothing if it is an `ar` file with members but no ELF object.
std::optional<std::vector<container>> read_library(const file& from);

}  // namespace inspector
