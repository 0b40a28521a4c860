// libelf, with its failures as exceptions and with the checks for truncation that it leaves to its caller.
#pragma once

#include <gelf.h>

#include <memory>
#include <vector>

#include "file.hpp"

namespace inspector {

inline constexpr std::string_view elf_magic = "\177ELF";
inline constexpr std::string_view thin_archive_magic = "!<thin>\n";

using elf_handle = std::unique_ptr<Elf, int (*)(Elf*)>;

/// An ELF file or a static library. With `archive`, its next member.
elf_handle open_elf(const file& from, Elf* archive = nullptr);

/// An ELF file in memory, which must outlive the handle.
elf_handle open_elf(std::string& bytes);

struct elf_section {
  Elf_Scn* handle;
  GElf_Shdr header;
  std::string_view name;
  extent bytes;

  /// Reads the section. Its data lives as long as the ELF handle.
  Elf_Data* data() const;
  std::string_view text() const;
};

GElf_Ehdr header_of(Elf* elf);

/// The sections of the ELF file that lies at `bytes`, by index.
std::vector<elf_section> sections_of(Elf* elf, extent bytes);

/// The first section of this name that has contents, or null.
const elf_section* find_section(const std::vector<elf_section>& sections, std::string_view name);

/// Throws libelf's last error if `result` is null.
template <class T>
T* elf_checked(T* result) {
  if (result == nullptr) throw bad_input(std::string("truncated or corrupt ELF file: ") + elf_errmsg(-1));
  return result;
}

}  // namespace inspector
