#include "walk.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "library.hpp"
#include "package.hpp"

namespace inspector {

namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t max_member_bytes = std::uint64_t{8} << 30;
constexpr std::uint64_t max_package_bytes = std::uint64_t{32} << 30;  // Unpacked, with the packages inside it.
constexpr int max_package_depth = 3;
constexpr std::size_t block_bytes = 1 << 16;
constexpr std::size_t empty_zip_bytes = 22;

// Gives the next bytes of a member: as many as are asked for, until its end.
using member_reader = std::function<std::string(std::size_t length)>;

// A self-extracting installer ends with its compressed payload, and text has no NUL.
bool ends_with_payload(const file& script) {
  const std::uint64_t length = std::min<std::uint64_t>(script.whole().size, start_bytes);
  return script.read({script.whole().size - length, length}).find('\0') != std::string::npos;
}

format kind_of(const std::string& name, std::string_view start) {
  const format kind = format_of(start);
  return kind == format::other && named_like_ptx(name) ? format::ptx : kind;
}

class walker {
 public:
  walker(const std::string& root, selection& chosen, const visitor& visit)
      : root_(root), chosen_(chosen), visit_(visit) {}

  void run() {
    guarded(root_, [&] { fs::is_directory(root_) ? visit_folder(root_) : visit_file(root_, file(root_), 0); });
  }

 private:
  bool is_excluded(const std::string& name) const { return chosen_.excludes(name.substr(root_.size())); }
  bool is_included(const std::string& name) { return name == root_ || chosen_.includes(name.substr(root_.size())); }

  // False if the action failed, which is then reported.
  template <class Action>
  bool guarded(const std::string& name, Action action) {
    try {
      action();
      return true;
    } catch (const not_read& error) {
      (name == root_ ? visit_.unreadable : visit_.skipped)(name, error.what());
    } catch (const bad_input& error) {
      visit_.unreadable(name, error.what());
    } catch (const fs::filesystem_error& error) {
      visit_.unreadable(error.path1().empty() ? name : error.path1().string(), error.code().message());
    }
    return false;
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
      if (!is_excluded(path)) guarded(path, [&] { visit_entry(path); });
    }
  }

  void visit_entry(const std::string& path) {
    if (fs::is_directory(path)) return visit_folder(path);
    if (!fs::exists(path) && named_like_code(path) && is_included(path)) throw not_read("a link to nothing");
    if (!fs::is_regular_file(path)) return;

    // A binary that is not included under this name may yet be under the name of a link to it.
    const file from(path);
    if (needs_reading(path, from.read_start(from.whole(), start_bytes)) && seen_.insert(fs::canonical(path)).second) {
      visit_file(path, from, 0);
    }
  }

  // Decides by a file's start, so that data in a package is never unpacked. A package is opened even if it is not
  // included, since its members may be.
  bool needs_reading(const std::string& name, std::string_view start) {
    const format kind = format_of(start);
    if (kind == format::archive || named_like_package(name)) return true;
    if (is_binary(kind) || named_like_ptx(name)) return is_included(name);
    if (kind != format::other) return true;
    if (!named_like_binary(name) || is_included(name)) check_other_file(name, start);
    return false;
  }

  // `depth` counts the packages around the file.
  void visit_file(const std::string& name, const file& from, int depth) {
    if (depth == 0) package_bytes_ = package_members_ = 0;
    const std::string start = from.read_start(from.whole(), start_bytes);
    const format kind = kind_of(name, start);
    if (is_app_image(start)) visit_.skipped(name, "the file system of an AppImage is not read");
    if (is_binary(kind)) return visit_binary(name, from, kind, depth);
    if (kind == format::other && name == root_) check_other_file(name, start);

    if (starts_with(start, "PK\5\6") && start.size() == empty_zip_bytes) return;  // libarchive does not know it.

    const bool is_expected = name == root_ || named_like_package(name);
    if (kind == format::script && !is_expected && !ends_with_payload(from)) return;
    const std::unique_ptr<package_reader> package = open_package(from);
    if (package && !package->is_one_file()) return visit_package(name, *package, depth);
    if (package && kind == format::compressed) return visit_compressed(name, *package, depth);
    if (kind == format::script && !is_expected) throw not_read("a script with a payload that is not a zip file");
    if (starts_with(start, "PK")) throw bad_input("truncated or corrupt: a zip file without its directory");
    if (kind == format::package || kind == format::compressed) {
      throw bad_input("truncated or corrupt package, or one whose compression is not read");
    }
    throw bad_input(start.empty() ? "an empty file"
                                  : "not an ELF file, a Windows binary, a static library, a fatbin, PTX or a package");
  }

