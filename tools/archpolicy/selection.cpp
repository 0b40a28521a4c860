#include "selection.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <stdexcept>

namespace inspector {

namespace {

// "./lib/" and "lib\" are both "lib".
std::string normal_pattern(std::string pattern) {
  std::replace(pattern.begin(), pattern.end(), '\\', '/');
  if (pattern.compare(0, 2, "./") == 0) pattern.erase(0, 2);
  const std::size_t first = pattern.find_first_not_of("/ \t\r\n");
  if (first == std::string::npos) throw std::invalid_argument("--include and --exclude need a pattern, such as '*.so'");
  return pattern.substr(first, pattern.find_last_not_of("/ \t\r\n") + 1 - first);
}

bool matches(const std::string& pattern, const std::string& path) {
  for (std::size_t at = 0; at < path.size(); ++at) {
    if (at > 0 && path[at - 1] != '/') continue;
    if (fnmatch(pattern.c_str(), &path[at], FNM_PATHNAME | FNM_LEADING_DIR) == 0) return true;
  }
  return false;
}

}  // namespace

void selection::include(const std::string& pattern) { included_.push_back({normal_pattern(pattern)}); }
void selection::exclude(const std::string& pattern) { excluded_.push_back(normal_pattern(pattern)); }

bool selection::excludes(const std::string& path) const {
  return std::any_of(excluded_.begin(), excluded_.end(), [&](const std::string& each) { return matches(each, path); });
}

bool selection::would_include(const std::string& path) const {
  return included_.empty() || std::any_of(included_.begin(), included_.end(),
                                          [&](const included_pattern& each) { return matches(each.text, path); });
}

bool selection::includes(const std::string& path) {
  for (included_pattern& each : included_) each.matched = each.matched || matches(each.text, path);
  return would_include(path);
}

std::vector<std::string> selection::unmatched() const {
  std::vector<std::string> patterns;
  for (const included_pattern& each : included_) {
    if (!each.matched) patterns.push_back(each.text);
  }
  return patterns;
}

}  // namespace inspector
