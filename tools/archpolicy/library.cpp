#include "library.hpp"

#include <ar.h>

#include <algorithm>
#include <map>
#include <set>

#include "code.hpp"
#include "coff.hpp"
#include "elf.hpp"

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
std::set<std::uint64_t> linked_addresses(const std::vector<elf_section>& sections, bool is_object) {
  const elf_section* wrappers = find_section(sections, ".nvFatBinSegment");
  if (wrappers == nullptr) return {};
  auto pointers = link_pointers(wrappers->text(), wrappers->header.sh_addr);

  // Some linkers leave a pointer's value to its relocation alone.
  const elf_section* relocations = find_section(sections, is_object ? ".rela.nvFatBinSegment" : ".rela.dyn");
  if (relocations != nullptr && !pointers.empty()) {
    Elf_Data* data = relocations->data();
    GElf_Rela relocation;
    for (int index = 0; gelf_getrela(data, index, &relocation) != nullptr; ++index) {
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
    check_limit("the size of a PTX file", from_.whole().size, max_image_bytes);
    const std::optional<ptx_header> header = read_ptx_header(from_.read_start(from_.whole(), max_ptx_header_bytes));
    if (!header) throw not_read("it does not start with PTX's .version and .target");
    add_image(image_kind::ptx, header->target, from_.whole(), "").format = header->isa;
  }

  void add_elf(Elf* elf, extent bytes, const std::string& member) {
    const GElf_Ehdr header = header_of(elf);
    if (header.e_machine == EM_CUDA) {
      check_limit("a cubin's size", bytes.size, max_image_bytes);
      add_image(image_kind::cubin, read_cubin(from_.read(bytes)).target, bytes, member);
      return;
    }

    const std::vector<elf_section> sections = sections_of(elf, bytes);
    const std::set<std::uint64_t> linked = linked_addresses(sections, header.e_type == ET_REL);
    const std::size_t before = result.containers.size();
    for (const elf_section& section : sections) {
      const bool relocatable = section.name == "__nv_relfatbin";
      if (!relocatable && section.name != ".nv_fatbin") continue;
      add_section(section.bytes, section.header.sh_addr, relocatable, linked, member);
    }
    if (find_section(sections, ".nvFatBinSegment") != nullptr) expect_containers_past(before);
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
    for (const coff_section& section : sections) {
      const bool relocatable = section.name == "__nv_rel";
      if (!relocatable && section.name != ".nv_fatb") continue;
      add_section(section.bytes, section.address, relocatable, linked, member);
    }
    if (registers) expect_containers_past(before);
  }

  void add_archive(Elf* archive) {
    bool objects = false;
    std::uint64_t members = 0;
    for (std::uint64_t end = SARMAG; end < from_.whole().size;) {
      const std::string header = from_.read(from_.whole().part(end, sizeof(ar_hdr), "a member's header"));
      if (elf_rand(archive, end) != end) throw bad_input("corrupt: no member's header at byte " + std::to_string(end));
      check_limit("the number of members", ++members, max_package_members);
      // libelf cuts a member down to what is left of the file, so the size comes from the header.
      const std::string size = header.substr(offsetof(ar_hdr, ar_size), sizeof(ar_hdr::ar_size));
      const extent bytes =
          from_.whole().part(end + sizeof(ar_hdr), std::strtoull(size.c_str(), nullptr, 10), "a member");
      end = bytes.end() + bytes.size % 2;
      if (starts_with(header, "#1/")) {
        add_bsd_member(bytes, std::strtoull(&header[3], nullptr, 10));
      } else if (add_member(archive, bytes)) {
        objects = true;
      }
    }

    result.is_package = !objects && !result.others.empty();
    if (!objects && !result.is_package && members > 0) throw bad_input("truncated: an index and no member");
    // Only the index shows that a library was cut between two members.
    std::size_t count = 0;
    const Elf_Arsym* index = elf_getarsym(archive, &count);
    for (std::size_t i = 0; index != nullptr && i + 1 < count; ++i) {
      from_.whole().part(index[i].as_off, sizeof(ar_hdr), "a member that the index names");
    }
    if (has_member("debian-binary") && !has_member("data.tar")) throw bad_input("truncated: a .deb without its data");
  }

 private:
  // False if it is not an object.
  bool add_member(Elf* archive, extent bytes) {
    const elf_handle member = open_elf(from_, archive);
    const std::string name = elf_checked(elf_getarhdr(member.get()))->ar_name;
    check_limit("the length of a member's name", name.size(), max_member_name);
    if (name == "/" || name == "//" || name == "/SYM64/") return false;

    const format kind = format_of(from_.read_start(bytes, start_bytes));
    try {
      if (kind == format::elf) add_elf(member.get(), bytes, name);
      if (kind == format::coff) add_coff(bytes, name);
    } catch (const bad_input& error) {
      throw bad_input(name + ": " + error.what());
    }
    if (kind == format::elf || kind == format::coff) return true;
    result.others.push_back({name, bytes});
    return false;
  }

  // BSD's `ar` stores the name ahead of the contents, where libelf expects the contents. So it is read as a package is.
  void add_bsd_member(extent bytes, std::uint64_t name_length) {
    check_limit("the length of a member's name", name_length, max_member_name);
    const std::string name = from_.read(bytes.part(0, name_length, "a member's name"));
    result.others.push_back({name.substr(0, name.find('\0')), {bytes.offset + name_length, bytes.size - name_length}});
  }

  bool has_member(std::string_view start) const {
    return std::any_of(result.others.begin(), result.others.end(),
                       [&](const archive_member& each) { return starts_with(each.name, start); });
  }

  // Sections that overlap would have the same bytes read again and again.
  void count_section(extent bytes) {
    check_limit("the size of the fatbin sections", section_bytes_ += bytes.size, from_.whole().size);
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

  // An image that is a file of its own stands for a container.
  image& add_image(image_kind kind, archpolicy::target marked, extent bytes, const std::string& member) {
    check_limit("the number of containers and images", entries_ += 2, max_entries_per_library);
    image entry;
    entry.kind = kind;
    entry.marked = marked;
    entry.payload = bytes;
    entry.stored_bytes = entry.unpacked_bytes = bytes.size;
    entry.readable = true;
    result.containers.push_back({bytes.offset, member, container_role::whole, {entry}});
    return result.containers.back().images.back();
  }

  const file& from_;
  std::uint64_t entries_ = 0;
  std::uint64_t section_bytes_ = 0;
};

}  // namespace

library read_library(const file& from, format kind) {
  if (from.read_start(from.whole(), SARMAG) == thin_archive_magic) {
    throw bad_input("a thin archive holds no code: name its objects");
  }
  library_reader reader(from);
  if (kind == format::elf) reader.add_elf(open_elf(from).get(), from.whole(), "");
  if (kind == format::coff) reader.add_coff(from.whole(), "");
  if (kind == format::fatbin) reader.add_fatbin();
  if (kind == format::ptx) reader.add_ptx();
  if (kind == format::archive) reader.add_archive(open_elf(from).get());
  return std::move(reader.result);
}

}  // namespace inspector
