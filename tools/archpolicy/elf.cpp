#include "elf.hpp"

#include <algorithm>

#include "fatbin.hpp"

namespace inspector {

namespace {

constexpr std::uint64_t max_sections = 1 << 22;
constexpr std::size_t longest_name_sought = 64;

Elf64_Shdr widened(const Elf32_Shdr& s) {
  return {s.sh_name, s.sh_type, s.sh_flags, s.sh_addr,      s.sh_offset,
          s.sh_size, s.sh_link, s.sh_info,  s.sh_addralign, s.sh_entsize};
}

Elf64_Sym widened(const Elf32_Sym& s) { return {s.st_name, s.st_info, s.st_other, s.st_shndx, s.st_value, s.st_size}; }

template <class Wide, class Narrow>
std::vector<Wide> read_rows(std::string_view table, bool is_wide) {
  const std::size_t size = is_wide ? sizeof(Wide) : sizeof(Narrow);
  std::vector<Wide> rows(table.size() / size);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i] = is_wide ? field<Wide>(table, i * size) : widened(field<Narrow>(table, i * size));
  }
  return rows;
}

}  // namespace

Elf64_Ehdr read_elf_header(std::string_view start) {
  if (!starts_with(start, elf_magic) || start.size() < sizeof(Elf32_Ehdr) ||
      (start[EI_CLASS] != ELFCLASS32 && start[EI_CLASS] != ELFCLASS64) ||
      (start[EI_DATA] != ELFDATA2LSB && start[EI_DATA] != ELFDATA2MSB)) {
    throw bad_input("truncated or corrupt: no ELF header");
  }
  if (start[EI_CLASS] == ELFCLASS64) return field<Elf64_Ehdr>(start, 0);
  const auto h = field<Elf32_Ehdr>(start, 0);
  Elf64_Ehdr wide{{},        h.e_type,   h.e_machine,   h.e_version, h.e_entry,     h.e_phoff, h.e_shoff,
                  h.e_flags, h.e_ehsize, h.e_phentsize, h.e_phnum,   h.e_shentsize, h.e_shnum, h.e_shstrndx};
  std::copy_n(h.e_ident, EI_NIDENT, wide.e_ident);
  return wide;
}

bool is_cubin(std::string_view start) {
  return starts_with(start, elf_magic) && start.size() >= sizeof(Elf64_Ehdr) &&
         field<Elf64_Ehdr>(start, 0).e_machine == EM_CUDA;
}

elf_file::elf_file(extent bytes, std::function<std::string(extent)> read)
    : read_(std::move(read)),
      header_(read_elf_header(read_({bytes.offset, std::min<std::uint64_t>(bytes.size, sizeof(Elf64_Ehdr))}))) {
  // CUDA runs on no big-endian host, so such a file holds nothing to judge.
  if (header_.e_ident[EI_DATA] == ELFDATA2MSB) return;
  if (header_.e_shoff == 0) throw bad_input("an ELF file without section headers, so its fatbins cannot be found");
  const auto read_headers = [&](std::uint64_t count) {
    check_limit("the number of ELF sections", count, max_sections);
    const std::uint64_t size = count * (is_wide() ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr));
    const extent table = bytes.part(header_.e_shoff, size, "the table of ELF sections");
    return read_rows<Elf64_Shdr, Elf32_Shdr>(read_(table), is_wide());
  };

  // The first row holds the two numbers that may be too large for the file's header.
  const Elf64_Shdr first = read_headers(1)[0];
  for (const Elf64_Shdr& row : read_headers(header_.e_shnum != 0 ? header_.e_shnum : first.sh_size)) {
    // A relocatable cubin gives its shared memory and variables sections of NVIDIA's own types, which take no space.
    const bool stored = row.sh_type != SHT_NULL && row.sh_type != SHT_NOBITS && row.sh_type < SHT_LOPROC;
    sections_.push_back({row, "", stored ? bytes.part(row.sh_offset, row.sh_size, "an ELF section") : extent{}});
  }
  const std::string names = contents(header_.e_shstrndx != SHN_XINDEX ? header_.e_shstrndx : first.sh_link);
  for (elf_section& section : sections_) section.name = elf_name(names, section.header.sh_name, longest_name_sought);
}

const elf_section* elf_file::find(std::string_view name) const {
  for (const elf_section& section : sections_) {
    if (section.name == name && section.bytes.size > 0) return &section;
  }
  return nullptr;
}

std::string elf_file::contents(const elf_section& section) const {
  check_limit("a section's size", section.bytes.size, max_image_bytes);
  return read_(section.bytes);
}

std::string elf_file::contents(std::size_t index) const {
  if (index >= sections_.size()) throw bad_input("truncated or corrupt: the table of ELF sections lacks a section");
  return contents(sections_[index]);
}

std::vector<Elf64_Sym> elf_file::symbols(const elf_section& table) const {
  return read_rows<Elf64_Sym, Elf32_Sym>(contents(table), is_wide());
}

std::string_view elf_name(std::string_view table, std::size_t at, std::size_t longest) {
  if (at >= table.size()) throw bad_input("truncated or corrupt: an ELF name lies outside its table");
  const std::string_view name = table.substr(at, longest);
  return name.substr(0, name.find('\0'));
}

}  // namespace inspector
