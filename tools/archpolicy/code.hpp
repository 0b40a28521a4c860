// What an image holds, once it is unpacked.
#pragma once

#include <optional>

#include "fatbin.hpp"

namespace inspector {

struct code {
  std::vector<std::string> kernels;  ///< Mangled.
  bool defines_anything = false;     ///< A kernel, a function or a variable.
  version toolkit;                   ///< That made a cubin.
  archpolicy::target target{};       ///< A cubin's own word on what it is built for.
};

struct ptx_header {
  version isa;
  archpolicy::target target;
};

/// Nothing if the text does not start with `.version` and `.target`, as all PTX does.
std::optional<ptx_header> read_ptx_header(std::string_view text);

code read_cubin(const std::string& bytes);
code read_ptx(std::string_view text);

/// `entry` must be readable.
code read_code(const file& from, const image& entry);

}  // namespace inspector
