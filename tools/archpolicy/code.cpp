#include "code.hpp"

#include <algorithm>
#include <charconv>

#include "elf.hpp"

namespace inspector {

namespace {

constexpr unsigned char symbol_is_kernel = 0x10;  // In st_other.
constexpr std::size_t note_body = 24;             // After the note's header and "NVIDIA Corp".

version toolkit_of(unsigned number) { return {static_cast<int>(number / 10 % 100), static_cast<int>(number % 10)}; }

// ELF ABI 7 has it all in the header. ABI 8, which came with sm_100 and is the only one from CUDA 13 on, has notes.
void read_origin(const elf_file& elf, code& result) {
  const Elf64_Ehdr& header = elf.header();
  if (header.e_ident[EI_ABIVERSION] < 8) {
    result.toolkit = toolkit_of(header.e_version);
    result.target.sm.number = static_cast<int>(header.e_flags & 0xFF);
    if ((header.e_flags & 0x800) != 0) result.target.suffix = archpolicy::suffix::a;
    return;
  }
  const elf_section* info = elf.find(".note.nv.cuinfo");
  result.toolkit =
      info != nullptr ? toolkit_of(field<std::uint16_t>(elf.contents(*info), note_body + 4)) : version{12, 8};
  result.target.sm.number = static_cast<int>(header.e_flags >> 8 & 0xFF);
  if (const elf_section* tool = elf.find(".note.nv.tkinfo")) {
    const std::string flags = elf.contents(*tool);
    for (const auto suffix : {archpolicy::suffix::f, archpolicy::suffix::a}) {
      const std::string flag = std::string("-arch ") + archpolicy::target{result.target.sm, suffix}.name().c_str();
      if (flags.find(flag) != std::string::npos) result.target.suffix = suffix;
    }
  }
}

void read_symbols(const elf_file& elf, const elf_section& table, std::size_t file_size, code& result) {
  const std::string names = elf.contents(table.header.sh_link);
  std::size_t name_bytes = 0;
  for (const Elf64_Sym& symbol : elf.symbols(table)) {
    const int type = ELF64_ST_TYPE(symbol.st_info);
    if (symbol.st_shndx == SHN_UNDEF || type == STT_NOTYPE || type == STT_SECTION || type == STT_FILE) continue;
    const std::string_view name = elf_name(names, symbol.st_name);
    // Symbols may share the bytes of one long name, which would take time and memory beyond any bound.
    check_limit("the length of a cubin's names", name_bytes += name.size(), 4 * file_size);
    if (starts_with(name, ".nv.") || starts_with(name, "__nv_reservedSMEM")) continue;
    result.defines_anything = true;
    if (type == STT_FUNC && (symbol.st_other & symbol_is_kernel) != 0) result.kernels.emplace_back(name);
  }
}

// Takes the next word of PTX, passing over comments, strings and punctuation. "" at the end.
std::string_view take_word(std::string_view& text) {
  const auto in_word = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$'; };
  const auto skip_past = [&](std::size_t from, std::string_view end) {
    const std::size_t found = text.find(end, from);
    text.remove_prefix(found == std::string_view::npos ? text.size() : found + end.size());
  };
  while (!text.empty() && !in_word(text[0]) && text[0] != '.') {
    if (starts_with(text, "//")) {
      skip_past(2, "\n");
    } else if (starts_with(text, "/*")) {
      skip_past(2, "*/");
    } else if (text[0] == '"') {
      skip_past(1, "\"");
    } else {
      text.remove_prefix(1);
    }
  }
  if (text.empty()) return {};
  const std::string_view word = text.substr(0, std::find_if_not(text.begin() + 1, text.end(), in_word) - text.begin());
  text.remove_prefix(word.size());
  return word;
}

// Takes the number that `word` starts with, if it is from `least` to 255.
bool take_number(std::string_view& word, int least, int& number) {
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  word.remove_prefix(end - word.data());
  return error == std::errc() && number >= least && number <= 255;
}

}  // namespace

std::optional<ptx_header> read_ptx_header(std::string_view text) {
  ptx_header header{};
  if (take_word(text) != ".version") return std::nullopt;
  std::string_view major = take_word(text);
  std::string_view minor = take_word(text);
  if (!starts_with(minor, ".")) return std::nullopt;
  minor.remove_prefix(1);
  if (!take_number(major, 1, header.isa.major) || !take_number(minor, 0, header.isa.minor)) return std::nullopt;
  if (take_word(text) != ".target") return std::nullopt;

  // Options such as `debug` may stand beside the target, which may be older than any in the table.
  for (std::string_view word = take_word(text); !word.empty() && word[0] != '.'; word = take_word(text)) {
    if (!starts_with(word, "sm_") && !starts_with(word, "compute_")) continue;
    word.remove_prefix(word.find('_') + 1);
    if (!take_number(word, 10, header.target.sm.number) || !(word.empty() || word == "a" || word == "f")) break;
    if (!word.empty()) header.target.suffix = word == "a" ? archpolicy::suffix::a : archpolicy::suffix::f;
    return header;
  }
  return std::nullopt;
}

code read_cubin(const std::string& bytes) {
  const elf_file elf({0, bytes.size()}, [&](extent part) { return bytes.substr(part.offset, part.size); });
  if (elf.header().e_machine != EM_CUDA) throw bad_input("corrupt: a cubin that is not for a GPU");

  code result;
  read_origin(elf, result);
  if (const elf_section* symbols = elf.find(".symtab")) read_symbols(elf, *symbols, bytes.size(), result);
  return result;
}

code read_ptx(std::string_view text) {
  if (take_word(text) != ".version") throw bad_input("corrupt: PTX that does not start with its version");
  code result;
  for (std::string_view word = take_word(text); !word.empty(); word = take_word(text)) {
    if (word == ".entry") result.kernels.emplace_back(take_word(text));
    if (word == ".entry" || word == ".func" || word == ".global" || word == ".const") result.defines_anything = true;
  }
  return result;
}

code read_code(const file& from, const image& entry) {
  const std::string bytes = unpack(from, entry);
  try {
    return entry.kind == image_kind::ptx ? read_ptx(bytes) : read_cubin(bytes);
  } catch (const bad_input& error) {
    throw bad_input("the image at byte " + std::to_string(entry.payload.offset) + ": " + error.what());
  }
}

}  // namespace inspector
