// What an image holds, once it is unpacked.
#pragma once

#include "fatbin.hpp"

namespace inspector {

struct code {
  std::vector<std::string> kernels;  ///< Mangled.
  bool defines_anything = false;     ///< A kernel, a function or a variable.
  version toolkit;                   ///< That made a cubin.
  archpolicy::target target{};       ///< A cubin's own word on what it is built for.
};

code read_cubin(std::string bytes);
code read_ptx(std::string_view text);

/// `entry` must be readable.
code read_code(const file& from, const image& entry);

}  // namespace inspector