  void visit_binary(const std::string& name, const file& from, format kind, int depth) {
    library contents = read_library(from, kind);
    if (contents.is_package) {
      enter_package(name, depth);
    } else if (is_included(name)) {
      visit_.library(name, from, std::move(contents.containers));
    }
    for (const archive_member& member : contents.others) {
      extent rest = member.bytes;
      const member_reader read = [&](std::size_t length) {
        std::string bytes = from.read_start(rest, length);
        rest = {rest.offset + bytes.size(), rest.size - bytes.size()};
        return bytes;
      };
      visit_member(name + "/" + member.name, {member.name, member.bytes.size, true}, read, depth);
    }
  }

  void visit_package(const std::string& name, package_reader& package, int depth) {
    enter_package(name, depth);
    const member_reader read = [&](std::size_t length) { return package.read(length); };
    while (const std::optional<package_member> member = package.next_member()) {
      visit_member(name + "/" + member->name, *member, read, depth);
    }
  }

  // The file in lib.so.gz is lib.so.gz/lib.so.
  void visit_compressed(const std::string& name, package_reader& package, int depth) {
    const member_reader read = [&](std::size_t length) { return package.read(length); };
    const std::optional<package_member> member = package.next_member();
    if (member && visit_member(name + "/" + fs::path(name).stem().string(), *member, read, depth)) return;
    if (name == root_ || named_like_package(name)) throw bad_input("it is compressed, and holds no package or binary");
  }

  void enter_package(const std::string& name, int depth) {
    check_depth(depth);
    if (depth == 0) visit_.package(name);
  }

  static void check_depth(int depth) {
    check_limit("the depth of packages within packages", depth + 1, max_package_depth);
  }

  // `depth` is that of the member's package. False if the member is passed over.
  bool visit_member(const std::string& name, const package_member& member, const member_reader& read, int depth) {
    check_limit("the length of a member's name", member.name.size(), max_member_name);
    check_limit("the number of members", ++package_members_, max_package_members);
    if (is_excluded(name)) return false;

    // A member that no --include names is held to the limits only if it turns out to be a package.
    const bool is_wanted = !member.has_contents || chosen_.would_include(name.substr(root_.size()));
    const std::uint64_t declared = member.size.value_or(0);
    if (is_wanted) count_bytes(name, declared, declared);
    if (!member.has_contents) return false;

    const std::string start = read(start_bytes);
    bool needed = false;
    guarded(name, [&] { needed = needs_reading(name, start); });
    if (!needed) return false;
    if (!is_wanted) count_bytes(name, declared, declared);
    const format kind = kind_of(name, start);
    // A compressed file or a static library counts towards the depth only once it holds a binary or a package.
    if (kind != format::script) check_depth(depth);
    if (!guarded(name, [&] { check_image_file(kind, start, declared); })) return true;

    file copy;
    for (std::string block = start; !block.empty(); block = read(block_bytes)) {
      const std::uint64_t size = copy.whole().size + block.size();
      if (size > member.size.value_or(size)) throw bad_input("corrupt: a member is longer than it declares");
      if (!member.size) {
        count_bytes(name, size, block.size());
        check_image_file(kind, start, size);
      }
      copy.append(block);
    }
    guarded(name, [&] { visit_file(name, copy, depth + 1); });
    return true;
  }

  // Going on past a limit would take the time that the limit is there to save, so the whole package ends here.
  void count_bytes(const std::string& name, std::uint64_t size, std::uint64_t added) {
    try {
      check_limit("its size", size, max_member_bytes);
      check_limit("the unpacked size so far", package_bytes_ += added, max_package_bytes);
    } catch (const bad_input& error) {
      throw bad_input("at " + name + ", " + error.what() + ". --exclude leaves a member out");
    }
  }

  const std::string& root_;
  selection& chosen_;
  const visitor& visit_;
  std::set<fs::path> seen_;
  std::uint64_t package_bytes_ = 0;
  std::uint64_t package_members_ = 0;
};

}  // namespace

void walk(const std::string& path, selection& chosen, const visitor& visit) { walker(path, chosen, visit).run(); }

}  // namespace inspector
