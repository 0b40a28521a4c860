// The search for thresholds, on times that are made up.
#include <doctest/doctest.h>

#include <archpolicy/tune/threshold_search.hpp>

namespace {

using namespace archpolicy::detail;

TEST_CASE("a path that declines passes a problem on, and one that fails is very slow") {
  const regret_table table({{path_declined, 2, 1}, {path_failed, 1, 4}});
  CHECK(table.under([](std::size_t problem) { return problem == 0 ? 3U : 2U; }).worst == doctest::Approx(2));
  CHECK(table.under([](std::size_t) { return 0U; }).mean == doctest::Approx(2));
  CHECK(table.under([](std::size_t) { return 1U; }).worst == doctest::Approx(1000));
}

TEST_CASE("the costs along a threshold are those of each value by itself") {
  std::mt19937 random(1);
  std::vector<path_times> times(200);
  const auto time = [&random] { return static_cast<double>(1 + random() % 9); };
  for (path_times& each : times) each = {time(), time(), time()};
  const regret_table table(times);
  const auto suiting = [](std::size_t problem, std::size_t value) {
    return (problem < value ? 1U : 0U) | (problem > 3 * value ? 2U : 0U);
  };
  const std::vector<double> costs = table.costs_along(250, suiting);
  for (std::size_t value = 0; value < costs.size(); ++value) {
    CHECK(costs[value] ==
          doctest::Approx(table.under([&](std::size_t problem) { return suiting(problem, value); }).cost));
  }
}

}  // namespace
