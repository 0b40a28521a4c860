// The members of a package, through libarchive.
#pragma once

#include <memory>
#include <optional>

#include "file.hpp"

struct archive;

namespace inspector {

struct package_member {
  std::string name;
  std::optional<std::uint64_t> size;  ///< A compressed file declares none.
  bool has_contents;                  ///< Not a folder, a device or a link.
};

/// Reads a zip, tar, cpio or RPM file. Any other compressed file is a package of one member that has no name.
class package_reader {
 public:
  explicit package_reader(const file& from);

  /// Whether the file is any of those.
  bool opened() const { return opened_; }
  bool is_one_file() const;

  /// Nothing at the end.
  std::optional<package_member> next_member();

  /// The next `length` bytes of the member, or fewer at its end, where its checksum is tested.
  std::string read(std::size_t length);

 private:
  [[noreturn]] void fail() const;
  std::optional<package_member> read_header();

  std::unique_ptr<archive, int (*)(archive*)> handle_;
  std::optional<package_member> first_;
  bool opened_ = false;
  bool at_start_ = true;
};

}  // namespace inspector
