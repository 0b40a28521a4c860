// The exact distribution of a row under its filters, and how well some draws fit it.
#pragma once

#include <cmath>
#include <numeric>

#include "support/rows.cuh"

namespace test {

struct filters {
  float temperature = 1;
  int top_k = 0;
  float top_p = 1;
  float min_p = 0;
};

// Each token's probability, and whether it is in the support.
struct distribution {
  std::vector<double> probabilities;
  std::vector<bool> is_kept;
  std::vector<int> by_rank;

  distribution(const std::vector<float>& logits, const filters& by)
      : probabilities(logits.size()), is_kept(logits.size()), by_rank(logits.size()) {
    std::iota(by_rank.begin(), by_rank.end(), 0);
    std::stable_sort(by_rank.begin(), by_rank.end(), [&](int a, int b) { return logits[a] > logits[b]; });
    const auto logit = [&](std::size_t rank) -> double { return logits[by_rank[rank]]; };
    const auto weight = [&](std::size_t rank) { return std::exp((logit(rank) - logit(0)) / by.temperature); };
    const auto ties = [&](std::size_t rank) { return rank > 0 && logit(rank) == logit(rank - 1); };
    const std::size_t k = by.top_k > 0 ? by.top_k : logits.size();
    std::size_t likeliest = 0;
    double total = 0;
    while (likeliest < logits.size() && logit(likeliest) > -INFINITY && (likeliest < k || ties(likeliest)))
      total += weight(likeliest++);
    std::size_t kept = 0;
    double mass = 0;
    while (kept < likeliest && (by.top_p == 1 || mass < by.top_p * total || ties(kept)) && weight(kept) >= by.min_p)
      mass += weight(kept++);
    for (std::size_t rank = 0; rank < kept; ++rank) {
      probabilities[by_rank[rank]] = weight(rank) / mass;
      is_kept[by_rank[rank]] = true;
    }
  }

  bool has(int token) const { return token >= 0 && token < static_cast<int>(is_kept.size()) && is_kept[token]; }

  int count_outside(const std::vector<int>& draws) const {
    return static_cast<int>(std::count_if(draws.begin(), draws.end(), [&](int token) { return !has(token); }));
  }

  // The chi-square statistic in standard deviations above its mean. Tokens are pooled in their `order`, into cells that
  // expect 200 draws or more.
  double misfit(const std::vector<int>& draws, const std::vector<int>& order) const {
    std::vector<int> seen(is_kept.size());
    for (const int token : draws) seen[has(token) ? token : 0] += has(token);
    std::vector<std::pair<double, double>> cells(1);
    for (const int token : order) {
      if (cells.back().first >= 200) cells.emplace_back();
      cells.back().first += probabilities[token] * draws.size();
      cells.back().second += seen[token];
    }
    if (cells.size() > 1 && cells.back().first < 20) cells.pop_back();
    double sum = 0;
    for (const auto& [expected, found] : cells) sum += (found - expected) * (found - expected) / expected;
    const double degrees = std::max<double>(cells.size() - 1, 1);
    // Wilson and Hilferty's cube root is nearly normal.
    return (std::cbrt(sum / degrees) - 1 + 2 / (9 * degrees)) / std::sqrt(2 / (9 * degrees));
  }

  // Pooling by rank shows a wrong weight, and pooling by column a bias for some places.
  bool fits(const std::vector<int>& draws) const {
    const auto by_column = generate<int>(is_kept.size(), [](std::size_t i) { return static_cast<int>(i); });
    return count_outside(draws) == 0 && misfit(draws, by_rank) < 5 && misfit(draws, by_column) < 5;
  }
};

enum class shape_of_row { flat, peaked, far_below_zero, few_values, masked, ascending, at_regular_steps };
inline constexpr int row_shapes = 7;

inline std::vector<float> make_logits(int length, shape_of_row kind, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal;
  return generate<float>(length, [&](std::size_t i) {
    const float any = normal(random);
    switch (kind) {
      case shape_of_row::flat:
        return 2 * any;
      case shape_of_row::peaked:
        return random() % 1500 == 0 ? 13 + 2 * any : 2 * any;
      case shape_of_row::far_below_zero:  // As GPT-2's are, and likelier at the start.
        return -100 + any - 1.5f * std::log(i + 10.0f);
      case shape_of_row::few_values:
        return std::round(any / 2);
      case shape_of_row::masked:
        return random() % 100 == 0 || i == 0 ? any : -INFINITY;
      case shape_of_row::ascending:
        return 1e-3f * i;
      default:  // The sample for a large k sees only these.
        return i % std::max(length / 512, 1) < 8 ? 5 + any : any;
    }
  });
}

}  // namespace test
