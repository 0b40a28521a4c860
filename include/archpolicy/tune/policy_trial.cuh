// Checks and times the policies of one family. Nothing here depends on the family.
#pragma once

#include <algorithm>
#include <cstring>
#include <functional>
#include <string>
#include <vector>

#include <archpolicy/tune/progress.hpp>
#include <archpolicy/tune/stopwatch.cuh>
#include <archpolicy/tune/verdict.hpp>
#include <archpolicy/tune/workload.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

struct candidate_run {
  std::string policy;
  std::function<status(std::size_t problem)> run;
  bool is_read = false;          // By some host code of the program.
  std::string explanation = {};  // Of the status that `run` returns.
};

namespace {

struct policy_trial {
  std::vector<candidate_run> candidates;  // The default is the first.
  workload work;

  // Drops each policy that cannot launch, or is wrong on any problem. It fails if `run` does not reach the policies.
  status drop_failing(const progress& report, const char* name) {
    std::vector<candidate_run> kept;
    status first_failure;  // A policy that is declined has not failed.
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      report.show(i, 2 * candidates.size());
      candidate_run& each = candidates[i];
      if (i > 0 && each.policy == candidates[0].policy) continue;  // It could win only by noise.
      status outcome;
      for (std::size_t problem = 0; outcome.ok() && problem < work.problems.size(); ++problem) {
        const auto run = [&] { return each.run(problem); };
        if (status tried = work.try_once(problem, run, each.policy.c_str(), outcome); !tried.ok()) return tried;
      }
      if (outcome.ok()) {
        each.explanation = outcome.explain();
        kept.push_back(each);
      } else if (i == 0) {
        return status::error(outcome.code(), "the default policy, %s, fails: %s", each.policy.c_str(),
                             outcome.message());
      } else if (std::strstr(outcome.message(), " was compiled for ") != nullptr) {
        // `prepare` found the bounds of another policy. Those with the same block would pass, on the default's kernel.
        return wrong_kernel(name, "a policy met another's kernel", outcome);
      } else {
        report.say("dropped " + each.policy + ": " + outcome.message());
        if (first_failure.ok() && !outcome.declined()) first_failure = outcome;
      }
    }
    candidates = kept;
    if (kept.size() == 1 && !first_failure.ok())
      return wrong_kernel(name, "no policy but the default works", first_failure);
    if (kept.size() == 1 || reaches_candidates(name)) return {};
    return status::error(cudaErrorInvalidValue,
                         "tuning %s would time one kernel against itself, since 'run' ignores its family. It must "
                         "launch with decltype(family)",
                         name);
  }

  // The policies take turns, each round from the next one on, so that a drift of the clocks falls on all alike. Slow
  // problems get fewer rounds.
  status time_all(const device& gpu, const progress& report, std::vector<timings>& results) const {
    constexpr int min_rounds = 5;
    constexpr int max_rounds = 31;
    constexpr double enough_milliseconds = 5;  // For each policy and problem.

    stopwatch watch;
    if (status opened = watch.open(gpu); !opened.ok()) return opened;
    results.assign(candidates.size(), {});
    const std::size_t problems = work.problems.size();
    for (std::size_t problem = 0; problem < problems; ++problem) {
      report.show(problems + problem, 2 * problems);
      work.reset(problem);
      std::vector<std::vector<double>> samples(candidates.size());
      double spent = 0;
      for (int round = 0; round < min_rounds || (round < max_rounds && spent < enough_milliseconds); ++round) {
        for (std::size_t turn = 0; turn < candidates.size(); ++turn) {
          const std::size_t i = (round + turn) % candidates.size();
          status timed = watch.time([&] { return candidates[i].run(problem); }, samples[i].emplace_back());
          if (!timed.ok()) return timed;
        }
        spent += samples[0].back();
      }
      for (std::size_t i = 0; i < candidates.size(); ++i) results[i].push_back(with_drift(summarise(samples[i])));
    }
    return {};
  }

 private:
  static status wrong_kernel(const char* name, const char* symptom, const status& failure) {
    return status::error(failure.code(),
                         "tuning %s: %s. A kernel of your own must be a template on its family, and 'run' must launch "
                         "kernel<decltype(family)>. The failure: %s",
                         name, symptom, failure.message());
  }

  // The explanations may all be one if they are empty, or those of another path that `run` launches last.
  bool reaches_candidates(const std::string& name) const {
    const std::string& of_default = candidates[0].explanation;
    const bool must_differ = of_default.find(", path " + name + ", policy ") != std::string::npos;
    return std::any_of(candidates.begin() + 1, candidates.end(), [&](const candidate_run& each) {
      return each.is_read && !(must_differ && each.explanation == of_default);
    });
  }
};

}  // namespace

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
