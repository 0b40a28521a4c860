// The report of a sweep of our kernels: one page, with a table and a plot for each line of the route table.
#pragma once

#include <algorithm>
#include <archpolicy/tune/header.hpp>
#include <string>

#include "fit.hpp"

namespace sweep {

inline std::string as_html(const std::string& text) {
  std::string html;
  for (const char c : text) html += c == '<' ? "&lt;" : c == '&' ? "&amp;" : std::string(1, c);
  return html;
}

// Gain against length, both in powers of two. A grey case is CUB's under the fitted line.
inline std::string plot_of(const std::string& title, const std::vector<sample>& cases, const cub_lengths& cub) {
  const auto x = [](double length) { return std::to_string(std::lround(34 + 9.5 * std::log2(length))); };
  const auto y = [](double gain) {
    return std::to_string(std::lround(110 - 30 * std::clamp(std::log2(gain), -2.0, 3.0)));
  };
  std::string svg = "<svg width='300' height='195' font-size='11'><text x='34' y='12'>" + as_html(title) + "</text>";
  for (const double gain : {0.25, 0.5, 1.0, 2.0, 4.0, 8.0}) {
    svg += "<path d='M34 " + y(gain) + "h256' stroke='" + (gain == 1 ? "black" : "#ddd") + "'/><text y='" + y(gain) +
           "' dy='4'>" + archpolicy::detail::two_decimals(gain) + "</text>";
  }
  for (const auto& [length, label] : {std::pair{1 << 10, "1 Ki"}, {1 << 20, "1 Mi"}, {1 << 26, "64 Mi"}}) {
    svg += "<text x='" + x(length) + "' y='187' text-anchor='middle'>" + label + "</text>";
  }
  for (const sample& s : cases) {
    svg += "<circle r='2' cx='" + x(static_cast<double>(s.length())) + "' cy='" + y(gain_of(s)) + "' fill='" +
           (cub.has(s.length()) ? "#aaa" : "#06c") + "'/>";
  }
  return svg + "</svg>\n";
}

inline std::string report_html(const std::string& setting, const std::vector<sample>& samples) {
  using archpolicy::detail::two_decimals;
  std::string rows;
  std::string plots;
  for (const auto& [name, cases] : by_line(samples)) {
    const fitted_line line = fit(cases);
    const std::string title = name.first + " (" + name.second + ")";
    std::vector<double> gains;
    int ours = 0;
    int losses = 0;
    for (const sample& s : cases) {
      const bool is_ours = !line.cub.has(s.length());
      gains.push_back(is_ours ? gain_of(s) : 1);
      ours += is_ours ? 1 : 0;
      losses += is_ours && s.loses() ? 1 : 0;
    }
    const auto [worst, best] = std::minmax_element(gains.begin(), gains.end());
    rows += "<tr><th>" + as_html(title);
    for (const std::string& cell : {std::to_string(cases.size()), std::to_string(ours), std::to_string(losses),
                                    two_decimals(line.gain), two_decimals(*best), two_decimals(*worst)}) {
      rows += "<td>" + cell;
    }
    rows += "\n";
    plots += plot_of(title, cases, line.cub);
  }
  return "<!DOCTYPE html>\n<meta charset='utf-8'><title>archpolicy: routes</title>\n"
         "<style>body{font-family:sans-serif} td{text-align:right} "
         "th{text-align:left;padding-right:1em}</style>\n<h1>Routes</h1>\n<p>" +
         as_html(setting) +
         "\n<p>Every result was equal to stock CUB's. A gain is stock's time over ours, in the geometric mean of a "
         "cold L2, a loop and a graph. "
         "A case loses if in any of those it is both 10% and 1.5 us slower. The table is under the fitted routes, on "
         "the cases that they were fitted to.\n"
         "<table><tr><th>Line<th>Cases<th>On our kernel<th>Losses<th>Mean gain<th>Best<th>Worst\n" +
         rows +
         "</table>\n<p>The gain of our kernel, by the length that its line counts. The grey cases go to CUB.<p>\n" +
         plots;
}

}  // namespace sweep
