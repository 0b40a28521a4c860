// The two kinds of job for reduce, scan and top-k: the tiles of one path, and the crossovers between the paths.
#pragma once

#include "jobs.cuh"
#include "workloads/paths.cuh"

namespace tuning {

using item = TUNING_ITEM;

// The items in this many bytes.
static constexpr int within(int bytes) { return bytes / sizeof(item); }

// None of the problems is one of the benchmarks'.
template <class Workload, class Path, const auto& Space>
static archpolicy::status tune_tiles(archpolicy::tuner& to, const std::vector<typename Workload::problem>& problems) {
  std::int64_t most_items = 0;
  for (const auto& each : problems) most_items = std::max(most_items, each.items());
  Workload work(most_items * sizeof(item));
  return archpolicy::tune<Path, Space>(
      to, problems, [&](const auto& p) { work.reset(p); },
      [&](auto path, const auto& p) { return work.template run<decltype(path)>(p); },
      [&](const auto& p) { return work.check(p); });
}

template <class Workload>
static archpolicy::status tune_crossovers(archpolicy::tuner& to) {
  using chooser = typename Workload::chooser;
  archpolicy::device gpu;
  archpolicy::target code{};
  if (archpolicy::status found = archpolicy::current_device(gpu); !found.ok()) return found;
  if (archpolicy::status probed = archpolicy::loaded_target(code); !probed.ok()) return probed;
  Workload work;
  return archpolicy::tune_paths<chooser>(
      to, Workload::draw(bench::tuning_seed, bench::tuning_problems), chooser::paths::size,
      [&](const auto& thresholds, const auto& p) {
        return archpolicy::detail::path_mask(typename chooser::paths{}, thresholds, gpu, code, p);
      },
      [&](const auto& p) { work.reset(p); },
      [&](int path, const auto& p) { return bench::run_numbered_path(work, path, p); },
      [&](const auto& p) { return work.check(p); });
}

}  // namespace tuning
