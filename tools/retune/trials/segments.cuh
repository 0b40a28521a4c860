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

// Fewer items leave room for one more block.
template <class Path, class Job>
struct segments_trial : trial_of<Path> {
  using helpers = detail::path_list<detail::segment_pieces<Job>>;
  static constexpr auto usual = trial_of<Path>::usual;
  static constexpr
      typename Path::policy space[] = {{(usual.items * 2 / 3) | 1, usual.vectors, 12, 3, usual.min_blocks + 1},
                                       {usual.items, usual.vectors, 16, 4, usual.min_blocks}};
  static std::vector<bench::segment_shape> problems() {
    return {{600, 3000, false}, {40'000, 90, true}, {30'000, 1000, false}, {2'500'000, 11, false}};
  }
};

template <class Job>
struct trial<detail::reduce::reduce_segments<Job>> : segments_trial<detail::reduce::reduce_segments<Job>, Job> {};
template <class Job>
struct trial<detail::scan::scan_segments<Job>> : segments_trial<detail::scan::scan_segments<Job>, Job> {};

// The path of segments, with this second kernel.
template <class Job, class Pieces>
struct with_pieces : detail::segments_path<Job> {
  static constexpr const char* name = Job::is_scan ? "scan_segments" : "reduce_segments";

  template <class Plan, class Context>
  static status launch(const Plan& plan, const typename with_pieces::schedule& s, const batch& problem, const Job& job,
                       const Context& ctx) {
    return detail::segments_path<Job>::template launch<Plan, Context, Pieces>(plan, s, problem, job, ctx);
  }
};

template <class Job>
struct trial<detail::segment_pieces<Job>> : trial_of<detail::segment_pieces<Job>> {
  template <class Candidate>
  using path = with_pieces<Job, Candidate>;
  static constexpr auto usual = trial_of<detail::segment_pieces<Job>>::usual;
  static constexpr typename trial::policy space[] = {
      {usual.items, 12 - usual.vectors, usual.piece_tiles, usual.min_blocks, usual.dependent_launch}};
  static std::vector<bench::segment_shape> problems() { return {{12, 250'000, false}, {700, 40'000, true}}; }
};

}  // namespace
}  // namespace tuning
