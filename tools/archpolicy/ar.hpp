// The members of an `ar` file, as GNU, BSD and Microsoft write one: a static library, or a package such as a .deb.
#pragma once

#include <vector>

#include "file.hpp"

namespace inspector {

inline constexpr std::string_view ar_magic = "!<arch>\n";
inline constexpr std::string_view thin_archive_magic = "!<thin>\n";
inline constexpr std::uint64_t max_member_name = 4096;
inline constexpr std::uint64_t max_package_members = 1 << 20;

struct archive_member {
  std::string name;
  extent bytes;
};

/// The file's own index and table of names are left out.
std::vector<archive_member> read_ar(const file& from);

}  // namespace inspector
