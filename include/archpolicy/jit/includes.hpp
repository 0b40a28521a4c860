// The files that a source may include, so that the cache notices a change in one. NVRTC does not say which it read, so
// they are found from the text. Conditions are ignored and every folder is tried: a file too many costs only time.
#pragma once

#include <archpolicy/jit/input.hpp>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>
#include <string_view>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace jit::detail {

struct included_files {
  std::vector<std::string> marks;  // The path and the hash of each file.
  bool complete = true;            // False if a macro names a file.
};

// The first place from `at` on that is neither a blank, a comment nor the joint of two lines.
inline std::size_t past_blanks(std::string_view text, std::size_t at) {
  for (;;) {
    at = (std::min)(text.find_first_not_of(" \t\v\f\xEF\xBB\xBF", at), text.size());
    const bool is_comment = text.compare(at, 2, "/*") == 0;
    if (!is_comment && text.compare(at, 1, "\\") != 0) return at;
    const std::string_view end = is_comment ? "*/" : "\n";
    at = (std::min)(text.find(end, at + end.size()), text.size()) + end.size();
  }
}

class include_search {
 public:
  explicit include_search(included_files& found) : found_(found) {}

  void run(const input& source) {
    std::vector<std::string> first;
    for (auto flag = source.flags.begin(); flag != source.flags.end(); ++flag) {
      const std::string next = flag + 1 != source.flags.end() ? flag[1] : "";
      for (const char* name : {"-I", "--include-path"}) add_value(*flag, next, name, folders_);
      for (const char* name : {"-include", "--pre-include", "-use-pch", "--use-pch"})
        add_value(*flag, next, name, first);
    }
    for (const std::string& name : first) find(name, "");
    scan(source.bytes, path(source.name).parent_path());
    while (!unread_.empty()) {
      const path file = std::move(unread_.back());
      unread_.pop_back();
      read(file);
    }
  }

 private:
  using path = std::filesystem::path;

  // NVRTC takes a value joined to its option, after `=` or a space, or as the next flag.
  static void add_value(std::string_view flag, std::string_view next, std::string_view name,
                        std::vector<std::string>& values) {
    flag.remove_prefix(past_blanks(flag, 0));
    if (flag.substr(0, name.size()) != name) return;
    const std::size_t start = flag.find_first_not_of("= \t", name.size());
    values.emplace_back(start == std::string_view::npos ? next : flag.substr(start));
  }

  void scan(std::string_view text, const path& folder) {
    for (std::size_t line = 0; line < text.size(); line = (std::min)(text.find('\n', line), text.size()) + 1) {
      std::size_t at = past_blanks(text, line);
      if (text.compare(at, 1, "#") != 0) continue;
      line = at = past_blanks(text, at + 1);
      if (text.compare(at, 7, "include") == 0) {
        at = past_blanks(text, at + (text.compare(at, 12, "include_next") == 0 ? 12 : 7));
        if (!take_name(text.substr(at), folder)) found_.complete = false;
      }
    }
    constexpr std::string_view test = "__has_include";
    for (std::size_t at = 0; (at = text.find(test, at)) != std::string_view::npos;) {
      at = past_blanks(text, at + test.size());
      if (text.compare(at, 1, "(") == 0) take_name(text.substr(past_blanks(text, at + 1)), folder);
    }
  }

  // False unless the text starts with "name" or <name>.
  bool take_name(std::string_view text, const path& folder) {
    if (text.empty() || (text[0] != '"' && text[0] != '<')) return false;
    find(std::string(text.substr(1, text.find_first_of(text[0] == '<' ? ">\n" : "\"\n", 1) - 1)), folder);
    return true;
  }

  void find(const std::string& name, const path& folder) {
    try_file(folder / name);
    if (!sought_.insert(name).second) return;
    try_file(name);
    for (const std::string& each : folders_) try_file(path(each) / name);
  }

  // A file is known by its real folder, or two that include each other through `..` would have paths without end.
  void try_file(const path& file) {
    std::error_code error;
    if (!std::filesystem::is_regular_file(file, error)) return;
    const path real = std::filesystem::canonical("." / file.parent_path(), error) / file.filename();
    if (error) found_.complete = false;
    if (!error && seen_.insert(real.native()).second) unread_.push_back(real);
  }

  // A file's time would miss two writes within one tick of the clock, so its bytes are read.
  void read(const path& file) {
    std::ifstream stream(file, std::ios::binary | std::ios::ate);
    std::string text((std::max)(std::streamoff(stream.tellg()), std::streamoff(0)), '\0');
    if (!stream.seekg(0).read(text.data(), static_cast<std::streamsize>(text.size()))) found_.complete = false;
    found_.marks.push_back(file.string() + " " + std::to_string(std::hash<std::string>()(text)));
    scan(text, file.parent_path());
  }

  included_files& found_;
  std::vector<std::string> folders_;
  std::set<std::string> sought_;
  std::set<path::string_type> seen_;
  std::vector<path> unread_;
};

inline included_files files_included_by(const std::vector<input>& inputs) {
  included_files found;
  for (const input& each : inputs) {
    if (each.kind == input_kind::source) include_search(found).run(each);
  }
  return found;
}

}  // namespace jit::detail
ARCHPOLICY_DETAIL_END_NAMESPACE
