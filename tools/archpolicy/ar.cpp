#include "ar.hpp"

#include <ar.h>

#include <algorithm>
#include <cstdlib>

#include "fatbin.hpp"

namespace inspector {

namespace {

using namespace std::string_view_literals;

std::uint64_t decimal(const std::string& text) { return std::strtoull(text.c_str(), nullptr, 10); }

std::string read_table(const file& from, extent bytes) {
  check_limit("the size of an archive's table", bytes.size, max_image_bytes);
  return from.read(bytes);
}

// Only the index shows that a library was cut between two members. It is a count and that many offsets, big-endian.
void check_index(const file& from, const std::string& index, std::size_t width) {
  const auto number = [&](std::size_t at) -> std::uint64_t {
    return width == 4 ? be32toh(field<std::uint32_t>(index, at * 4)) : be64toh(field<std::uint64_t>(index, at * 8));
  };
  for (std::uint64_t i = 0, count = number(0); i < count; ++i) {
    from.whole().part(number(i + 1), sizeof(ar_hdr), "a member that the index names");
  }
}

// A long name is /OFFSET into the table of names, or BSD's #1/LENGTH of a name that lies ahead of the contents.
void resolve_name(const file& from, std::string_view long_names, archive_member& member) {
  std::string& name = member.name;
  if (starts_with(name, "#1/")) {
    const std::uint64_t length = decimal(name.substr(3));
    check_limit("the length of a member's name", length, max_member_name);
    name = from.read(member.bytes.part(0, length, "a member's name"));
    member.bytes = {member.bytes.offset + length, member.bytes.size - length};
  } else if (starts_with(name, "/")) {
    const std::uint64_t at = decimal(name.substr(1));
    if (at >= long_names.size()) throw bad_input("corrupt: a member's name lies outside the table of names");
    name = long_names.substr(at, max_member_name + 2);
  }
  name.resize(std::min(name.find_first_of("\n\0"sv), name.size()));
  if (!name.empty() && name.back() == '/') name.pop_back();
  check_limit("the length of a member's name", name.size(), max_member_name);
}

}  // namespace

std::vector<archive_member> read_ar(const file& from) {
  if (from.read_start(from.whole(), SARMAG) == thin_archive_magic) {
    throw bad_input("a thin archive holds no code: name its objects");
  }
  std::vector<archive_member> members;
  std::string long_names;
  std::uint64_t count = 0;
  for (std::uint64_t end = SARMAG; end < from.whole().size;) {
    const auto header = field<ar_hdr>(from.read(from.whole().part(end, sizeof(ar_hdr), "a member's header")), 0);
    if (std::string_view(header.ar_fmag, sizeof(header.ar_fmag)) != ARFMAG) {
      throw bad_input("corrupt: no member's header at byte " + std::to_string(end));
    }
    check_limit("the number of members", ++count, max_package_members);
    const std::uint64_t size = decimal({header.ar_size, sizeof(header.ar_size)});
    archive_member member{{header.ar_name, sizeof(header.ar_name)},
                          from.whole().part(end + sizeof(ar_hdr), size, "a member")};
    member.name.erase(member.name.find_last_not_of(' ') + 1);
    end = member.bytes.end() + size % 2;

    // Microsoft's libraries have further indexes after the first, each of another layout.
    if (member.name == "/" || member.name == "/SYM64/" || starts_with(member.name, "/<")) {
      if (count == 1) check_index(from, read_table(from, member.bytes), member.name == "/" ? 4 : 8);
    } else if (member.name == "//") {
      long_names = read_table(from, member.bytes);
    } else {
      resolve_name(from, long_names, member);
      members.push_back(std::move(member));
    }
  }
  if (members.empty() && count > 0) throw bad_input("truncated: an index and no member");
  return members;
}

}  // namespace inspector
