// Bounded reads of untrusted files. They are read, never mapped, so that memory stays small and a file that shrinks
// meanwhile is an error like any other.
#pragma once

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>

namespace inspector {

/// The input is truncated, corrupt, past a limit or cannot be read.
struct bad_input : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The input may hold device code, in a form that is not read.
struct not_read : bad_input {
  using bad_input::bad_input;
};

/// Throws if a size or count that the input declares is past its limit.
void check_limit(const char* what, std::uint64_t declared, std::uint64_t limit);

/// A run of bytes in a file.
struct extent {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;

  std::uint64_t end() const { return offset + size; }

  /// The `length` bytes that start `at` bytes into this. Throws, naming `what`, if they are not all within it.
  extent part(std::uint64_t at, std::uint64_t length, const char* what) const;
};

class file {
 public:
  /// Opens a regular file.
  explicit file(const std::string& path);
  /// An empty file in TMPDIR that has no name.
  file();
  file(const file&) = delete;
  file& operator=(const file&) = delete;
  ~file();

  int descriptor() const { return descriptor_; }
  extent whole() const { return {0, size_}; }
  std::string read(extent bytes) const;
  /// The first `length` bytes, or all if there are fewer.
  std::string read_start(extent bytes, std::uint64_t length) const;
  void append(std::string_view bytes);

 private:
  int descriptor_;
  std::uint64_t size_ = 0;
};

/// A field of one of CUDA's formats, all of which are little-endian like the hosts that CUDA runs on.
template <class T>
T field(std::string_view bytes, std::size_t at) {
  if (at > bytes.size() || sizeof(T) > bytes.size() - at) throw bad_input("a header is cut short");
  T value;
  std::memcpy(&value, bytes.data() + at, sizeof(T));
  return value;
}

inline bool starts_with(std::string_view text, std::string_view start) { return text.substr(0, start.size()) == start; }

}  // namespace inspector
