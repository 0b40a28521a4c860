// Measures a family's policies on the card at hand, and writes the winners as a header.
#pragma once

#include <vector>

#include <archpolicy/dispatch.cuh>
#include <archpolicy/tune/header.hpp>
#include <archpolicy/tune/path_trial.cuh>
#include <archpolicy/tune/policy_trial.cuh>
#include <archpolicy/tune/space.cuh>
#include <archpolicy/tune/thresholds.cuh>
#include <archpolicy/tune/tuner.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

namespace detail {

// `run` takes the family and the problem's number.
template <class Family, class Run>
static candidate_run candidate_for(const typename Family::policy& policy, Run& run) {
  return {detail::policy_text(policy), [&run](std::size_t problem) -> status { return run(Family{}, problem); },
          policy_readers<Family>::exist};
}

// Instantiates `run` only for the policies that some target of the build allows.
template <class Candidate, class Run>
static void add_if_allowed(Candidate, std::vector<candidate_run>& all, target code, Run& run) {
  static_cast<void>(archpolicy::with_arch(code, [&](auto arch) {
    if constexpr (Candidate::supports(decltype(arch)::target))
      all.push_back(detail::candidate_for<Candidate>(Candidate::unmarked::select(code), run));
    return cudaSuccess;
  }));
}

template <class Family, const auto& Space, class Run, std::size_t... Index>
static std::vector<candidate_run> all_candidates(target code, Run& run, std::index_sequence<Index...>) {
  std::vector<candidate_run> all{detail::candidate_for<untuned<Family>>(Family::select(code), run)};
  (detail::add_if_allowed(candidate_at<Family, Space, Index>(), all, code, run), ...);
  return all;
}

template <class Family, const auto& Space, class Problem, class Reset, class Run, class Check>
static status tune_policies(tuner& to, const std::vector<Problem>& problems, Reset& reset, Run& run, Check& check) {
  if constexpr (can_be_tuned<Family>()) {
    tuning_job job(to, tuning_name_of<Family>);
    policy_trial trial{{}, detail::make_workload<Family>(problems, reset, check)};
    if (status started = detail::start_tuning<Family>(job, trial.work); !started.ok()) return started;
    const auto run_nth = [&](auto family, std::size_t problem) { return run(family, problems[problem]); };
    trial.candidates =
        detail::all_candidates<Family, Space>(job.code, run_nth, std::make_index_sequence<std::size(Space)>());
    if (const std::size_t ruled_out = std::size(Space) + 1 - trial.candidates.size(); ruled_out > 0) {
      job.report.say(std::to_string(ruled_out) + " of the policies cannot fit " + job.code.name().c_str());
    }
    return job.run_policies(trial, row_target<Family>(job.code), classes_of<Family>::are_own);
  } else {
    return {};
  }
}

}  // namespace detail

/// Tries each policy of `Space`, a constexpr array at namespace scope, against the one that `Family::select` gives the
/// loaded image, on each of `problems`, and adds the rows to `to`. All work goes on the default stream. A problem is
/// any type with `items()`, which gives its size class, or else what the family's `class_of` takes.
///
///   reset(problem)         sets the input, and spoils the output
///   run(family, problem)   launches with `decltype(family)` in place of `Family`, and returns a status
///   check(problem)         says whether the result of one `run` after a `reset` is right
///
/// A policy is dropped if the table or `Family::accepts(policy, target)` rules it out, if it cannot launch, or if it is
/// wrong. The timed runs follow one another with no `reset` between them. It is an error if `run` ignores its family,
/// if no policy but the default works, or if `to` has tuned another family of this name and neither has a type class.
template <class Family, const auto& Space, class Problem, class Reset, class Run, class Check>
[[nodiscard]] static status tune(tuner& to, const std::vector<Problem>& problems, Reset reset, Run run, Check check) {
  return detail::tune_policies<Family, Space>(to, problems, reset, run, check);
}

/// The same for problems that are a number of items.
template <class Family, const auto& Space, class Reset, class Run, class Check>
[[nodiscard]] static status tune(tuner& to, const std::vector<long long>& sizes, Reset reset, Run run, Check check) {
  return detail::tune_policies<Family, Space>(to, sizes, reset, run, check);
}

/// Moves the crossovers between an algorithm's `paths`, which are numbered from 0. `Thresholds` is a family without a
/// kernel, whose policy holds them. Each path is checked and timed once on each problem, and the row that is added
/// holds the thresholds under which the chosen paths are the fastest.
///
///   suits(thresholds, problem)   returns an unsigned in which bit i is set if path i suits the problem. The first that
///                                does, and that does not decline, is chosen, or else the last
///   run(path, problem)           launches that path, and returns a status. A path that fails counts as very slow
///
/// A problem is a number of items or any type with `items()`. `reset` and `check` are as for `tune`.
template <class Thresholds, class Problem, class Suits, class Reset, class Run, class Check>
[[nodiscard]] static status tune_paths(tuner& to, const std::vector<Problem>& problems, int paths, Suits suits,
                                       Reset reset, Run run, Check check) {
  if constexpr (detail::can_be_tuned<Thresholds>()) {
    using policy = typename Thresholds::policy;
    if (paths < 2 || paths > 32)
      return status::error(cudaErrorInvalidValue, "tuning %s needs 2 to 32 paths", Thresholds::name);
    detail::tuning_job job(to, detail::tuning_name_of<Thresholds>);
    const detail::path_trial trial{
        paths, [&](int path, std::size_t problem) -> status { return run(path, problems[problem]); },
        detail::make_workload<Thresholds>(problems, reset, check)};
    if (status started = detail::start_tuning<Thresholds>(job, trial.work); !started.ok()) return started;
    std::vector<detail::path_times> times;
    if (status timed = trial.time_all(job.gpu, job.report, times); !timed.ok()) return timed;

    const detail::regret_table table(times);
    const auto suits_nth = [&](const policy& p, std::size_t problem) -> unsigned {
      return suits(p, problems[problem]);
    };
    const auto regret_of = [&](const policy& p) {
      return table.under([&](std::size_t problem) { return suits_nth(p, problem); });
    };
    const policy derived = Thresholds::select(job.code);
    const policy best = detail::best_thresholds<Thresholds>(derived, job.code, table, suits_nth);
    const detail::regret after = regret_of(best);
    job.start_rows(detail::row_target<Thresholds>(job.code));
    job.add_row(0, detail::policy_text(best), detail::same_values(best, derived), regret_of(derived).mean / after.mean);
    job.report.say("the chosen paths take " + detail::two_decimals(after.mean) +
                   " times as long as the best, and at worst " + detail::two_decimals(after.worst));
  }
  return {};
}

ARCHPOLICY_DETAIL_END_NAMESPACE
