// The containers of one binary: a program, a shared or static library, an object, a fatbin, a cubin or PTX.
#pragma once

#include "ar.hpp"
#include "fatbin.hpp"
#include "format.hpp"

namespace inspector {

struct library {
  std::vector<container> containers;
  std::vector<archive_member> others;  ///< The members of an `ar` file that are not objects.
  bool is_package = false;             ///< An `ar` file that has only such members, as a .deb has.
};

/// Throws if a file that starts so is one image, and past the limit for one.
void check_image_file(format kind, std::string_view start, std::uint64_t size);

/// `is_binary(kind)` must hold.
library read_library(const file& from, format kind);

}  // namespace inspector
