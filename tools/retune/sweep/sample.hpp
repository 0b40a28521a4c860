// One case of the sweep, as it was timed.
#pragma once

#include <array>
#include <string>

namespace sweep {

inline constexpr std::array<const char*, 3> modes = {"cold", "loop", "graph"};
using times = std::array<double, modes.size()>;  // Microseconds for one call, in each mode.

struct sample {
  std::string call;  // These two name a line of the route table.
  std::string call_class;
  std::string variant;
  std::string input;
  long long count = 1;  // Of rows or segments.
  long long items = 0;
  bool took_ours = false;
  times ours{};
  times stock{};
  times floor{};

  // The length by which the route is chosen. Of a reduce or a scan of segments, the host sees only the count.
  [[nodiscard]] long long length() const {
    return call == "segment_reduce" || call == "segment_scan" ? count : call == "row_reduce" ? items / count : items;
  }

  // Whether in any mode we take over `factor` times stock's time and over `extra` microseconds more.
  [[nodiscard]] bool is_behind(double factor, double extra) const {
    for (std::size_t mode = 0; mode < modes.size(); ++mode) {
      if (ours[mode] > factor * stock[mode] && ours[mode] > stock[mode] + extra) return true;
    }
    return false;
  }
  [[nodiscard]] bool loses() const { return is_behind(1.1, 1.5); }
  [[nodiscard]] bool nearly_loses() const { return is_behind(1.05, 1); }

  // No case may take longer than this.
  [[nodiscard]] bool is_bad() const {
    for (std::size_t mode = 0; mode < modes.size(); ++mode) {
      if (ours[mode] > 1.3 * stock[mode] + 1.5) return true;
    }
    return false;
  }
};

}  // namespace sweep
