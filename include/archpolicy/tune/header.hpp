// Writes rows as a header of format 1, which policy/row_format.hpp reads.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include <archpolicy/core/compiler.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

struct measured_row {
  std::string name;
  std::string card;
  std::string driver;
  std::string toolkit;
  std::string target;
  std::string type_class;
  std::string size_class;
  std::string policy;
  double gain = 1;
};

// Takes out the rows that a new tuning replaces, of whatever class and card.
inline void forget_rows(std::vector<measured_row>& rows, const std::string& name, const std::string& type_class,
                        const std::string& target) {
  const auto is_stale = [&](const measured_row& row) {
    return row.name == name && row.type_class == type_class && row.target == target;
  };
  rows.erase(std::remove_if(rows.begin(), rows.end(), is_stale), rows.end());
}

// As a string literal. An octal escape has at most three digits, so it cannot swallow the character after it.
inline std::string literal(const std::string& text) {
  std::string result = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < ' ' || byte > '~' || c == '"' || c == '\\' || c == '?') {
      result += '\\';
      for (const int shift : {6, 3, 0}) result += static_cast<char>('0' + (byte >> shift & 7));
    } else {
      result += c;
    }
  }
  return result + '"';
}

// With a point, whatever the locale.
inline std::string two_decimals(double value) {
  const long long hundredths = std::llround(value * 100);
  return std::to_string(hundredths / 100) + (hundredths % 100 < 10 ? ".0" : ".") + std::to_string(hundredths % 100);
}

inline std::string header_text(const std::vector<measured_row>& rows) {
  std::string text =
      "// Written by archpolicy's tuner. To apply it, include it before the first use of these families.\n"
      "// A row is {target, type class, size class, policy, gain over the default}.\n"
      "#pragma once\n\n"
      "#include <archpolicy/dispatch.cuh>\n\n"
      "#ifndef ARCHPOLICY_TUNING_V1\n"
      "#error \"This tuning has format 1, and needs a newer archpolicy.\"\n"
      "#endif\n\n"
      "// clang-format off\n";
  std::vector<bool> written(rows.size());
  for (std::size_t first = 0; first < rows.size(); ++first) {
    if (written[first]) continue;
    const measured_row& head = rows[first];
    text += "ARCHPOLICY_TUNING_V1(" + literal(head.name) + ", " + literal(head.card) + ", " + literal(head.driver) +
            ", " + literal(head.toolkit);
    for (std::size_t i = first; i < rows.size(); ++i) {
      const measured_row& row = rows[i];
      if (row.name != head.name || row.card != head.card || row.driver != head.driver || row.toolkit != head.toolkit)
        continue;
      written[i] = true;
      text += ",\n  {" + literal(row.target) + ", " + literal(row.type_class) + ", " + literal(row.size_class) + ", " +
              literal(row.policy) + ", " + two_decimals(row.gain) + "}";
    }
    text += ")\n";
  }
  return text + "// clang-format on\n";
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
