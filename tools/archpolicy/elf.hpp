// The sections and symbols of a little-endian ELF file, by the system's <elf.h>. No library reads them, since pip has
// none to offer a machine that has only a compiler.
#pragma once

#include <elf.h>

#include <functional>
#include <vector>

#include "file.hpp"

namespace inspector {

inline constexpr std::string_view elf_magic = ELFMAG;

/// The fields of a 32-bit file are widened.
Elf64_Ehdr read_elf_header(std::string_view start);

/// Whether a file that starts so is an ELF file for a GPU.
bool is_cubin(std::string_view start);

struct elf_section {
  Elf64_Shdr header;
  std::string name;  ///< Its start, if it is longer than any that is sought.
  extent bytes;
};

class elf_file {
 public:
  /// `read` gives any part of `bytes`, where the ELF file lies.
  elf_file(extent bytes, std::function<std::string(extent)> read);

  const Elf64_Ehdr& header() const { return header_; }
  const std::vector<elf_section>& sections() const { return sections_; }

  /// The first section of this name that has contents, or null.
  const elf_section* find(std::string_view name) const;
  std::string contents(const elf_section& section) const;
  std::string contents(std::size_t index) const;
  std::vector<Elf64_Sym> symbols(const elf_section& table) const;

 private:
  bool is_wide() const { return header_.e_ident[EI_CLASS] == ELFCLASS64; }

  std::function<std::string(extent)> read_;
  Elf64_Ehdr header_;
  std::vector<elf_section> sections_;
};

/// The name that starts `at` bytes into a string table, or its first `longest` characters.
std::string_view elf_name(std::string_view table, std::size_t at, std::size_t longest = std::string_view::npos);

}  // namespace inspector
