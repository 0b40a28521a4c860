// --include and --exclude: which files in a folder or a package are read.
#pragma once

#include <string>
#include <vector>

namespace inspector {

/// A pattern is the shell's. It matches a path if it matches a run of its parts, so a folder stands for all in it.
class selection {
 public:
  void include(const std::string& pattern);
  void exclude(const std::string& pattern);

  bool excludes(const std::string& path) const;
  /// True of every path if no pattern was given.
  bool would_include(const std::string& path) const;
  /// The same, for a binary. It notes the patterns that match.
  bool includes(const std::string& path);

  /// The patterns of `include` that no path has matched.
  std::vector<std::string> unmatched() const;

 private:
  struct included_pattern {
    std::string text;
    bool matched = false;
  };

  std::vector<included_pattern> included_;
  std::vector<std::string> excluded_;
};

}  // namespace inspector
