#include "walk.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <set>

#include "library.hpp"

namespace inspector {

namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t max_member_bytes = std::uint64_t{8} << 30;
constexpr std::uint64_t max_package_bytes = std::uint64_t{32} << 30;  // Unpacked, with the packages inside it.
constexpr std::uint64_t max_package_members = 1 << 20;
constexpr int max_package_depth = 3;
constexpr std::size_t magic_bytes = 8;

bool named_like(const std::string& name, std::initializer_list<const char*> patterns) {
  const std::string base = name.substr(name.rfind('/') + 1);
  return std::any_of(patterns.begin(), patterns.end(),
                     [&](const char* pattern) { return fnmatch(pattern, base.c_str(), FNM_CASEFOLD) == 0; });
}

// Found in a folder or a package, a compressed file of any other name is data.
bool named_like_package(const std::string& name) {
  return named_like(name, {"*.whl", "*.zip", "*.conda", "*.tar", "*.tgz", "*.tar.[gx]z", "*.tar.bz2", "*.tar.zst"});
}

// Refuses a file that is none of ours but may have held device code, so that it cannot pass for one that runs.
void check_other_file(const std::string& name, std::string_view start) {
  if (starts_with(start, "MZ") && named_like(name, {"*.dll", "*.pyd"}))
    throw bad_input("Windows binaries are not read");
  const bool is_text = !start.empty() && std::all_of(start.begin(), start.end(), [](unsigned char c) {
    return std::isprint(c) != 0 || std::isspace(c) != 0;
  });
  // Text under a library's name is a linker script, or a link as a zip file stores it.
  if (named_like(name, {"*.fatbin", "*.cubin"}) ||
      (!is_text && named_like(name, {"*.so", "*.so.[0-9]", "*.so.*.*[0-9]", "*.so.[0-9][0-9]"}))) {
    throw bad_input("truncated or corrupt: it does not start as its name says");
  }
}

class package_reader {
 public:
  explicit package_reader(const file& from) {
    archive* handle = handle_.get();
    // Only the directory at its end shows that a zip file is whole.
    archive_read_support_format_zip_seekable(handle);
    archive_read_support_format_tar(handle);
    archive_read_support_filter_gzip(handle);
    archive_read_support_filter_bzip2(handle);
    archive_read_support_filter_xz(handle);
    archive_read_support_filter_zstd(handle);
    lseek(from.descriptor(), 0, SEEK_SET);
    opened_ = archive_read_open_fd(handle, from.descriptor(), block_.size()) == ARCHIVE_OK;
  }

  bool opened() const { return opened_; }

  // Null at the end.
  archive_entry* next_member() {
    archive_entry* entry = nullptr;
    const int result = archive_read_next_header(handle_.get(), &entry);
    if (result == ARCHIVE_EOF) return nullptr;
    if (result != ARCHIVE_OK && result != ARCHIVE_WARN) fail();
    return entry;
  }

  // Empty at the member's end, where its checksum is tested.
  std::string_view read(std::size_t at_most = SIZE_MAX) {
    const la_ssize_t count = archive_read_data(handle_.get(), block_.data(), std::min(at_most, block_.size()));
    if (count < 0) fail();
    return {block_.data(), static_cast<std::size_t>(count)};
  }

 private:
  [[noreturn]] void fail() const {
    const char* reason = archive_error_string(handle_.get());
    throw bad_input(std::string("truncated or corrupt package: ") + (reason != nullptr ? reason : "it cannot be read"));
  }

  std::unique_ptr<archive, int (*)(archive*)> handle_{archive_read_new(), archive_read_free};
  std::string block_ = std::string(1 << 16, '\0');
  bool opened_ = false;
};

class walker {
 public:
  explicit walker(const visitor& visit) : visit_(visit) {}

  void visit_path(const std::string& path) {
    guarded(path, [&] { fs::is_directory(path) ? visit_folder(path) : visit_file(path, file(path), true, 0); });
  }

 private:
  template <class Action>
  void guarded(const std::string& name, Action action) {
    try {
      action();
    } catch (const bad_input& error) {
      visit_.unreadable(name, error.what());
    } catch (const fs::filesystem_error& error) {
      visit_.unreadable(error.path1().empty() ? name : error.path1().string(), error.code().message());
    }
  }

  // Links are followed, as some installers make a whole tree of them, but nothing is visited twice.
  void visit_folder(const fs::path& folder) {
    if (!seen_.insert(fs::canonical(folder)).second) return;
    std::vector<std::pair<bool, std::string>> paths;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      paths.emplace_back(entry.is_symlink(), entry.path());
    }
    std::sort(paths.begin(), paths.end());
    for (const auto& entry : paths) {
      const std::string& path = entry.second;
      guarded(path, [&] {
        if (fs::is_directory(path)) {
          visit_folder(path);
        } else if (fs::is_regular_file(path) && seen_.insert(fs::canonical(path)).second) {
          visit_file(path, file(path), false, 0);
        }
      });
    }
  }

  // `asked_for` is true of a file that the command line names.
  void visit_file(const std::string& name, const file& from, bool asked_for, int depth) {
    const std::string start = from.read_start(from.whole(), magic_bytes);
    if (is_binary(start)) {
      if (auto containers = read_library(from)) return visit_.library(name, from, std::move(*containers));
      if (asked_for) throw bad_input("an ar file that holds no ELF object");
      return;
    }
    check_other_file(name, start);
    if (!asked_for && !named_like_package(name)) return;

    package_reader package(from);
    if (package.opened()) return visit_package(name, package, depth);
    if (starts_with(start, "PK")) throw bad_input("truncated or corrupt: a zip file without its directory");
    throw bad_input(start.empty() ? "an empty file"
                                  : "not an ELF file, a static library, a fatbin, a zip or a tar file");
  }

  void visit_package(const std::string& name, package_reader& package, int depth) {
    check_limit("the depth of packages within packages", depth + 1, max_package_depth);
    if (depth == 0) package_bytes_ = package_members_ = 0;
    while (archive_entry* entry = package.next_member()) {
      const auto declared = static_cast<std::uint64_t>(archive_entry_size(entry));
      check_limit("a member's size", declared, max_member_bytes);
      check_limit("the unpacked size", package_bytes_ += declared, max_package_bytes);
      check_limit("the number of members", ++package_members_, max_package_members);
      if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) != nullptr) continue;

      const char* path = archive_entry_pathname(entry);
      const std::string member = name + "/" + (path != nullptr ? path : "?");
      const std::string start(package.read(magic_bytes));
      if (!is_binary(start) && !named_like_package(member)) {
        guarded(member, [&] { check_other_file(member, start); });
        continue;
      }
      file copy;
      for (std::string_view block = start; !block.empty(); block = package.read()) {
        if (copy.whole().size + block.size() > declared)
          throw bad_input("corrupt: a member is longer than it declares");
        copy.append(block);
      }
      guarded(member, [&] { visit_file(member, copy, false, depth + 1); });
    }
  }

  const visitor& visit_;
  std::set<fs::path> seen_;
  std::uint64_t package_bytes_ = 0;
  std::uint64_t package_members_ = 0;
};

}  // namespace

void walk(const std::string& path, const visitor& visit) { walker(visit).visit_path(path); }

}  // namespace inspector
