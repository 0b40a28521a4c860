// Top-k.
#pragma once

#include "trials/trial.cuh"
#include "workloads/topk.cuh"

namespace tuning {
namespace {

template <>
struct tuning_of<algorithms::topk_entry> {
  static constexpr const char* group = "topk";
  using type = workloads<bench::ragged_topk_workload<item>>;
};

using topk_problems = std::vector<detail::topk::problem>;

constexpr int wide = sizeof(item) == 1 || sizeof(item) == 8 ? 2 : 4;
constexpr int other = sizeof(item) == 8 ? 4 : wide / 2;
constexpr int buffer = detail::topk::default_buffer_bytes;

template <class Source>
struct trial<detail::topk::topk_copy<Source>> : trial_of<detail::topk::topk_copy<Source>> {
  static constexpr typename trial::policy space[] = {{256}, {512}};
  static topk_problems problems() { return {{{40, 900}, 900}, {{2500, 1500}, 1500}}; }
};

template <class... Types>
struct trial<detail::topk::topk_ragged<Types...>> : trial_of<detail::topk::topk_ragged<Types...>> {
  static constexpr typename trial::policy space[] = {{trial::usual.threads, 1}};
  static topk_problems problems() { return {{{60, 400'000}, 40, false, 4, true}, {{9000, 3000}, 20, false, 4, true}}; }
};

template <class Source>
struct trial<detail::topk::topk_warp<Source>> : trial_of<detail::topk::topk_warp<Source>> {
  static constexpr typename trial::policy space[] = {{256, 8}, {128, 4}};
  static topk_problems problems() { return {{{300, 384}, 4}, {{12'000, 160}, 6}, {{2000, 250}, 20}}; }
};

template <class Source>
struct trial<detail::topk::topk_lanes<Source>> : trial_of<detail::topk::topk_lanes<Source>> {
  static constexpr
      typename trial::policy space[] = {{64, 2 * trial::usual.min_blocks}, {256, trial::usual.min_blocks / 2}};
  static topk_problems problems() { return {{{900, 100}, 30}, {{150'000, 60}, 6}, {{40'000, 450}, 70}}; }
};

// The block stays, since it decides which rows the path takes.
template <class Source>
struct trial<detail::topk::topk_held<Source>> : trial_of<detail::topk::topk_held<Source>> {
  static constexpr typename trial::policy space[] = {{trial::usual.threads, 1}};
  static topk_problems problems() { return {{{50, 7000}, 100}, {{9000, 1500}, 30}, {{3000, 5000}, 900}}; }
};

template <class Source>
struct trial<detail::topk::topk_block<Source, false>> : trial_of<detail::topk::topk_block<Source, false>> {
  static constexpr typename trial::policy space[] = {{256, wide, 16, 4, buffer}, {256, other, 8, 4, buffer}};
  static topk_problems problems() { return {{{3000, 13'000}, 64}, {{700, 150'000}, 40}, {{3500, 20'000}, 200}}; }
};

template <class Source>
struct trial<detail::topk::topk_block<Source, true>> : trial_of<detail::topk::topk_block<Source, true>> {
  static constexpr typename trial::policy space[] = {{512, wide, 12, 2, buffer}, {512, other, 8, 2, buffer}};
  static topk_problems problems() { return {{{40, 15'000}, 10}, {{200, 100'000}, 40}, {{900, 50'000}, 1500}}; }
};

// No block takes more than half of an SM. Each size class has several shapes, so that no row rests on one.
template <class Source>
struct trial<detail::topk::topk_cluster<Source>> : trial_of<detail::topk::topk_cluster<Source>> {
  static constexpr typename trial::policy space[] = {
      {512, wide, 4, 2, buffer}, {512, wide, 8, 2, buffer}, {512, other, 4, 2, buffer}};
  static topk_problems problems() {
    return {{{1, 150'000}, 40},   {{2, 50'000}, 1500},    {{48, 100'000}, 64},   {{50, 80'000}, 1000},
            {{90, 700'000}, 200}, {{120, 300'000}, 1500}, {{25, 1'500'000}, 30}, {{55, 900'000}, 100}};
  }
};

template <class... Types>
struct trial<detail::topk::topk_grid<Types...>> : trial_of<detail::topk::topk_grid<Types...>> {
  static constexpr typename trial::policy space[] = {{512, other, 8, 2, 0}, {512, wide, 4, 2, 0}};
  static topk_problems problems() {
    return {{{1, 3'000'000}, 100}, {{1, 20'000'000}, 1500}, {{2, 70'000'000}, 10}, {{20, 2'000'000}, 300}};
  }
};

// The sampler picks its block at the launch, which leaves nothing to tune.
template <>
struct tuning_of<algorithms::sample_entry> {
  static constexpr const char* group = "topk";
  using type = workloads<>;
};
template <class T>
struct trial<detail::sample::sample_rows<T>> {};

}  // namespace
}  // namespace tuning
