// From each path's time on each problem to the thresholds that choose best among them. It needs no GPU.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

#include <archpolicy/core/compiler.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// Each path's time on one problem, or one of the two values below. A path that declines passes the problem on.
using path_times = std::vector<double>;
inline constexpr double path_declined = -1;
inline constexpr double path_failed = 1e30;

using threshold_values = std::vector<long long>;

// How much slower the chosen paths are than the best ones.
struct regret {
  double mean = 1;  // It is the geometric mean.
  double worst = 1;
  double cost = 0;  // The search minimises this.
};

class regret_table {
 public:
  explicit regret_table(const std::vector<path_times>& times) : times_(times) {
    // A failure counts as this many times slower than the best path, so that it outweighs any gain elsewhere.
    constexpr double of_a_failure = 1000;
    for (const path_times& problem : times) {
      double best = path_failed;
      for (const double time : problem) best = time > 0 ? (std::min)(best, time) : best;
      losses_.emplace_back();
      for (const double time : problem)
        losses_.back().push_back(std::log(time > 0 ? (std::min)(time / best, of_a_failure) : of_a_failure));
    }
  }

  // `path_mask(problem)` is the chooser under some thresholds. Bit i of its result says that path i suits the problem.
  template <class Suiting>
  regret under(const Suiting& path_mask) const {
    double sum = 0;
    double worst = 0;
    double cost = 0;
    for (std::size_t problem = 0; problem < times_.size(); ++problem) {
      const double loss = loss_of(problem, path_mask(problem));
      sum += loss;
      worst = (std::max)(worst, loss);
      cost += cost_of(loss);
    }
    return {std::exp(sum / size()), std::exp(worst), cost / size()};
  }

  // The cost under each of `count` ascending values of one threshold, where `path_mask(problem, value's index)` is the
  // chooser. A threshold moves each path's answer one way only, so bisection finds the few values at which a problem's
  // answer changes.
  template <class Suiting>
  std::vector<double> costs_along(std::size_t count, const Suiting& path_mask) const {
    std::vector<double> steps(count);
    for (std::size_t problem = 0; problem < times_.size(); ++problem) {
      const unsigned at_end = path_mask(problem, count - 1);
      unsigned paths = path_mask(problem, 0);
      steps[0] += cost_of(loss_of(problem, paths)) / size();
      for (std::size_t low = 0; paths != at_end;) {
        std::size_t high = count - 1;
        while (high - low > 1) {
          const std::size_t middle = (low + high) / 2;
          (path_mask(problem, middle) == paths ? low : high) = middle;
        }
        const unsigned before = std::exchange(paths, path_mask(problem, low = high));
        steps[high] += (cost_of(loss_of(problem, paths)) - cost_of(loss_of(problem, before))) / size();
      }
    }
    std::partial_sum(steps.begin(), steps.end(), steps.begin());
    return steps;
  }

 private:
  double size() const { return static_cast<double>(times_.size()); }

  // The square makes one large loss cost more than many small ones of the same product.
  static double cost_of(double loss) { return loss + 8 * loss * loss; }

  // The first path that suits the problem and does not decline it is chosen, or else the last.
  double loss_of(std::size_t problem, unsigned path_mask) const {
    const path_times& times = times_[problem];
    std::size_t path = 0;
    while (path + 1 < times.size() && ((path_mask >> path & 1) == 0 || times[path] == path_declined)) ++path;
    return losses_[problem][path];
  }

  std::vector<path_times> times_;
  std::vector<std::vector<double>> losses_;  // The logarithm of each time over its problem's best.
};

// The values that the search tries: 0, the powers of two up to 2^30, and 1.25 and 1.5 times each.
inline threshold_values threshold_scale() {
  threshold_values values = {0, 1, 2, 3};
  for (long long power = 4; power <= 1 << 30; power *= 2)
    values.insert(values.end(), {power, power + power / 4, power + power / 2});
  return values;
}

struct threshold_search {
  // A cost is infinite if the policy cannot hold the values.
  std::function<double(const threshold_values&)> cost;
  std::function<std::vector<double>(const threshold_values&, std::size_t field)> costs_along_scale;

  // One threshold often matters only while another is near its own best value, and then moving one at a time gets
  // stuck. So the search also jumps: it moves a few thresholds at random, descends from there, and keeps the better
  // result.
  threshold_values from(const threshold_values& start) const {
    std::mt19937 random(1);
    threshold_values best = start;
    double least = descend(best);
    for (std::size_t jump = 0; jump < 20 * start.size(); ++jump) {
      threshold_values tried = best;
      for (std::size_t moved = 0; moved < 2 + jump % 3; ++moved) {
        long long& field = tried[random() % tried.size()];
        const std::size_t nearby = std::lower_bound(scale.begin(), scale.end(), field) - scale.begin() + random() % 13;
        field =
            scale[jump % 2 == 0 ? random() % scale.size() : std::clamp<std::size_t>(nearby, 6, scale.size() + 5) - 6];
      }
      if (const double found = descend(tried); found < least - negligible) {
        least = found;
        best = tried;
      }
    }
    // Another problem is least likely to fall on the wrong side of a threshold that lies amid the values that do as
    // well. Where the start is one of those it stays, since a rule knows more than noise does.
    for (std::size_t field = 0; field < best.size(); ++field) {
      threshold_values tried = best;
      tried[field] = start[field];
      if (cost(tried) > least + negligible) tried[field] = middle_of_best(costs_along_scale(best, field));
      if (cost(tried) <= least + negligible) best = tried;
    }
    return best;
  }

  static constexpr double negligible = 1e-4;
  threshold_values scale = threshold_scale();

  // A run of best values that reaches an end of the scale says only that the threshold lies beyond the problems. Then
  // the value at its other end is the one that the problems support.
  long long middle_of_best(const std::vector<double>& costs) const {
    const auto least = std::min_element(costs.begin(), costs.end());
    std::size_t first = least - costs.begin();
    std::size_t last = first;
    while (first > 0 && costs[first - 1] <= *least + negligible / 2) --first;
    while (last + 1 < costs.size() && costs[last + 1] <= *least + negligible / 2) ++last;
    return scale[last + 1 == costs.size() ? first : first == 0 ? last : (first + last) / 2];
  }

  // Moves one threshold at a time until that gains nothing. Returns the cost.
  double descend(threshold_values& at) const {
    double least = cost(at);
    for (std::size_t field = 0, unmoved = 0; unmoved < at.size(); field = (field + 1) % at.size(), ++unmoved) {
      const std::vector<double> costs = costs_along_scale(at, field);
      if (!(*std::min_element(costs.begin(), costs.end()) < least - negligible)) continue;
      threshold_values tried = at;
      tried[field] = middle_of_best(costs);
      if (const double found = cost(tried); found < least) {
        at = tried;
        least = found;
        unmoved = 0;
      }
    }
    return least;
  }
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
