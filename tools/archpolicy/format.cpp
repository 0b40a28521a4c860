#include "format.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "ar.hpp"
#include "code.hpp"
#include "coff.hpp"
#include "elf.hpp"

namespace inspector {

namespace {

using namespace std::string_view_literals;

struct signature {
  std::string_view magic;
  format kind;
  std::size_t at = 0;
};

// A tar file starts with a name, which may look like any other magic, so its own comes first.
constexpr signature signatures[] = {
    {"ustar\00000"sv, format::package, 257},
    {"ustar  \0"sv, format::package, 257},
    {elf_magic, format::elf},
    {fatbin_magic, format::fatbin},
    {ar_magic, format::archive},
    {thin_archive_magic, format::archive},
    {"PK\3\4", format::package},
    {"\xED\xAB\xEE\xDB", format::package},     // RPM
    {"\x1F\x8B\x08", format::compressed},      // gzip
    {"1AY&SY", format::compressed, 4},         // bzip2's first block
    {"\xFD\x37zXZ", format::compressed},       // xz
    {"\x28\xB5\x2F\xFD", format::compressed},  // zstd
    {"\x2A\x4D\x18", format::compressed, 1},   // zstd's skippable frame, with which pzstd starts
    {"\x04\x22\x4D\x18", format::compressed},  // LZ4
    {"LZIP\1", format::compressed},
    {"#!", format::script},
};

struct foreign_signature {
  std::string_view magic;
  const char* what;
  std::size_t at = 0;
};

constexpr foreign_signature foreign_signatures[] = {
    {"7z\xBC\xAF\x27\x1C", "a 7-Zip file"},
    {"Rar!\x1A\x07", "a RAR file"},
    {"MSCF\0\0\0\0"sv, "a Windows cabinet"},
    {"xar!\0"sv, "a xar file"},
    {"hsqs", "a SquashFS image"},
    {"SIF_MAGIC", "an Apptainer image", 32},
    {"07070X", "the payload of an RPM with files past 4 GiB"},
    {"\xCF\xFA\xED\xFE", "a Mach-O binary"},
    {"\0\0\xFF\xFF\1\0"sv, "an object for MSVC's link-time code generation"},
};

bool has_at(std::string_view start, std::size_t at, std::string_view magic) {
  return at <= start.size() && starts_with(start.substr(at), magic);
}

const foreign_signature* find_foreign(std::string_view start) {
  for (const foreign_signature& each : foreign_signatures) {
    if (has_at(start, each.at, each.magic)) return &each;
  }
  return nullptr;
}

// The ASCII forms of cpio start with 0707 and at least 76 digits, and a NUL ends the first name.
bool is_cpio(std::string_view start) {
  constexpr std::size_t shortest_header = 76;
  return starts_with(start, "07070") && start.find_first_not_of("0123456789abcdefABCDEF") >= shortest_header &&
         start.find('\0') != std::string_view::npos;
}

bool named_like(const std::string& name, std::initializer_list<const char*> patterns) {
  const std::string base = name.substr(name.rfind('/') + 1);
  return std::any_of(patterns.begin(), patterns.end(),
                     [&](const char* pattern) { return fnmatch(pattern, base.c_str(), FNM_CASEFOLD) == 0; });
}

bool named_like_shared_library(const std::string& name) {
  return named_like(name, {"*.so", "*.so.[0-9]", "*.so.*.*[0-9]", "*.so.[0-9][0-9]"});
}

bool named_like_other_binary(const std::string& name) {
  return named_like(name, {"*.dll", "*.pyd", "*.exe", "*.dylib", "*.a", "*.lib", "*.o", "*.obj"});
}

bool named_like_other_package(const std::string& name) {
  return named_like(name, {"*.deb", "*.rpm", "*.msi", "*.iso", "*.tar.Z", "*.tar.lz*", "*.tar.br", "*.nupkg", "*.jar"});
}

bool is_text(std::string_view start) {
  const auto is_control = [](unsigned char c) { return c < ' ' && std::isspace(c) == 0; };
  return !start.empty() && std::none_of(start.begin(), start.end(), is_control);
}

}  // namespace

format format_of(std::string_view start) {
  for (const signature& each : signatures) {
    if (has_at(start, each.at, each.magic)) return each.kind;
  }
  if (is_cpio(start)) return format::package;
  if (is_coff(start)) return format::coff;
  return read_ptx_header(start) ? format::ptx : format::other;
}

bool named_like_package(const std::string& name) {
  return named_like(name, {"*.whl", "*.zip", "*.conda", "*.tar", "*.tgz", "*.tar.[gx]z", "*.tar.bz2", "*.tar.zst"});
}

bool named_like_ptx(const std::string& name) { return named_like(name, {"*.ptx"}); }

bool named_like_binary(const std::string& name) {
  return named_like_shared_library(name) || named_like_other_binary(name) ||
         named_like(name, {"*.fatbin", "*.cubin", "*.ptx"});
}

bool named_like_code(const std::string& name) {
  return named_like_binary(name) || named_like_package(name) || named_like_other_package(name);
}

bool is_app_image(std::string_view start) { return starts_with(start, elf_magic) && has_at(start, 8, "AI\2"); }

void check_other_file(const std::string& name, std::string_view start) {
  // Text under a library's name is a linker script, or a link as a zip file stores it.
  const bool text = is_text(start);
  const foreign_signature* foreign = text ? nullptr : find_foreign(start);
  const std::string reason = foreign != nullptr ? std::string(foreign->what) + ", a format that is not read"
                                                : "truncated or corrupt: it does not start as its name says";
  if (named_like(name, {"*.fatbin", "*.cubin"}) || (!text && named_like_shared_library(name)) ||
      (starts_with(start, "MZ") && named_like(name, {"*.dll", "*.pyd"}))) {
    throw bad_input(reason);
  }
  if (foreign != nullptr) throw not_read(reason);
  if (starts_with(start, "version https://git-lfs") && named_like_code(name)) throw not_read("a Git LFS pointer");
  if (start.empty() && named_like(name, {"*.dll", "*.pyd", "*.deb", "*.rpm"})) throw not_read("an empty file");
  if (!text && !start.empty() && named_like_code(name)) {
    throw not_read("it is named like a binary or a package, and is of no format that is read");
  }
}

}  // namespace inspector
