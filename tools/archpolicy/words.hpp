// The words of a --gpu list, however it is punctuated.
#pragma once

#include <string>
#include <vector>

namespace inspector {

struct word {
  std::string typed;
  std::string text;  ///< In lower case.
  std::string gap;   ///< The punctuation and spaces after it.

  /// The first sign after the word, or 0.
  char next() const;
  /// Whether a comma, a semicolon or a line end follows. No GPU's name reaches past one.
  bool ends_entry() const;
};

std::vector<word> split_words(std::string text);

}  // namespace inspector
