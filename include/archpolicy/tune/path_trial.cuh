// Checks and times each path of an algorithm on each problem.
#pragma once

#include <archpolicy/tune/progress.hpp>
#include <archpolicy/tune/stopwatch.cuh>
#include <archpolicy/tune/threshold_search.hpp>
#include <archpolicy/tune/verdict.hpp>
#include <archpolicy/tune/workload.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

namespace {

struct path_trial {
  int paths;
  std::function<status(int path, std::size_t problem)> run;
  workload work;

  // A path that gives a wrong result ends the trial, since no threshold is the cure for that.
  status time_all(const device& gpu, const progress& report, std::vector<path_times>& results) const {
    stopwatch watch;
    if (status opened = watch.open(gpu); !opened.ok()) return opened;
    for (std::size_t problem = 0; problem < work.problems.size(); ++problem) {
      report.show(problem, work.problems.size());
      if (status timed = time_problem(watch, problem, results.emplace_back(paths)); !timed.ok()) return timed;
    }
    return {};
  }

 private:
  status time_problem(stopwatch& watch, std::size_t problem, path_times& times) const {
    for (int path = 0; path < paths; ++path) {
      status outcome;
      const auto once = [&] { return run(path, problem); };
      if (status tried = work.try_once(problem, once, "a path failed", outcome); !tried.ok()) return tried;
      if (outcome.code() == cudaErrorAssert)
        return status::error(outcome.code(), "path %d: %s", path, outcome.message());
      times[path] = outcome.ok() ? 0 : outcome.declined() ? path_declined : path_failed;
    }
    if (std::count(times.begin(), times.end(), 0.0) == 0) {
      return status::error(cudaErrorNotSupported, "no path takes %s", work.problems[problem].name.c_str());
    }

    // The paths take turns. One that is far behind after two rounds needs no exact time, and drops out.
    constexpr int rounds = 7;
    constexpr double far_behind = 1.6;
    std::vector<std::vector<double>> samples(paths);
    double best = path_failed;
    for (int round = 0; round < rounds; ++round) {
      for (int path = 0; path < paths; ++path) {
        if (times[path] == path_declined || times[path] == path_failed) continue;
        std::vector<double>& own = samples[path];
        if (round >= 2 && *std::min_element(own.begin(), own.end()) > far_behind * best) continue;
        if (status timed = watch.time([&] { return run(path, problem); }, own.emplace_back()); !timed.ok())
          return timed;
        best = (std::min)(best, own.back());
        times[path] = own.size() <= 2 ? *std::min_element(own.begin(), own.end()) : summarise(own).median;
      }
    }
    return {};
  }
};

}  // namespace

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
