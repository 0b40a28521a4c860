// The lines of a text, counted and ranked on the GPU.
#pragma once

#include <archpolicy/arch.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lines {

// A line ends at LF, at CRLF or with the text. Its length is in bytes, without that ending.
struct line {
  std::int64_t number;  // From 1.
  std::int64_t start;
  std::int64_t length;
};

struct step {
  const char* name;
  float microseconds;
  std::string explanation;
};

struct analysis {
  std::int64_t line_count = 0;
  std::vector<line> longest;  // Longest first, and of equal ones the earliest.
  std::vector<step> steps;
};

// Finds the `k` longest lines, or all if there are fewer. Throws std::runtime_error if the GPU fails.
analysis analyse(std::string_view text, std::int64_t k);

// Why `analyse` cannot run here, or nothing if it can.
std::string why_no_gpu();

// The path and policy of each algorithm for a long text, if the GPU loaded this target's code.
std::vector<std::string> explain(archpolicy::target code);

}  // namespace lines
