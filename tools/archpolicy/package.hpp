// The members of a package. CMake's build reads them in system/package.cpp, and the wheel's through Python.
#pragma once

#include <memory>
#include <optional>

#include "file.hpp"

namespace inspector {

struct package_member {
  std::string name;
  std::optional<std::uint64_t> size;  ///< A compressed file declares none.
  bool has_contents;                  ///< Not a folder, a device or a link.
};

/// Reads a zip, tar, cpio or RPM file. Any other compressed file is a package of one member that has no name.
class package_reader {
 public:
  virtual ~package_reader() = default;

  virtual bool is_one_file() const = 0;

  /// Nothing at the end.
  virtual std::optional<package_member> next_member() = 0;

  /// The next `length` bytes of the member, or fewer at its end, where its checksum is tested.
  virtual std::string read(std::size_t length) = 0;
};

/// Null if the file is none of those. The reader moves the file's position, and must not outlive it.
std::unique_ptr<package_reader> open_package(const file& from);

}  // namespace inspector
