#include "library.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "code.hpp"
#include "coff.hpp"
#include "elf.hpp"
#include "embedded.hpp"

namespace inspector {

namespace {

constexpr std::uint64_t max_ptx_header_bytes = 1 << 20;  // With the comments ahead of it.

// The wrappers of fatbinary_section.h, by which a program registers its containers.
constexpr std::size_t wrapper_bytes = 24;
constexpr std::size_t wrapper_pointer = 8;
constexpr std::uint64_t wrapper_of_a_link = 0x2'466243B1;  // Its version and magic.

// The pointer in each wrapper of a device link, by the pointer's own address.
std::map<std::uint64_t, std::uint64_t> link_pointers(std::string_view wrappers, std::uint64_t address) {
  std::map<std::uint64_t, std::uint64_t> pointers;
  for (std::size_t at = 0; at + wrapper_bytes <= wrappers.size(); at += sizeof(std::uint64_t)) {
    if (field<std::uint64_t>(wrappers, at) != wrapper_of_a_link) continue;
    pointers[address + at + wrapper_pointer] = field<std::uint64_t>(wrappers, at + wrapper_pointer);
  }
  return pointers;
}

// The addresses of the containers that device links made. In an object, their offsets in their section.
std::set<std::uint64_t> linked_addresses(const elf_file& elf) {
  const elf_section* wrappers = elf.find(".nvFatBinSegment");
  if (wrappers == nullptr) return {};
  auto pointers = link_pointers(elf.contents(*wrappers), wrappers->header.sh_addr);

  // Some linkers leave a pointer's value to its relocation alone.
  const elf_section* relocations = elf.find(elf.header().e_type == ET_REL ? ".rela.nvFatBinSegment" : ".rela.dyn");
  if (relocations != nullptr && !pointers.empty()) {
    const std::string table = elf.contents(*relocations);
    for (std::size_t at = 0; at + sizeof(Elf64_Rela) <= table.size(); at += sizeof(Elf64_Rela)) {
      const auto relocation = field<Elf64_Rela>(table, at);
      const auto pointer = pointers.find(relocation.r_offset);
      if (pointer != pointers.end() && pointer->second == 0) pointer->second = relocation.r_addend;
    }
  }

  std::set<std::uint64_t> addresses;
  for (const auto& pointer : pointers) addresses.insert(pointer.second);
  return addresses;
}

class library_reader {
 public:
  explicit library_reader(const file& from) : from_(from) {}

  library result;

  void add_fatbin() { result.containers = read_containers(from_, from_.whole(), entries_); }

  void add_ptx() {
    const std::optional<ptx_header> header = read_ptx_header(from_.read_start(from_.whole(), max_ptx_header_bytes));
    if (!header) throw not_read("it does not start with PTX's .version and .target");
    add_image(bare_image(image_kind::ptx, header->target, from_.whole(), header->isa), "");
  }

  void add_elf(extent bytes, const std::string& member) {
    if (is_cubin(from_.read_start(bytes, sizeof(Elf64_Ehdr)))) {
      return add_image(bare_image(image_kind::cubin, read_cubin(from_.read(bytes)).target, bytes), member);
    }

    const elf_file elf(bytes, [&](extent part) { return from_.read(part); });
    const std::set<std::uint64_t> linked = linked_addresses(elf);
    const std::size_t before = result.containers.size();
    std::vector<extent> data;
    for (const elf_section& section : elf.sections()) {
      const bool relocatable = section.name == "__nv_relfatbin";
      const Elf64_Shdr& header = section.header;
      if (relocatable || section.name == ".nv_fatbin") {
        add_section(section.bytes, header.sh_addr, relocatable, linked, member);
      } else if (header.sh_type == SHT_PROGBITS && (header.sh_flags & (SHF_ALLOC | SHF_EXECINSTR)) == SHF_ALLOC) {
        data.push_back(section.bytes);
      }
    }
    if (elf.find(".nvFatBinSegment") != nullptr) expect_containers_past(before);
    add_data(data, member);
  }

