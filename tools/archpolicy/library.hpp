// The containers of one binary: a program, a shared or static library, an object, a fatbin, a cubin or PTX.
#pragma once

#include "fatbin.hpp"
#include "format.hpp"

namespace inspector {

inline constexpr std::uint64_t max_member_name = 4096;
inline constexpr std::uint64_t max_package_members = 1 << 20;

struct archive_member {
  std::string name;
  extent bytes;
};

struct library {
  std::vector<container> containers;
  std::vector<archive_member> others;  ///< The members of an `ar` file that are not objects.
  bool is_package = false;             ///< An `ar` file that has only such members, as a .deb has.
};

/// `is_binary(kind)` must hold.
library read_library(const file& from, format kind);

}  // namespace inspector
