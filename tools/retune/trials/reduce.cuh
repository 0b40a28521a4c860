// The sum, the reproducible sum and argmax.
#pragma once

#include "trials/trial.cuh"
#include "workloads/reduce.cuh"

namespace tuning {
namespace {

template <>
struct tuning_of<algorithms::reduce_entry> {
  static constexpr const char* group = "reduce";
  using sum = bench::reduce_workload<item>;
  // A sum of integers is reproducible as it is.
  using type = std::conditional_t<std::is_integral_v<item>, workloads<sum>,
                                  workloads<sum, bench::reduce_workload<item, detail::reduce::reproducible>>>;
};

template <>
struct tuning_of<algorithms::argmax_entry> {
  static constexpr const char* group = "reduce";
  using type = workloads<bench::reduce_workload<item, detail::reduce::largest<>>>;
};

template <class... Types>
struct trial<detail::reduce::reduce_rows<Types...>> : trial_of<detail::reduce::reduce_rows<Types...>> {
  // `max_steps` moves with the tile, so that the path takes the same rows.
  static constexpr typename trial::policy space[] = {{256, 4, 4}, {128, 2, 8}};
  static std::vector<batch> problems() { return {{500, within(800)}, {20'000, within(6000)}, {320'000, within(400)}}; }
};

template <class... Types>
struct trial<detail::reduce::reduce_grid<Types...>> : trial_of<detail::reduce::reduce_grid<Types...>> {
  static constexpr
      typename trial::policy space[] = {{256, 4, 4, 4, 4, true}, {512, 4, 2, 4, 2, true}, {512, 4, 2, 1, 2, false}};
  static std::vector<batch> problems() {
    return {within(1'500'000), within(12'000'000), within(80'000'000), {300, within(400'008)}, within(600'000'000)};
  }
};

}  // namespace
}  // namespace tuning
