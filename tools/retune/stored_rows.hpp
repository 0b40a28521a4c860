// Reads the rows of an earlier header, so that a run keeps those that it does not measure.
#pragma once

#include <archpolicy/tune/header.hpp>
#include <locale>
#include <regex>
#include <sstream>
#include <stdexcept>

namespace tuning {

// The text of a literal. The tuner writes only octal escapes, and a person may write \" and \\ too.
inline std::string unquoted(const std::string& literal) {
  std::string text;
  for (std::size_t at = 1; at + 1 < literal.size(); ++at) {
    if (literal[at] != '\\' || literal[++at] < '0' || literal[at] > '7') {
      text += literal[at];
    } else {
      std::size_t digits = 0;
      text += static_cast<char>(std::stoi(literal.substr(at, 3), &digits, 8));
      at += digits - 1;
    }
  }
  return text;
}

// It throws for a file that holds anything but tunings, comments and directives, of which a rewrite would lose a part.
inline std::vector<archpolicy::detail::measured_row> read_rows(const std::string& header) {
  static const std::regex token(
      R"(\s+|\xEF\xBB\xBF|(?://|#)[^\n]*|/\*[^]*?\*/|[{}(,]|("(?:[^"\\\n]|\\.)*")|([\d.]+)|(ARCHPOLICY_TUNING_V1)|(\)))");
  std::vector<archpolicy::detail::measured_row> rows;
  std::vector<std::string> words;
  bool is_in_tuning = false;
  std::smatch found;
  for (auto at = header.begin(); at != header.end(); at = found[0].second) {
    const auto require = [&](bool is_fine) {
      if (is_fine) return;
      throw std::runtime_error("line " + std::to_string(1 + std::count(header.begin(), at, '\n')) +
                               " is no part of a tuning");
    };
    require(std::regex_search(at, header.end(), found, token, std::regex_constants::match_continuous));
    if (found[1].matched) {
      require(is_in_tuning && words.size() < 8);
      words.push_back(unquoted(found[1]));
    } else if (found[2].matched) {
      require(words.size() == 8);
      std::istringstream gain(found[2]);
      gain.imbue(std::locale::classic());
      gain >> rows.emplace_back(archpolicy::detail::measured_row{words[0], words[1], words[2], words[3], words[4],
                                                                 words[5], words[6], words[7]})
                  .gain;
      words.resize(4);
    } else if (found[3].matched || found[4].matched) {
      require(is_in_tuning == found[4].matched && words.size() == (is_in_tuning ? 4 : 0));
      is_in_tuning = !is_in_tuning;
      words.clear();
    }
  }
  if (is_in_tuning) throw std::runtime_error("its last tuning has no end");
  return rows;
}

}  // namespace tuning
