#include "coff.hpp"

#include <algorithm>
#include <cstdlib>

namespace inspector {

namespace {

using namespace std::string_view_literals;
using std::uint16_t;
using std::uint32_t;
using std::uint64_t;

constexpr uint64_t max_sections = 1 << 22;
constexpr std::size_t dos_header_bytes = 64;
constexpr std::size_t header_bytes = 20;
constexpr std::size_t big_header_bytes = 56;  // Of an object compiled with /bigobj.
constexpr std::size_t section_bytes = 40;
constexpr std::size_t name_bytes = 8;
constexpr std::string_view pe_magic = "PE\0\0"sv;
constexpr std::string_view import_magic = "\0\0\xFF\xFF\0\0"sv;
constexpr std::string_view big_magic = "\0\0\xFF\xFF\2\0"sv;
constexpr uint16_t optional_header_of_64_bits = 0x20B;
constexpr uint32_t section_is_code = 0x20, section_is_discardable = 0x2000000;

// Where the fields are: in the DOS header, the COFF header, the /bigobj header, the optional header and a section's.
namespace at {
constexpr int pe_header = 60;
constexpr int sections = 2, symbol_table = 8, symbols = 12, optional_size = 16;
constexpr int big_machine = 6, big_sections = 44, big_symbol_table = 48, big_symbols = 52;
constexpr int image_base = 24, image_base_of_32_bits = 28;
constexpr int loaded_size = 8, address = 12, stored_size = 16, offset = 20, flags = 36;
}  // namespace at

// x86, x86-64, ARM64 and ARM64EC.
bool is_machine(uint16_t code) { return code == 0x14C || code == 0x8664 || code == 0xAA64 || code == 0xA641; }

struct layout {
  bool is_object;
  uint64_t table;  // Of sections.
  uint64_t count;
  uint64_t strings;  // The table of long names, which follows the symbols.
  uint64_t image_base;
};

layout read_layout(const file& from, extent bytes) {
  const std::string start = from.read_start(bytes, dos_header_bytes);
  if (starts_with(start, import_magic)) return {true, 0, 0, 0, 0};
  if (starts_with(start, big_magic)) {
    const uint64_t symbols = field<uint32_t>(start, at::big_symbols);
    return {true, big_header_bytes, field<uint32_t>(start, at::big_sections),
            field<uint32_t>(start, at::big_symbol_table) + 20 * symbols, 0};
  }

  const bool is_object = !starts_with(start, "MZ");
  const uint64_t header_at = is_object ? 0 : field<uint32_t>(start, at::pe_header) + pe_magic.size();
  const std::string header = from.read(bytes.part(header_at, header_bytes, "the COFF header"));
  const std::string optional =
      from.read(bytes.part(header_at + header_bytes, field<uint16_t>(header, at::optional_size), "the PE header"));
  const uint64_t symbols = field<uint32_t>(header, at::symbols);
  layout result{is_object, header_at + header_bytes + optional.size(), field<uint16_t>(header, at::sections),
                field<uint32_t>(header, at::symbol_table) + 18 * symbols, 0};
  if (!is_object) {
    result.image_base = field<uint16_t>(optional, 0) == optional_header_of_64_bits
                            ? field<uint64_t>(optional, at::image_base)
                            : field<uint32_t>(optional, at::image_base_of_32_bits);
  }
  return result;
}

}  // namespace

bool is_coff(std::string_view start) {
  if (start.size() < header_bytes) return false;
  if (starts_with(start, "MZ")) {
    if (start.size() < dos_header_bytes) return false;
    const std::size_t header = field<uint32_t>(start, at::pe_header);
    return header < start.size() && starts_with(start.substr(header), pe_magic);
  }
  if (starts_with(start, import_magic) || starts_with(start, big_magic)) {
    return is_machine(field<uint16_t>(start, at::big_machine));
  }
  // A plain object has two bytes of magic, so the rest of the header and the first section's name must fit too.
  return is_machine(field<uint16_t>(start, 0)) && field<uint16_t>(start, at::optional_size) == 0 &&
         start.size() > header_bytes && "./_"sv.find(start[header_bytes]) != std::string_view::npos;
}

std::vector<coff_section> read_coff(const file& from, extent bytes) {
  const layout where = read_layout(from, bytes);
  check_limit("the number of COFF sections", where.count, max_sections);
  const std::string table = from.read(bytes.part(where.table, where.count * section_bytes, "the table of sections"));

  std::vector<coff_section> result;
  for (std::size_t row = 0; row < table.size(); row += section_bytes) {
    std::string name = table.substr(row, name_bytes);
    if (name[0] == '/') {
      if (name[1] == '/') throw not_read("an object whose section names lie past 10 MB of other names");
      const uint64_t long_name = where.strings + std::strtoul(&name[1], nullptr, 10);
      bytes.part(long_name, 1, "a section's name");
      name = from.read_start({bytes.offset + long_name, bytes.size - long_name}, name_bytes);
    }
    name.resize(std::min(name.find('\0'), name.size()));

    const auto offset = field<uint32_t>(table, row + at::offset);
    const auto loaded_size = field<uint32_t>(table, row + at::loaded_size);
    extent stored;
    if (offset != 0) stored = bytes.part(offset, field<uint32_t>(table, row + at::stored_size), "a section");
    // A linker rounds the stored size up, and need not fill the gap with zeros.
    if (!where.is_object && loaded_size != 0) stored.size = std::min<uint64_t>(stored.size, loaded_size);
    const bool is_data = (field<uint32_t>(table, row + at::flags) & (section_is_code | section_is_discardable)) == 0;
    result.push_back({name, where.image_base + field<uint32_t>(table, row + at::address), stored, is_data});
  }
  return result;
}

}  // namespace inspector
