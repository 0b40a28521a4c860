#include "library.hpp"

#include <ar.h>

#include <map>
#include <set>

#include "code.hpp"
#include "elf.hpp"

namespace inspector {

namespace {

constexpr std::string_view thin_archive_magic = "!<thin>\n";
constexpr std::uint64_t max_member_name = 4096;

// The wrappers of fatbinary_section.h, by which a program registers its containers.
constexpr std::size_t wrapper_bytes = 24;
constexpr std::size_t wrapper_pointer = 8;
constexpr std::uint64_t wrapper_of_a_link = 0x2'466243B1;  // Its version and magic.

// The addresses of the containers that device links made. In an object, their offsets in their section.
std::set<std::uint64_t> linked_addresses(const std::vector<elf_section>& sections, bool is_object) {
  const elf_section* wrappers = find_section(sections, ".nvFatBinSegment");
  if (wrappers == nullptr) return {};
  std::map<std::uint64_t, std::uint64_t> pointers;
  const std::string_view bytes = wrappers->text();
  for (std::size_t at = 0; at + wrapper_bytes <= bytes.size(); at += sizeof(std::uint64_t)) {
    if (field<std::uint64_t>(bytes, at) != wrapper_of_a_link) continue;
    pointers[wrappers->header.sh_addr + at + wrapper_pointer] = field<std::uint64_t>(bytes, at + wrapper_pointer);
  }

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

  std::vector<container> containers;

  void add_fatbin() { containers = read_containers(from_, from_.whole(), entries_); }

  void add_elf(Elf* elf, extent bytes, const std::string& member) {
    const GElf_Ehdr header = header_of(elf);
    if (header.e_machine == EM_CUDA) return add_cubin(bytes, member);

    const std::vector<elf_section> sections = sections_of(elf, bytes);
    const std::set<std::uint64_t> linked = linked_addresses(sections, header.e_type == ET_REL);
    const std::size_t before = containers.size();
    for (const elf_section& section : sections) {
      const bool relocatable = section.name == "__nv_relfatbin";
      if (!relocatable && section.name != ".nv_fatbin") continue;
      // Sections that overlap would have the same bytes read again and again.
      check_limit("the size of the fatbin sections", section_bytes_ += section.bytes.size, from_.whole().size);
      for (container& next : read_containers(from_, section.bytes, entries_)) {
        next.member = member;
        if (linked.count(section.header.sh_addr + next.offset - section.bytes.offset) != 0) {
          next.role = container_role::linked;
        }
        if (relocatable) next.role = container_role::relocatable;
        containers.push_back(std::move(next));
      }
    }
    if (containers.size() == before && find_section(sections, ".nvFatBinSegment") != nullptr) {
      throw bad_input("it registers fatbins, but they are not in their usual sections");
    }
  }

  // False if it has members, but no object.
  bool add_archive(Elf* archive) {
    bool objects = false;
    bool others = false;
    for (std::uint64_t end = SARMAG; end < from_.whole().size;) {
      from_.whole().part(end, sizeof(ar_hdr), "a member's header");
      if (elf_rand(archive, end) != end) throw bad_input("corrupt: no member's header at byte " + std::to_string(end));
      // libelf cuts a member down to what is left of the file, so the size comes from the header.
      const std::string size = from_.read({end + offsetof(ar_hdr, ar_size), sizeof(ar_hdr::ar_size)});
      const extent bytes =
          from_.whole().part(end + sizeof(ar_hdr), std::strtoull(size.c_str(), nullptr, 10), "a member");
      end = bytes.end() + bytes.size % 2;

      const elf_handle member = open_elf(from_, archive);
      const std::string name = elf_checked(elf_getarhdr(member.get()))->ar_name;
      check_limit("the length of a member's name", name.size(), max_member_name);
      try {
        if (starts_with(from_.read_start(bytes, elf_magic.size()), elf_magic)) {
          add_elf(member.get(), bytes, name);
          objects = true;
        } else if (name != "/" && name != "//" && name != "/SYM64/") {
          others = true;
        }
      } catch (const bad_input& error) {
        throw bad_input(name + ": " + error.what());
      }
    }

    if (!objects && !others && from_.whole().size > SARMAG) throw bad_input("truncated: an index and no member");
    // Only the index shows that a library was cut between two members.
    std::size_t count = 0;
    const Elf_Arsym* index = elf_getarsym(archive, &count);
    for (std::size_t i = 0; index != nullptr && i + 1 < count; ++i) {
      from_.whole().part(index[i].as_off, sizeof(ar_hdr), "a member that the index names");
    }
    return objects || !others;
  }

 private:
  void add_cubin(extent bytes, const std::string& member) {
    check_limit("a cubin's size", bytes.size, max_image_bytes);
    check_limit("the number of containers and images", entries_ += 2, max_entries_per_library);
    image entry;
    entry.kind = image_kind::cubin;
    entry.marked = read_cubin(from_.read(bytes)).target;
    entry.payload = bytes;
    entry.stored_bytes = entry.unpacked_bytes = bytes.size;
    entry.readable = true;
    containers.push_back({bytes.offset, member, container_role::whole, {entry}});
  }

  const file& from_;
  std::uint64_t entries_ = 0;
  std::uint64_t section_bytes_ = 0;
};

}  // namespace

bool is_binary(std::string_view start) {
  return starts_with(start, elf_magic) || starts_with(start, fatbin_magic) || starts_with(start, ARMAG) ||
         starts_with(start, thin_archive_magic);
}

std::optional<std::vector<container>> read_library(const file& from) {
  const std::string start = from.read_start(from.whole(), SARMAG);
  if (start == thin_archive_magic) throw bad_input("a thin archive holds no code: name its objects");

  library_reader reader(from);
  if (starts_with(start, fatbin_magic)) {
    reader.add_fatbin();
  } else if (start != ARMAG) {
    reader.add_elf(open_elf(from).get(), from.whole(), "");
  } else if (!reader.add_archive(open_elf(from).get())) {
    return std::nullopt;
  }
  return std::move(reader.containers);
}

}  // namespace inspector
