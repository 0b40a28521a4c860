// Runs another program.
#pragma once

#include <doctest/doctest.h>
#include <sys/wait.h>

#include <cstdio>
#include <string>

namespace test {

struct outcome {
  int exit_code;
  std::string output;  // Standard output and standard error together.

  [[nodiscard]] bool says(const std::string& part) const { return output.find(part) != std::string::npos; }
};

// One word of a shell command.
inline std::string quoted(const std::string& word) {
  std::string result = "'";
  for (const char c : word) result += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return result + "'";
}

inline outcome shell(const std::string& command) {
  std::FILE* pipe = popen((command + " 2>&1").c_str(), "r");
  REQUIRE(pipe != nullptr);
  std::string output;
  for (int c = std::fgetc(pipe); c != EOF; c = std::fgetc(pipe)) output += static_cast<char>(c);
  const int ending = pclose(pipe);
  return {WIFEXITED(ending) ? WEXITSTATUS(ending) : -1, output};
}

}  // namespace test
