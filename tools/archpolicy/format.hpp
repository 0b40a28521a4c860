// What a file is, by its first bytes, and what its name says that it should be.
#pragma once

#include <string>
#include <string_view>

namespace inspector {

/// How many bytes of a file's start tell its format.
inline constexpr std::size_t start_bytes = 8 << 10;

enum class format {
  elf,
  coff,  ///< A Windows program, DLL or object.
  fatbin,
  ptx,
  archive,     ///< An `ar` file: a static library, or a package such as a .deb.
  package,     ///< A zip, tar, cpio or RPM file.
  compressed,  ///< A compressed tar file, or any one file.
  script,      ///< A package may follow its text.
  other,
};

format format_of(std::string_view start);

/// Whether `read_library` takes the format.
inline bool is_binary(format kind) { return kind <= format::archive; }

/// A tar file of the oldest kind has no magic, and PTX may start with a long comment. So the name is a second hint.
bool named_like_package(const std::string& name);
bool named_like_ptx(const std::string& name);

/// For a file of no format that is read. Throws `bad_input` if it is a damaged binary, and `not_read` if it may hold
/// device code all the same. Whatever passes is data.
void check_other_file(const std::string& name, std::string_view start);

/// Whether a file of this name is expected to be a binary; to be a binary or a package.
bool named_like_binary(const std::string& name);
bool named_like_code(const std::string& name);

/// An AppImage is an ELF program followed by a file system.
bool is_app_image(std::string_view start);

}  // namespace inspector
