// From timings to winners. The default keeps its place unless the evidence is clear.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <archpolicy/core/compiler.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

struct timing {
  double median = 0;
  double error = 0;  // The standard error of the median, as a fraction of it.
};

inline timing summarise(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  const std::size_t count = samples.size();
  const double median = samples[count / 2];
  const double spread = samples[count * 3 / 4] - samples[count / 4];
  // For normal samples the error is 1.25 sigma / sqrt(count), and the interquartile range 1.35 sigma.
  return {median, 0.93 * spread / std::sqrt(static_cast<double>(count)) / median};
}

// Two copies of one short kernel can differ by 1 us in every sample, which no spread shows. The median is in ms.
inline timing with_drift(timing measured) {
  return {measured.median, std::hypot(measured.error, 0.0003 / measured.median)};
}

// One policy's timing at each size.
using timings = std::vector<timing>;

struct comparison {
  double gain = 1;   // The geometric mean over the sizes.
  double worst = 1;  // The least gain at any one size, if that is a loss.
  double noise = 0;

  // Below 3%, a gain on one card is too often a loss on the next of its kind. 1% is below what a rerun changes.
  [[nodiscard]] bool wins() const { return gain > 1 + (std::max)(0.03, noise) && never_loses(); }
  [[nodiscard]] bool never_loses() const { return worst >= 0.99; }
};

// `sizes` holds indices into both.
inline comparison compare(const timings& challenger, const timings& holder, const std::vector<std::size_t>& sizes) {
  comparison result;
  const auto count = static_cast<double>(sizes.size());
  for (const std::size_t size : sizes) {
    const double gain = holder[size].median / challenger[size].median;
    result.gain *= std::pow(gain, 1 / count);
    result.worst = (std::min)(result.worst, gain);
    result.noise += 3 * std::hypot(holder[size].error, challenger[size].error) / count;
  }
  return result;
}

// The fastest policy that wins against `holder`, or else `holder`. Policy 0 is the default, and no winner loses to it.
inline std::size_t winner(const std::vector<timings>& policies, std::size_t holder,
                          const std::vector<std::size_t>& sizes) {
  std::size_t best = holder;
  double best_gain = 1;
  for (std::size_t i = 0; i < policies.size(); ++i) {
    const comparison result = compare(policies[i], policies[holder], sizes);
    if (result.wins() && result.gain > best_gain && compare(policies[i], policies[0], sizes).never_loses()) {
      best = i;
      best_gain = result.gain;
    }
  }
  return best;
}

// A size class must gain this, since its row puts one more kernel into every image of every program that includes it.
inline constexpr double worth_a_kernel = 1.08;

struct verdict {
  std::size_t size_class;
  std::size_t policy;
  double gain;  // Over the default.
};

// `classes[0]` holds every size, and each later entry those of one size class, if any. The first verdict is for every
// size. A class gets one of its own only if that wins, and gains `least_gain`.
inline std::vector<verdict> decide(const std::vector<timings>& policies,
                                   const std::vector<std::vector<std::size_t>>& classes, double least_gain) {
  const auto rule = [&](std::size_t size_class, std::size_t policy) {
    return verdict{size_class, policy, compare(policies[policy], policies[0], classes[size_class]).gain};
  };
  const std::size_t overall = winner(policies, 0, classes[0]);
  std::vector<verdict> verdicts{rule(0, overall)};
  std::size_t larger = overall;
  for (std::size_t size_class = classes.size() - 1; size_class > 0; --size_class) {
    const std::vector<std::size_t>& sizes = classes[size_class];
    if (sizes.empty()) continue;
    const std::size_t best = winner(policies, overall, sizes);
    if (best == overall || compare(policies[best], policies[overall], sizes).gain < least_gain) continue;
    // The next larger class has its kernel already, so its policy is the one to beat if it would do here.
    const bool will_do = compare(policies[larger], policies[overall], sizes).wins() &&
                         compare(policies[larger], policies[0], sizes).never_loses();
    larger = winner(policies, will_do ? larger : overall, sizes);
    verdicts.insert(verdicts.begin() + 1, rule(size_class, larger));
  }
  return verdicts;
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
