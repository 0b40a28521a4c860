// Checks and times the policies of one family. Nothing here depends on the family.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <archpolicy/tune/progress.hpp>
#include <archpolicy/tune/stopwatch.cuh>
#include <archpolicy/tune/verdict.hpp>

namespace archpolicy::detail {

struct entrant {
  std::string policy;
  std::function<status(long long)> run;
};

namespace {

struct contest {
  std::vector<entrant> entrants;  // The default is the first.
  std::vector<long long> sizes;
  std::function<void(long long)> reset;
  std::function<bool(long long)> check;

  // Drops each policy that cannot launch, or is wrong at any size. A fault that CUDA holds for good ends the tuning.
  status screen(const progress& report) {
    std::vector<entrant> kept;
    for (std::size_t i = 0; i < entrants.size(); ++i) {
      report.show(i, 2 * entrants.size());
      const entrant& each = entrants[i];
      if (i > 0 && each.policy == entrants[0].policy) continue;  // It could win only by noise.
      status outcome;
      for (auto size = sizes.begin(); outcome.ok() && size != sizes.end(); ++size) {
        reset(*size);
        if (status set = status::from_cuda(cudaDeviceSynchronize(), "the reset failed"); !set.ok()) return set;
        outcome = each.run(*size);
        if (status ran = status::from_cuda(cudaDeviceSynchronize(), each.policy.c_str()); !ran.ok()) return ran;
        if (outcome.ok() && !check(*size)) {
          outcome = status::error(cudaErrorUnknown, "WRONG RESULT at size %lld", *size);
        }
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
    entrants = kept;
    return {};
  }

  // The policies take turns, each round from the next one on, so that a drift of the clocks falls on all alike. Slow
  // ones get fewer rounds.
  status race(const device& gpu, const progress& report, std::vector<timings>& results) const {
    constexpr int least_rounds = 5;
    constexpr int most_rounds = 31;
    constexpr double enough_milliseconds = 5;  // For each policy and size.

    stopwatch watch;
    if (status opened = watch.open(gpu); !opened.ok()) return opened;
    results.assign(entrants.size(), {});
    for (std::size_t s = 0; s < sizes.size(); ++s) {
      report.show(sizes.size() + s, 2 * sizes.size());
      reset(sizes[s]);
      std::vector<std::vector<double>> samples(entrants.size());
      double spent = 0;
      for (int round = 0; round < least_rounds || (round < most_rounds && spent < enough_milliseconds); ++round) {
        for (std::size_t turn = 0; turn < entrants.size(); ++turn) {
          const std::size_t i = (round + turn) % entrants.size();
          status timed = watch.time([&] { return entrants[i].run(sizes[s]); }, samples[i].emplace_back());
          if (!timed.ok()) return timed;
        }
        spent += samples[0].back();
      }
      for (std::size_t i = 0; i < entrants.size(); ++i) results[i].push_back(with_drift(summarise(samples[i])));
    }
    return {};
  }
};

}  // namespace
}  // namespace archpolicy::detail
