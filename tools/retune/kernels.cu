// Our kernels of the group TUNING_GROUP, for the type TUNING_ITEM. It loops over the list of algorithms, so an
// algorithm without a `tuning_of`, or a path without a `trial`, does not compile.
#include <string_view>

#include "jobs.cuh"
#include "trials/reduce.cuh"
#include "trials/scan.cuh"
#include "trials/segments.cuh"
#include "trials/sort.cuh"
#include "trials/tiles.cuh"
#include "trials/topk.cuh"

namespace tuning {
namespace {

template <class Workload, class Family>
status tune_policies(archpolicy::tuner& to) {
  using plan = trial<Family>;
  const std::vector<typename Workload::problem> problems = plan::problems();
  std::int64_t max_bytes = bench::most_drawn_bytes;
  for (const auto& each : problems) max_bytes = std::max<std::int64_t>(max_bytes, each.items() * sizeof(item));
  Workload work(max_bytes);
  return archpolicy::tune<Family, plan::space>(
      to, problems, [&](const auto& p) { work.reset(p); },
      [&](auto family, const auto& p) { return work.template run<typename plan::template path<decltype(family)>>(p); },
      [&](const auto& p) { return work.check(p); });
}

template <class Workload>
status tune_thresholds(archpolicy::tuner& to) {
  using paths = typename Workload::route::paths;
  archpolicy::device gpu;
  archpolicy::target code{};
  if (status found = archpolicy::current_device(gpu); !found.ok()) return found;
  if (status probed = archpolicy::loaded_target(code); !probed.ok()) return probed;
  Workload work;
  return archpolicy::tune_paths<typename Workload::route>(
      to, Workload::draw(bench::tuning_seed, Workload::tuning_problems), paths::size,
      [&](const auto& thresholds, const auto& p) { return detail::path_mask(paths{}, thresholds, gpu, code, p); },
      [&](const auto& p) { work.reset(p); },
      [&](int path, const auto& p) { return bench::run_numbered_path(work, path, p); },
      [&](const auto& p) { return work.check(p); });
}

template <class Workload, class... Families>
void add_policies(detail::path_list<Families...>) {
  (jobs().push_back(tune_policies<Workload, Families>), ...);
  (add_policies<Workload>(typename trial<Families>::helpers{}), ...);
}
template <class Workload>
void add_policies(none) {}

template <class... Workloads>
void add_workloads(workloads<Workloads...>) {
  [[maybe_unused]] const auto add = [](auto* work) {
    using type = std::remove_pointer_t<decltype(work)>;
    add_policies<type>(detail::paths_of<typename type::route>{});
    if constexpr (detail::is_chooser<typename type::route>) jobs().push_back(tune_thresholds<type>);
  };
  (add(static_cast<Workloads*>(nullptr)), ...);
}

template <class... Paths>
constexpr bool have_trials(detail::path_list<Paths...>) {
  return ((sizeof(trial<Paths>) > 0) && ...);
}

[[maybe_unused]] const bool are_added = [] {
  algorithms::all::for_each<item>([](auto entry) {
    using of_entry = tuning_of<decltype(entry)>;
    static_assert(have_trials(detail::paths_of<typename decltype(entry)::template route<item>>{}));
    static_assert(std::string_view(TUNING_GROUPS).find(of_entry::group) != std::string_view::npos,
                  "an algorithm's group is missing from groups.txt");
    if constexpr (std::string_view(of_entry::group) == TUNING_GROUP) add_workloads(typename of_entry::type{});
  });
  return true;
}();

}  // namespace
}  // namespace tuning
