// The threshold search, for a family whose policy holds the thresholds.
#pragma once

#include <limits>

#include <archpolicy/policy/contract.cuh>
#include <archpolicy/tune/threshold_search.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// Returns the thresholds that choose best, or `start` unless they beat it clearly. `suits(policy, problem)` takes
// the problem's number.
template <class Family, class Suits>
typename Family::policy best_thresholds(const typename Family::policy& start, target code, const regret_table& table,
                                        const Suits& suits) {
  using policy = typename Family::policy;
  constexpr double infinite = std::numeric_limits<double>::infinity();
  const auto make = [&](const threshold_values& values, policy& made) {
    bool fits = true;
    for (std::size_t i = 0; i < values.size(); ++i)
      fits &= detail::with_members(made, field_setter{static_cast<int>(i), values[i]});
    return fits && detail::accepts<Family>(made, code);
  };
  const auto cost_of = [&](const policy& p) {
    return table.under([&](std::size_t problem) { return suits(p, problem); }).cost;
  };

  threshold_search search;
  search.cost = [&](const threshold_values& values) {
    policy tried = start;
    return make(values, tried) ? cost_of(tried) : infinite;
  };
  search.costs_along_scale = [&](threshold_values values, std::size_t field) {
    std::vector<policy> allowed;
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < search.scale.size(); ++place) {
      values[field] = search.scale[place];
      if (policy tried = start; make(values, tried)) {
        allowed.push_back(tried);
        places.push_back(place);
      }
    }
    std::vector<double> costs(search.scale.size(), infinite);
    if (allowed.empty()) return costs;
    const auto found = table.costs_along(
        allowed.size(), [&](std::size_t problem, std::size_t i) { return suits(allowed[i], problem); });
    for (std::size_t i = 0; i < found.size(); ++i) costs[places[i]] = found[i];
    return costs;
  };

  const field_values first = detail::values_of(start);
  policy best = start;
  make(search.from({first.values, first.values + first.count}), best);
  // Thresholds that are fitted to the noise of a few hundred problems gain less than this.
  constexpr double clear_gain = 0.01;
  return cost_of(best) < cost_of(start) - clear_gain ? best : start;
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
