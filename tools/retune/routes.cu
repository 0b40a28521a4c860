// Times both routes of every routed call, and gives each line of the route table a row for this card.
#include <archpolicy/routes/route.cuh>

#include "jobs.cuh"
#include "sweep/measure.cuh"
#include "sweep/report.hpp"

namespace {

using namespace archpolicy;
using cub_detail::line_policy;

int stored_count(long long count) { return static_cast<int>(std::min<long long>(count, line_policy::never)); }

status tune_routes(tuner& to) {
  device gpu;
  target code{};
  if (status found = current_device(gpu); !found.ok()) return found;
  if (status probed = loaded_target(code); !probed.ok()) return probed;
  constexpr std::uint64_t seed = 1;
  std::vector<sweep::sample> samples;
  sweep::measure(seed, tuning::options.is_quick ? 25 : 100, [&](const sweep::sample& s) { samples.push_back(s); });

  for (const auto& [name, cases] : sweep::by_line(samples)) {
    // Such a line is there for the results, whatever the times.
    const auto shipped = cub_detail::line_for(name.first.c_str(), name.second.c_str(), 1, code);
    if (std::string_view(shipped.origin) == cub_detail::for_results) continue;
    const sweep::fitted_line best = sweep::fit(cases);
    const std::string type_class = name.first + " (" + name.second + ")";
    detail::tuning_job job(to, {"route", type_class.c_str()});
    job.gpu = gpu;
    job.start_rows(target{code.sm});
    const line_policy row{stored_count(best.cub.below), stored_count(best.cub.from), stored_count(best.cub.to)};
    job.add_row(0, detail::policy_text(row), best.cub.is_all(), best.gain);
  }

  int driver = 0;
  static_cast<void>(cudaDriverGetVersion(&driver));
  const text setting =
      text().append("%s, %d SMs, %s code, driver for CUDA %d.%d, %s, CCCL %d.%d, archpolicy %d", gpu.name, gpu.sm_count,
                    code.name().c_str(), driver / 1000, driver % 1000 / 10, ARCHPOLICY_DETAIL_COMPILER,
                    CCCL_MAJOR_VERSION, CCCL_MINOR_VERSION, ARCHPOLICY_VERSION);
  const std::string report = tuning::options.header + ".html";
  if (const std::error_code error = detail::replace_file(report, sweep::report_html(setting.c_str(), samples))) {
    // The rows still go to the header.
    std::fprintf(stderr, "cannot write %s: %s\n", report.c_str(), error.message().c_str());
  } else {
    std::fprintf(stderr, "wrote %s\n", report.c_str());
  }
  return {};
}

const tuning::add_jobs jobs{tune_routes};

}  // namespace
