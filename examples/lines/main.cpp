// lines [FILE [K]]: counts a file's lines (reduce), finds where each starts (scan) and prints the K longest (top-k).
#include <algorithm>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "analyse.hpp"
#include "fatbin.hpp"

namespace {

constexpr const char* usage = "usage: lines [FILE [K]]   (the K longest lines of FILE, 5 by default)";

std::int64_t read_k(const std::string& word) {
  std::int64_t k = -1;
  const auto read = std::from_chars(word.data(), word.data() + word.size(), k);
  if (read.ptr != word.data() + word.size() || k < 0) {
    throw std::runtime_error("K must be a whole number from 0 to 2^63 - 1, not '" + word + "'");
  }
  return k;
}

std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  if (file && std::filesystem::is_regular_file(path)) text.reserve(std::filesystem::file_size(path));
  std::vector<char> block(std::size_t{1} << 20);
  while (file) {
    file.read(block.data(), static_cast<std::streamsize>(block.size()));
    text.append(block.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (!file.eof()) throw std::runtime_error("cannot read " + path + ": " + std::strerror(errno));
  return text;
}

// The start of a line, with nothing that a terminal would act on.
std::string preview(std::string_view line) {
  constexpr std::size_t most = 60;
  std::string shown(line.substr(0, most));
  std::replace(shown.begin(), shown.end(), '\t', ' ');
  const auto is_unprintable = [](unsigned char c) { return std::isprint(c) == 0; };
  std::replace_if(shown.begin(), shown.end(), is_unprintable, '?');
  return line.size() > most ? shown + "..." : shown;
}

void print(const std::string& path, std::string_view text, const lines::analysis& result) {
  const bool is_unterminated = !text.empty() && text.back() != '\n';
  std::printf("%s: %zu bytes, %" PRId64 " lines%s\n", path.c_str(), text.size(), result.line_count,
              is_unterminated ? " (the last has no newline, so wc -l counts one fewer)" : "");

  if (!result.longest.empty()) std::printf("\n%12s %14s %10s\n", "line", "at byte", "length");
  for (const lines::line& line : result.longest) {
    std::printf("%12" PRId64 " %14" PRId64 " %10" PRId64 "  %s\n", line.number, line.start, line.length,
                preview(text.substr(line.start, line.length)).c_str());
  }

  if (!result.steps.empty()) std::puts("");
  for (const lines::step& step : result.steps) {
    std::printf("%-8s %8.1f us  %s\n", step.name, step.microseconds, step.explanation.c_str());
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string path = argc > 1 ? argv[1] : LINES_DEFAULT_FILE;
  if (path == "-h" || path == "--help") {
    std::puts(usage);
    return 0;
  }
  if (argc > 3) throw std::runtime_error(usage);
  const std::int64_t k = argc > 2 ? read_k(argv[2]) : 5;
  const std::string text = read_file(path);

  if (const std::string reason = lines::why_no_gpu(); !reason.empty()) {
    std::puts(reason.c_str());
    lines::describe_fatbin(LINES_ARCHITECTURES);
    // Showing the fatbin is all that a bare `lines` promises. A file that was named has gone without its answer.
    return argc > 1 ? 1 : 0;
  }
  print(path, text, lines::analyse(text, k));
  return 0;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "lines: %s\n", failure.what());
  return 1;
}
