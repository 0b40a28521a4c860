// From the sweep's samples to lines of the route table.
#pragma once

#include <algorithm>
#include <archpolicy/routes/table.hpp>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "sample.hpp"

namespace sweep {

using archpolicy::cub_detail::cub_lengths;

// Stock's time over ours, in the geometric mean of the modes.
inline double gain_of(const sample& s) {
  double logs = 0;
  for (std::size_t mode = 0; mode < modes.size(); ++mode) logs += std::log(s.stock[mode] / s.ours[mode]);
  return std::exp(logs / modes.size());
}

// With a threshold, the rounding of a segment's sum would depend on the count of segments.
inline bool has_one_route(const sample& s) { return s.call_class.rfind("float", 0) == 0; }

// What it is worth to give this case to our kernel. A tie is CUB's. One loss outweighs some 40 gains of a fifth, and a
// bad one some 160. A near loss counts too, since cases like it lose under another seed. Where a threshold can avoid
// the losses, a gain counts only up to a half, or one batch of uneven segments would excuse many.
inline double worth_of(const sample& s) {
  const double penalty = s.is_bad() ? 30 : s.loses() ? 8 : s.nearly_loses() ? 2 : 0;
  return std::log(has_one_route(s) ? gain_of(s) : std::min(gain_of(s), 1.5)) - 0.02 - penalty;
}

struct fitted_line {
  cub_lengths cub = archpolicy::cub_detail::always_cub;
  double gain = 1;  // Over all the line's cases, of which CUB's count as 1.
};

// The ends are powers of two, since finer ones would follow the noise. Past the longest case, the last route goes on.
inline fitted_line fit(const std::vector<sample>& samples) {
  using archpolicy::cub_detail::no_end;
  long long longest = 0;
  for (const sample& s : samples) longest = std::max(longest, s.length());
  std::vector<long long> ends{0};
  for (long long end = 2; end < longest && !has_one_route(samples.front()); end *= 2) ends.push_back(end);
  ends.push_back(no_end);
  std::vector<double> worth_below;
  for (const long long end : ends) {
    double& worth = worth_below.emplace_back(0);
    for (const sample& s : samples) worth += s.length() < end ? worth_of(s) : 0;
  }

  // Ours has [below, from) and [to, no_end). So that neither is noise, the first spans a factor of 8 or more, and the
  // second must be worth more than a few gains. An earlier end wins a tie.
  fitted_line best;
  double best_worth = 0;
  const std::size_t last = ends.size() - 1;
  for (std::size_t below = 0; below < last; ++below) {
    for (std::size_t from = below + 1; from <= last; ++from) {
      if (from < last && from - below < 3) continue;
      for (std::size_t to = std::min(from + 1, last); to <= last; ++to) {
        const double worth =
            worth_below[from] - worth_below[below] + (to < last ? worth_below[last] - worth_below[to] - 0.5 : 0);
        if (worth <= best_worth + 1e-9) continue;
        best_worth = worth;
        best.cub = {ends[from], ends[to], ends[below]};
      }
    }
  }
  double logs = 0;
  for (const sample& s : samples) logs += best.cub.has(s.length()) ? 0 : std::log(gain_of(s));
  best.gain = std::exp(logs / static_cast<double>(samples.size()));
  return best;
}

using line_name = std::pair<std::string, std::string>;  // A call and its class.

inline std::map<line_name, std::vector<sample>> by_line(const std::vector<sample>& samples) {
  std::map<line_name, std::vector<sample>> lines;
  for (const sample& s : samples) lines[{s.call, s.call_class}].push_back(s);
  return lines;
}

}  // namespace sweep
