// Packages, through libarchive.
#include "package.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>

#include <utility>

namespace inspector {

namespace {

class archive_reader final : public package_reader {
 public:
  explicit archive_reader(const file& from);

  // "Raw" and "empty" take any file, which counts only if it was compressed.
  bool opened() const { return !is_one_file() || archive_filter_count(handle_.get()) > 1; }

  bool is_one_file() const override;
  std::optional<package_member> next_member() override;
  std::string read(std::size_t length) override;

 private:
  [[noreturn]] void fail() const;
  std::optional<package_member> read_header();

  std::unique_ptr<archive, int (*)(archive*)> handle_;
  std::optional<package_member> first_;
  bool at_start_ = true;
};

archive_reader::archive_reader(const file& from) : handle_(archive_read_new(), archive_read_free) {
  archive* handle = handle_.get();
  // Only the directory at its end shows that a zip file is whole.
  archive_read_support_format_zip_seekable(handle);
  archive_read_support_format_tar(handle);
  archive_read_support_format_cpio(handle);
  archive_read_support_format_raw(handle);
  archive_read_support_format_empty(handle);
  archive_read_support_filter_rpm(handle);
  archive_read_support_filter_gzip(handle);
  archive_read_support_filter_bzip2(handle);
  archive_read_support_filter_xz(handle);
  archive_read_support_filter_lzip(handle);
  archive_read_support_filter_lz4(handle);
  archive_read_support_filter_zstd(handle);
  lseek(from.descriptor(), 0, SEEK_SET);
  if (archive_read_open_fd(handle, from.descriptor(), 1 << 16) != ARCHIVE_OK) fail();
  // The format is settled by the first header.
  first_ = read_header();
}

bool archive_reader::is_one_file() const {
  const int kind = archive_format(handle_.get());
  return kind == ARCHIVE_FORMAT_RAW || kind == ARCHIVE_FORMAT_EMPTY;
}

std::optional<package_member> archive_reader::next_member() {
  return std::exchange(at_start_, false) ? first_ : read_header();
}

std::optional<package_member> archive_reader::read_header() {
  archive_entry* entry = nullptr;
  const int result = archive_read_next_header(handle_.get(), &entry);
  if (result == ARCHIVE_EOF) {
    // Without compression, only the block of zeros at its end shows that a tar file was not cut between two members.
    archive* handle = handle_.get();
    if ((archive_format(handle) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR &&
        archive_filter_count(handle) == 1 && archive_filter_bytes(handle, 0) == archive_read_header_position(handle)) {
      throw bad_input("truncated: a tar file without its end");
    }
    return std::nullopt;
  }
  if (result != ARCHIVE_OK && result != ARCHIVE_WARN) fail();
  if (is_one_file()) return package_member{"", std::nullopt, true};

  const char* path = archive_entry_pathname(entry);
  const auto size = static_cast<std::uint64_t>(archive_entry_size(entry));
  // Of several hard links, tar stores the contents with the first and cpio with the last.
  const bool is_link = size == 0 && (archive_entry_hardlink(entry) != nullptr || archive_entry_nlink(entry) > 1);
  return package_member{path != nullptr ? path : "?", size, archive_entry_filetype(entry) == AE_IFREG && !is_link};
}

std::string archive_reader::read(std::size_t length) {
  std::string bytes(length, '\0');
  const la_ssize_t count = archive_read_data(handle_.get(), bytes.data(), length);
  if (count < 0) fail();
  bytes.resize(count);
  return bytes;
}

void archive_reader::fail() const {
  const char* reason = archive_error_string(handle_.get());
  throw bad_input(std::string("truncated or corrupt package: ") + (reason != nullptr ? reason : "it cannot be read"));
}

}  // namespace

std::unique_ptr<package_reader> open_package(const file& from) {
  auto reader = std::make_unique<archive_reader>(from);
  return reader->opened() ? std::move(reader) : nullptr;
}

}  // namespace inspector