  // An object's pointers hold their offsets in the section, whose address is 0. So one rule serves it and a DLL.
  void add_coff(extent bytes, const std::string& member) {
    const std::vector<coff_section> sections = read_coff(from_, bytes);
    std::set<std::uint64_t> linked;
    bool registers = false;
    for (const coff_section& section : sections) {
      if (section.name == "UPX0") throw not_read("it is packed with UPX, which hides its sections");
      if (section.name != ".nvFatBi" || section.bytes.size == 0) continue;
      registers = true;
      check_limit("a section's size", section.bytes.size, max_image_bytes);
      count_section(section.bytes);
      for (const auto& pointer : link_pointers(from_.read(section.bytes), 0)) linked.insert(pointer.second);
    }

    const std::size_t before = result.containers.size();
    std::vector<extent> data;
    for (const coff_section& section : sections) {
      const bool relocatable = section.name == "__nv_rel";
      if (relocatable || section.name == ".nv_fatb") {
        add_section(section.bytes, section.address, relocatable, linked, member);
      } else if (section.is_data && section.name != ".nvFatBi") {
        data.push_back(section.bytes);
      }
    }
    if (registers) expect_containers_past(before);
    add_data(data, member);
  }

  void add_archive() {
    const std::vector<archive_member> members = read_ar(from_);
    for (const archive_member& member : members) {
      const std::string start = from_.read_start(member.bytes, start_bytes);
      const format kind = format_of(start);
      if (kind != format::elf && kind != format::coff) {
        result.others.push_back(member);
        continue;
      }
      try {
        check_image_file(kind, start, member.bytes.size);
        kind == format::elf ? add_elf(member.bytes, member.name) : add_coff(member.bytes, member.name);
      } catch (const bad_input& error) {
        throw bad_input(member.name + ": " + error.what());
      }
    }
    result.is_package = !members.empty() && result.others.size() == members.size();
    if (has_member("debian-binary") && !has_member("data.tar")) throw bad_input("truncated: a .deb without its data");
  }

 private:
  bool has_member(std::string_view start) const {
    return std::any_of(result.others.begin(), result.others.end(),
                       [&](const archive_member& each) { return starts_with(each.name, start); });
  }

  // Sections that overlap would have the same bytes read again and again.
  void count_section(extent bytes) {
    check_limit("the size of the sections", section_bytes_ += bytes.size, from_.whole().size);
  }

  void add_section(extent bytes, std::uint64_t address, bool relocatable, const std::set<std::uint64_t>& linked,
                   const std::string& member) {
    count_section(bytes);
    for (container& next : read_containers(from_, bytes, entries_)) {
      next.member = member;
      if (linked.count(address + next.offset - bytes.offset) != 0) next.role = container_role::linked;
      if (relocatable) next.role = container_role::relocatable;
      result.containers.push_back(std::move(next));
    }
  }

  void expect_containers_past(std::size_t count) const {
    if (result.containers.size() > count) return;
    throw bad_input("it registers fatbins, but they are not in their usual sections");
  }

  void add_data(const std::vector<extent>& sections, const std::string& member) {
    for (const extent section : sections) count_section(section);
    for (container& next : find_embedded(from_, sections, entries_)) {
      next.member = member;
      result.containers.push_back(std::move(next));
    }
  }

  // An image that is a file of its own stands for a container.
  void add_image(const image& entry, const std::string& member) {
    check_limit("the number of containers and images", entries_ += 2, max_entries_per_library);
    result.containers.push_back({entry.payload.offset, member, container_role::whole, {entry}});
  }

  const file& from_;
  std::uint64_t entries_ = 0;
  std::uint64_t section_bytes_ = 0;
};

}  // namespace

void check_image_file(format kind, std::string_view start, std::uint64_t size) {
  if (kind == format::ptx) check_limit("the size of a PTX file", size, max_image_bytes);
  if (is_cubin(start)) check_limit("a cubin's size", size, max_image_bytes);
}

library read_library(const file& from, format kind) {
  check_image_file(kind, from.read_start(from.whole(), sizeof(Elf64_Ehdr)), from.whole().size);
  library_reader reader(from);
  if (kind == format::elf) reader.add_elf(from.whole(), "");
  if (kind == format::coff) reader.add_coff(from.whole(), "");
  if (kind == format::fatbin) reader.add_fatbin();
  if (kind == format::ptx) reader.add_ptx();
  if (kind == format::archive) reader.add_archive();
  return std::move(reader.result);
}

}  // namespace inspector
