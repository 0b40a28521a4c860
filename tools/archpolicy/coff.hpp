// The section table of a Windows program, DLL or object, by Microsoft's "PE Format".
#pragma once

#include <vector>

#include "file.hpp"

namespace inspector {

struct coff_section {
  std::string name;       ///< Its first eight characters, which are all that a program or DLL keeps.
  std::uint64_t address;  ///< Where a program or DLL asks for it to be loaded.
  extent bytes;
  bool is_data;  ///< It is loaded, and holds no instructions.
};

/// Whether a file that starts so is a PE file, a COFF object or a member of an import library.
bool is_coff(std::string_view start);

/// `is_coff` must hold of the start of `bytes`.
std::vector<coff_section> read_coff(const file& from, extent bytes);

}  // namespace inspector
