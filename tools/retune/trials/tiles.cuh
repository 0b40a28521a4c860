// Select and the calls by key, which have the same two paths.
#pragma once

#include "trials/trial.cuh"
#include "workloads/by_key.cuh"
#include "workloads/select.cuh"

namespace tuning {
namespace {

template <>
struct tuning_of<algorithms::select_entry> {
  static constexpr const char* group = "select";
  using type = workloads<bench::select_workload<item>>;
};

template <>
struct tuning_of<algorithms::reduce_by_key_entry> {
  static constexpr const char* group = "by_key";
  using type = workloads<bench::by_key_workload<item, false>>;
};

template <>
struct tuning_of<algorithms::scan_by_key_entry> {
  static constexpr const char* group = "by_key";
  using type = workloads<bench::by_key_workload<item, true>>;
};

// The last problem fills the usual block, which drops a policy that holds less.
template <class Path>
struct block_trial : trial_of<Path> {
  static constexpr auto usual = trial_of<Path>::usual;
  static constexpr
      typename Path::policy space[] = {{usual.threads / 2, Path::items_in(48 << 10, usual.threads / 2, 1)},
                                       {usual.threads * 2, Path::items_in(60 << 10, usual.threads * 2, 1)}};
  static std::vector<batch> problems() { return {100, 1500, usual.threads * usual.items}; }
};

template <class Path>
struct ring_trial : trial_of<Path> {
  static constexpr auto usual = trial_of<Path>::usual;
  static constexpr int room = detail::ring_room(built_target);

  static constexpr typename Path::policy ring(int threads, int stages, int blocks) {
    return {threads, Path::items_in(2 * room / blocks, threads, stages), stages, usual.dependent_launch, blocks};
  }
  static constexpr
      typename Path::policy space[] = {ring(usual.threads, 3, 2), ring(128, 3, 2), ring(128, 3, 3), ring(384, 4, 2)};
  static std::vector<batch> problems() { return {300'000, 3'000'000, within(80'000'000), within(250'000'000)}; }
};

template <class Job>
struct trial<detail::select::select_block<Job>> : block_trial<detail::select::select_block<Job>> {};
template <class Job>
struct trial<detail::select::select_grid<Job>> : ring_trial<detail::select::select_grid<Job>> {};
template <class Job>
struct trial<detail::by_key::by_key_block<Job>> : block_trial<detail::by_key::by_key_block<Job>> {};
template <class Job>
struct trial<detail::by_key::by_key_grid<Job>> : ring_trial<detail::by_key::by_key_grid<Job>> {};

}  // namespace
}  // namespace tuning
