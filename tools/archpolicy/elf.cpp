#include "elf.hpp"

#include "fatbin.hpp"

namespace inspector {

namespace {

constexpr std::uint64_t max_sections = 1 << 22;
constexpr std::size_t longest_name_sought = 64;

}  // namespace

elf_handle open_elf(const file& from, Elf* archive) {
  elf_version(EV_CURRENT);
  return {elf_checked(elf_begin(from.descriptor(), ELF_C_READ, archive)), elf_end};
}

elf_handle open_elf(std::string& bytes) {
  elf_version(EV_CURRENT);
  return {elf_checked(elf_memory(bytes.data(), bytes.size())), elf_end};
}

Elf_Data* elf_section::data() const {
  check_limit("a section's size", bytes.size, max_image_bytes);
  return elf_checked(elf_getdata(handle, nullptr));
}

std::string_view elf_section::text() const {
  const Elf_Data* contents = data();
  if (contents->d_buf == nullptr) return {};
  return {static_cast<const char*>(contents->d_buf), contents->d_size};
}

GElf_Ehdr header_of(Elf* elf) {
  GElf_Ehdr header;
  return *elf_checked(gelf_getehdr(elf, &header));
}

std::vector<elf_section> sections_of(Elf* elf, extent bytes) {
  const GElf_Ehdr header = header_of(elf);
  if (header.e_shoff == 0) throw bad_input("an ELF file without section headers, so its fatbins cannot be found");
  bytes.part(header.e_shoff, std::uint64_t{header.e_shnum} * header.e_shentsize, "the table of ELF sections");

  std::size_t count = 0;
  std::size_t names = 0;
  if (elf_getshdrnum(elf, &count) != 0 || count == 0 || elf_getshdrstrndx(elf, &names) != 0) {
    throw bad_input("truncated or corrupt: the table of ELF sections cannot be read");
  }
  check_limit("the number of ELF sections", count, max_sections);

  std::vector<elf_section> sections(count);
  for (std::size_t index = 1; index < count; ++index) {
    elf_section& section = sections[index];
    section.handle = elf_checked(elf_getscn(elf, index));
    elf_checked(gelf_getshdr(section.handle, &section.header));
    // A relocatable cubin gives its shared memory and variables sections of NVIDIA's own types, which take no space.
    const bool stored = section.header.sh_type != SHT_NOBITS && section.header.sh_type < SHT_LOPROC;
    if (stored) section.bytes = bytes.part(section.header.sh_offset, section.header.sh_size, "an ELF section");
    if (section.header.sh_type == SHT_STRTAB) check_limit("a string table's size", section.bytes.size, max_image_bytes);
  }
  for (std::size_t index = 1; index < count; ++index) {
    const char* name = elf_checked(elf_strptr(elf, names, sections[index].header.sh_name));
    sections[index].name = {name, strnlen(name, longest_name_sought)};
  }
  return sections;
}

const elf_section* find_section(const std::vector<elf_section>& sections, std::string_view name) {
  for (const elf_section& section : sections) {
    if (section.name == name && section.bytes.size > 0) return &section;
  }
  return nullptr;
}

}  // namespace inspector
