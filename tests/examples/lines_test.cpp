// The lines example against a loop on the CPU.
#include <doctest/doctest.h>

#include <algorithm>
#include <random>

#include "analyse.hpp"

namespace {

std::vector<lines::line> split(const std::string& text) {
  std::vector<lines::line> all;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    const bool is_crlf = end < text.size() && end > start && text[end - 1] == '\r';
    all.push_back({static_cast<std::int64_t>(all.size()) + 1, static_cast<std::int64_t>(start),
                   static_cast<std::int64_t>(end - start) - (is_crlf ? 1 : 0)});
    start = end + 1;
  }
  return all;
}

void check_text(const std::string& text, std::int64_t k) {
  INFO(text.size(), " bytes, k = ", k);
  std::vector<lines::line> expected = split(text);
  const lines::analysis result = lines::analyse(text, k);
  CHECK(result.line_count == static_cast<std::int64_t>(expected.size()));

  std::stable_sort(expected.begin(), expected.end(), [](const auto& a, const auto& b) { return a.length > b.length; });
  expected.resize(std::min(expected.size(), static_cast<std::size_t>(k)));
  CHECK(std::equal(
      expected.begin(), expected.end(), result.longest.begin(), result.longest.end(),
      [](const auto& a, const auto& b) { return a.number == b.number && a.start == b.start && a.length == b.length; }));
}

std::string random_text(std::size_t size, const std::string& alphabet) {
  std::mt19937 random(size);
  std::string text(size, ' ');
  for (char& c : text) c = alphabet[random() % alphabet.size()];
  return text;
}

}  // namespace

TEST_CASE("a known answer") {
  const lines::analysis result = lines::analyse("one\r\n\nthree\nfour\r", 2);
  CHECK(result.line_count == 4);
  REQUIRE(result.longest.size() == 2);
  CHECK(result.longest[0].number == 3);
  CHECK(result.longest[0].start == 6);
  CHECK(result.longest[1].length == 5);
}

TEST_CASE("empty texts, empty lines and every kind of ending") {
  for (const char* text : {"", "\n", "\r", "\r\n", "a", "a\n", "\n\na", "abc\r\nabcd\nabc\r\r\n", "a\rb\rc"}) {
    for (const int k : {0, 1, 5}) check_text(text, k);
  }
  for (std::size_t size = 14; size < 35; ++size) check_text(random_text(size, "ab\r\n"), 100);
}

TEST_CASE("binary data") {
  std::string every_byte;
  for (int byte = 0; byte < 256; ++byte) every_byte += static_cast<char>(byte);
  check_text(random_text(3'000'001, every_byte), 50);
  check_text(std::string(5'000'000, '\0'), 5);
}

TEST_CASE("ties across chunks go to the earliest line") {
  check_text(std::string(2'500'001, '\n'), 7);
  check_text(random_text(12'000'000, "a\r\n"), 300);
}
