// The sorts of keys alone and with 32-bit values, and the sort of segments with such values.
#pragma once

#include "trials/trial.cuh"
#include "workloads/sort.cuh"

namespace tuning {
namespace {

template <>
struct tuning_of<algorithms::sort_entry> {
  static constexpr const char* group = "sort";
  using type = workloads<bench::sort_workload<item, detail::no_value>, bench::sort_workload<item, std::uint32_t>>;
};

template <>
struct tuning_of<algorithms::segment_sort_entry> {
  static constexpr const char* group = "sort";
  using type = workloads<bench::segment_sort_workload<item>>;
};

// Its kernel depends on the caller's comparator, so it has no rows.
template <>
struct tuning_of<algorithms::compared_sort_entry> {
  static constexpr const char* group = "sort";
  using type = workloads<>;
};
template <class Job>
struct trial<detail::sample_sort::path<Job>> {};

detail::sort::problem rows_to_sort(std::int64_t rows, std::int64_t length) {
  return {{rows, length}, sizeof(item), false, false};
}

// `longest` stays, since it decides which rows the path takes.
template <class Path>
struct lanes_trial : trial_of<Path> {
  static constexpr auto usual = trial_of<Path>::usual;
  static constexpr typename Path::policy space[] = {{256, 4, usual.longest, usual.dependent_launch}};
};

template <class... Types>
struct trial<detail::sort::sort_lanes<Types...>> : lanes_trial<detail::sort::sort_lanes<Types...>> {
  static auto problems() {
    return std::vector{rows_to_sort(3000, 20), rows_to_sort(1'000'000, 6), rows_to_sort(400'000, 30)};
  }
};

template <class... Types>
struct trial<detail::sort::sort_segments<Types...>> : lanes_trial<detail::sort::sort_segments<Types...>> {
  static std::vector<bench::sorted_segments> problems() {
    return {{{20'000, 14, false}}, {{900'000, 9, false}}, {{300'000, 20, true}}};
  }
};

// The block stays, for the same reason.
template <class... Types>
struct trial<detail::sort::sort_teams<Types...>> : trial_of<detail::sort::sort_teams<Types...>> {
  static constexpr auto usual = trial_of<detail::sort::sort_teams<Types...>>::usual;
  static constexpr typename trial::policy space[] = {{usual.threads, usual.items, 1, usual.dependent_launch}};
  static auto problems() {
    return std::vector{rows_to_sort(100, 1900), rows_to_sort(50'000, 200), rows_to_sort(6000, 1500)};
  }
};

template <class... Types>
struct trial<detail::sort::sort_ranks<Types...>> : trial_of<detail::sort::sort_ranks<Types...>> {
  static constexpr
      typename trial::policy space[] = {{256, 128, 4096, true}, {512, 64, 2048, true}, {512, 256, 8192, true}};
  static auto problems() { return std::vector{rows_to_sort(1, 700), rows_to_sort(1, 9000), rows_to_sort(3, 11'000)}; }
};

template <class... Types>
struct trial<detail::sort::sort_sample<Types...>> : trial_of<detail::sort::sort_sample<Types...>> {
  static constexpr auto usual = trial_of<detail::sort::sort_sample<Types...>>::usual;
  static constexpr typename trial::policy space[] = {{usual.items - 2, usual.min_blocks, usual.dependent_launch}};
  static auto problems() { return std::vector{rows_to_sort(1, 9'000'000), rows_to_sort(1, within(400'000'000))}; }
};

template <class... Types>
struct trial<detail::sort::sort_radix<Types...>> : trial_of<detail::sort::sort_radix<Types...>> {
  static constexpr auto usual = trial_of<detail::sort::sort_radix<Types...>>::usual;
  static constexpr typename trial::policy space[] = {
      {usual.threads, (usual.items * 3 / 5) | 1, usual.min_blocks + 1, usual.window, usual.dependent_launch}};
  static auto problems() {
    return std::vector{rows_to_sort(1, 300'000), rows_to_sort(1, 5'000'000), rows_to_sort(1, within(250'000'000))};
  }
};

}  // namespace
}  // namespace tuning
