// Times every path of one algorithm and type on seeded shapes.
#pragma once

#include <archpolicy/tune.cuh>

#include "workloads/paths.cuh"

namespace bench {

// The tuner never sees these problems.
inline constexpr std::uint64_t sweep_seed = 3;
inline constexpr int sweep_problems = 1000;

void sweep_reduce(std::FILE* csv);
void sweep_scan(std::FILE* csv);
void sweep_topk(std::FILE* csv);

inline void write_problem(std::FILE* csv, const archpolicy::batch& p) {
  std::fprintf(csv, ",%ld,%ld,0,0", p.rows, p.length);
}

template <class Problem, class = decltype(Problem::k)>
void write_problem(std::FILE* csv, const Problem& p) {
  std::fprintf(csv, ",%ld,%ld,%ld,%d", p.rows, p.length, p.k, p.sorted);
}

// Checks the result of a plain call too.
template <class Workload>
static void check_plain_call(Workload& work, const typename Workload::problem& p) {
  work.reset(p);
  const archpolicy::status ran = work.template run<typename Workload::route>(p);
  check(ran);
  if (!work.check(p)) check(archpolicy::status::error(cudaErrorUnknown, "wrong result: %s", ran.explain()));
}

// Writes a line for each problem: first those on which `retune` moves the thresholds, and then the sweep's own.
template <class Workload>
static void sweep(std::FILE* csv, const char* algorithm, const char* type) {
  namespace detail = archpolicy::detail;
  archpolicy::device gpu;
  check(archpolicy::current_device(gpu));
  Workload work;
  auto problems = Workload::draw(tuning_seed, tuning_problems);
  for (const auto& each : Workload::draw(sweep_seed, sweep_problems)) problems.push_back(each);

  const auto reset = [&](const auto& p) { work.reset(p); };
  const auto is_right = [&](const auto& p) { return work.check(p); };
  const detail::path_trial trial{Workload::route::paths::size,
                                 [&](int path, std::size_t i) { return run_numbered_path(work, path, problems[i]); },
                                 detail::make_workload<typename Workload::route>(problems, reset, is_right)};
  std::vector<detail::path_times> times;
  check(trial.time_all(gpu, detail::progress(stderr, std::string(algorithm) + " " + type), times));

  for (std::size_t i = 0; i < problems.size(); ++i) {
    std::fprintf(csv, "%s,%s,%s", algorithm, type, i < tuning_problems ? "tune" : "sweep");
    write_problem(csv, problems[i]);
    check_plain_call(work, problems[i]);
    const char* separator = ",";
    for (const double time : times[i]) {
      std::fputs(std::exchange(separator, " "), csv);
      std::fprintf(csv,
                   time == detail::path_declined ? "no"
                   : time == detail::path_failed ? "slow"
                                                 : "%.4g",
                   1000 * time);
    }
    std::fputc('\n', csv);
  }
  std::fflush(csv);
}

}  // namespace bench
