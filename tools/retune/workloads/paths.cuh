// What the workloads have in common. Each has:
//
//   route, problem                The algorithm's chooser, or its only path.
//   reset(problem), check(problem)
//   run<Route>(problem)           Runs a path, or the chooser.
//
// One with a chooser also has:
//
//   draw(seed, count)             Seeded problems, of which the tuner takes `tuning_problems`.
//   is_hopeless(path, problem)    Whether a path is so plainly slow there that timing it would take most of the run.
#pragma once

#include <archpolicy/common/host/chooser.cuh>

#include "memory.cuh"
#include "shapes.cuh"

namespace bench {

// One warp takes over a millisecond for a row this long, and any other path a few microseconds.
inline constexpr std::int64_t hopeless_warp_bytes = 1 << 20;

// The problems on which `retune` moves the thresholds.
inline constexpr std::uint64_t tuning_seed = 1;
inline constexpr int tuning_problems = 3000;

template <class Workload, class... Paths>
static archpolicy::status run_nth(archpolicy::detail::path_list<Paths...>, Workload& work, int path,
                                  const typename Workload::problem& problem) {
  archpolicy::status outcome;
  int index = 0;
  ((index++ == path ? void(outcome = work.template run<Paths>(problem)) : void()), ...);
  return outcome;
}

// Runs the path with this number in the chooser's list.
template <class Workload>
static archpolicy::status run_numbered_path(Workload& work, int path, const typename Workload::problem& problem) {
  if (Workload::is_hopeless(path, problem))
    return archpolicy::status::error(cudaErrorTimeout, "it is not worth timing");
  return run_nth(typename Workload::route::paths{}, work, path, problem);
}

template <class T>
std::vector<archpolicy::batch> draw_batches(std::uint64_t seed, int count) {
  shape_source source(seed);
  std::vector<archpolicy::batch> all;
  while (static_cast<int>(all.size()) < count) all.push_back(source.next(sizeof(T)));
  return all;
}

// The base of a workload whose one threshold is what a block holds.
struct one_array_workload {
  using problem = archpolicy::batch;
  static constexpr int tuning_problems = 200;

  static std::vector<problem> draw(std::uint64_t seed, int count) {
    shape_source source(seed);
    std::vector<problem> all;
    while (static_cast<int>(all.size()) < count) all.emplace_back(source.log_uniform(100, 100'000));
    return all;
  }
  static bool is_hopeless(int, const problem&) { return false; }
};

template <class Route, class Problem, class Job>
static archpolicy::status run_in(const array<char>& scratch, const Problem& shape, const Job& job) {
  std::size_t bytes = scratch.size();
  archpolicy::detail::scratch memory(scratch.get(), bytes);
  return archpolicy::detail::run_on<Route>(shape, job, {memory, nullptr});
}

}  // namespace bench
