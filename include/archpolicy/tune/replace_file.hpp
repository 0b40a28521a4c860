// Writes a file so that an earlier one of that name is replaced only once the new one is whole.
#pragma once

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <string>
#include <system_error>

#include <archpolicy/core/compiler.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

inline std::error_code replace_file(const std::string& path, const std::string& text) {
  const std::string partial = path + ".partial";
  std::FILE* file = std::fopen(partial.c_str(), "wb");
  if (file == nullptr) return {errno, std::generic_category()};
  const bool is_whole = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  std::error_code error;
  if (std::fclose(file) != 0 || !is_whole) error.assign(errno, std::generic_category());
  // On Windows, std::rename would refuse to replace a file.
  if (!error) std::filesystem::rename(partial, path, error);
  if (error) static_cast<void>(std::remove(partial.c_str()));
  return error;
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
