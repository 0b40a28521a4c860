// The sum, argmax and prefix sum of segments.
#pragma once

#include "trials/trial.cuh"
#include "workloads/segments.cuh"

namespace tuning {
namespace {

template <bench::on_segments What>
struct segments_tuning {
  static constexpr const char* group = "segments";
  using type = workloads<bench::segments_workload<item, What>>;
};

template <>
struct tuning_of<algorithms::segment_reduce_entry> : segments_tuning<bench::on_segments::sum> {};
template <>
struct tuning_of<algorithms::segment_argmax_entry> : segments_tuning<bench::on_segments::argmax> {};
template <>
struct tuning_of<algorithms::segment_scan_entry> : segments_tuning<bench::on_segments::scan> {};

template <class Path, class Job>
struct segments_trial : trial_of<Path> {
  using helpers = detail::path_list<detail::segment_windows<Job>>;
  static constexpr auto usual = trial_of<Path>::usual;
  static constexpr typename Path::policy space[] = {{usual.min_blocks + 1, usual.few_per_sm, usual.dependent_launch},
                                                    {usual.min_blocks, usual.few_per_sm / 2, usual.dependent_launch}};
  static std::vector<bench::segment_shape> problems() {
    return {{12, 250'000, false}, {600, 3000, false}, {700, 40'000, true}, {2000, 60, false}, {6000, 60, false}};
  }
};

template <class Job>
struct trial<detail::reduce::reduce_segments<Job>> : segments_trial<detail::reduce::reduce_segments<Job>, Job> {};
template <class Job>
struct trial<detail::scan::scan_segments<Job>> : segments_trial<detail::scan::scan_segments<Job>, Job> {};

// The path of segments, with this kernel for many.
template <class Job, class Windows>
struct with_windows : detail::segments_path<Job> {
  static constexpr const char* name = Job::is_scan ? "scan_segments" : "reduce_segments";

  template <class Plan, class Context>
  static status launch(const Plan& plan, const typename with_windows::schedule& s, const batch& problem, const Job& job,
                       const Context& ctx) {
    return detail::segments_path<Job>::template launch<Plan, Context, Windows>(plan, s, problem, job, ctx);
  }
};

template <class Job>
struct trial<detail::segment_windows<Job>> : trial_of<detail::segment_windows<Job>> {
  template <class Candidate>
  using path = with_windows<Job, Candidate>;
  static constexpr auto usual = trial_of<detail::segment_windows<Job>>::usual;
  static constexpr typename trial::policy space[] = {{usual.min_blocks + 1, usual.waves, usual.dependent_launch},
                                                     {usual.min_blocks, 1, usual.dependent_launch}};
  static std::vector<bench::segment_shape> problems() {
    return {{40'000, 90, true}, {30'000, 1000, false}, {150'000, 200, false}, {900'000, 11, false}};
  }
};

}  // namespace
}  // namespace tuning
