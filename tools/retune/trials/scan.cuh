// The prefix sum.
#pragma once

#include "trials/trial.cuh"
#include "workloads/scan.cuh"

namespace tuning {
namespace {

template <>
struct tuning_of<algorithms::scan_entry> {
  static constexpr const char* group = "scan";
  using type = workloads<bench::scan_workload<item>>;
};

template <class... Types>
struct trial<detail::scan::scan_lanes<Types...>> : trial_of<detail::scan::scan_lanes<Types...>> {
  static constexpr typename trial::policy space[] = {{128, 8}, {256, 2}, {256, 4}};
  static std::vector<batch> problems() { return {{200'000, 3}, {3'000'000, 5}, {20'000'000, 3}}; }
};

template <class... Types>
struct trial<detail::scan::scan_rows<Types...>> : trial_of<detail::scan::scan_rows<Types...>> {
  static constexpr typename trial::policy space[] = {{64}, {256}};
  static std::vector<batch> problems() { return {{500, within(400)}, {20'000, within(4000)}, {300'000, within(400)}}; }
};

template <class... Types>
struct trial<detail::scan::scan_tiles<Types...>> : trial_of<detail::scan::scan_tiles<Types...>> {
  static constexpr typename trial::policy space[] = {{512, 3, 2, true}, {256, 4, 5, true}, {256, 8, 2, true}};
  static std::vector<batch> problems() { return {within(700'000), within(3'000'000), {3000, within(12'000)}}; }
};

template <class... Types>
struct trial<detail::scan::scan_grid<Types...>> : trial_of<detail::scan::scan_grid<Types...>> {
  static constexpr int best = trial::usual.load;
  static constexpr int async = std::min(best, static_cast<int>(archpolicy::copy_method::async));
  static constexpr typename trial::policy space[] = {{256, 7, 3, best, best, true},
                                                     {256, 3, 5, best, best, true},
                                                     {256, 5, 4, async, async, true},
                                                     {128, 5, 4, async, async, true}};
  static std::vector<batch> problems() {
    return {within(12'000'000), within(80'000'000), {100, within(1'200'008)}, within(600'000'000)};
  }
};

}  // namespace
}  // namespace tuning
