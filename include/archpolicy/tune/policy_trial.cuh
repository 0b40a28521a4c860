// Checks and times the policies of one family. Nothing here depends on the family.
#pragma once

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
};

namespace {

struct policy_trial {
  std::vector<candidate_run> candidates;  // The default is the first.
  workload work;

  // Drops each policy that cannot launch, or is wrong on any problem.
  status drop_failing(const progress& report) {
    std::vector<candidate_run> kept;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      report.show(i, 2 * candidates.size());
      const candidate_run& each = candidates[i];
      if (i > 0 && each.policy == candidates[0].policy) continue;  // It could win only by noise.
      status outcome;
      for (std::size_t problem = 0; outcome.ok() && problem < work.items.size(); ++problem) {
        const auto run = [&] { return each.run(problem); };
        if (status tried = work.try_once(problem, run, each.policy.c_str(), outcome); !tried.ok()) return tried;
      }
      if (outcome.ok()) {
        kept.push_back(each);
      } else if (i == 0) {
        return status::error(outcome.code(), "the default policy, %s, fails: %s", each.policy.c_str(),
                             outcome.message());
      } else {
        report.say("dropped " + each.policy + ": " + outcome.message());
      }
    }
    candidates = kept;
    return {};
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
    const std::size_t problems = work.items.size();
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
};

}  // namespace

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
