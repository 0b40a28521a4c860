// The choice among an algorithm's paths. An algorithm has one chooser, which is a family without a kernel:
//
//   policy                         Its thresholds. They come from `select` or from a stored row, like any policy, and
//                                  the tuner can move them.
//   using paths = path_list<...>   Its paths, in order. The last one suits every problem.
//
// A call takes the first path that suits the problem and does not refuse it.
#pragma once

#include <archpolicy/common/host/path.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// What a problem would get on a described GPU.
struct path_choice {
  const char* path = "";  ///< Its name, such as "topk_cluster". It is empty if no path runs, and `line` then says why.
  text line;              ///< What the call's `explain()` would give: device, image, path, policy and its origin.
  text thresholds;        ///< Those that chose the path, and their origin.
};

namespace detail {

template <class... Paths>
struct path_list {
  static constexpr int size = sizeof...(Paths);
  static constexpr const char* names[] = {Paths::name...};
};

// Bit i is set if path i suits the problem.
using path_set = unsigned;

template <class... Paths, class Thresholds, class Problem>
static path_set path_mask(path_list<Paths...>, const Thresholds& thresholds, const device& gpu, target code,
                          const Problem& problem) {
  path_set set = 0;
  int index = 0;
  ((set |= path_set{Paths::suits(thresholds, gpu, code, problem)} << index++), ...);
  return set;
}

template <class... Paths>
static void load_all(path_list<Paths...>) {
  detail::load_paths<Paths...>();
}

template <class Path, class Attempt>
static status try_path(const Attempt& attempt) {
  return attempt(Path{});
}

// Calls `attempt(Path{})` for each path of the set, until one does not decline. It is a loop since each place that
// returns a status holds the code to copy one.
template <class Attempt, class... Paths>
static status try_in_order(path_list<Paths...>, path_set set, const Attempt& attempt) {
  static constexpr status (*attempts[])(const Attempt&) = {&try_path<Paths, Attempt>...};
  constexpr int last = sizeof...(Paths) - 1;
  for (int nth = 0; nth < last; ++nth) {
    if ((set >> nth & 1) == 0) continue;
    if (status outcome = attempts[nth](attempt); !outcome.declined()) return outcome;
  }
  return attempts[last](attempt);
}

template <class Chooser>
static constexpr bool has_usable_target() {
  for (const int compiled : compiled_archs) {
    if (path_family::supports(target{{compiled / 10}})) return true;
  }
  return false;
}

template <class Thresholds>
struct loaded_thresholds {
  device gpu;
  target code{};
  Thresholds thresholds{};
};

// Runs a problem on the path that the chooser picks for the current device and the loaded image.
template <class Chooser, class Problem, class Job>
static status run_chosen(const Problem& problem, const Job& job, const context& ctx) {
  static_assert(
      has_usable_target<Chooser>(),
      "archpolicy: the algorithms need sm_70 or later. Add such a target: on the older ones a call then gives "
      "a status");
  using loaded = loaded_thresholds<typename Chooser::policy>;
  static device_cache<loaded> cache;
  int id = 0;
  if (status found = detail::current_device_id(id); !found.ok()) return found;
  const loaded* at = nullptr;
  const status found = cache.find(id, at, [](loaded& fresh) {
    if (status described = archpolicy::current_device(fresh.gpu); !described.ok()) return described;
    if (status probed = archpolicy::loaded_target(fresh.code); !probed.ok()) return probed;
    fresh.thresholds = archpolicy::policy_of<Chooser>(fresh.code);
    return status();
  });
  if (!found.ok()) return found;
  const typename Chooser::paths paths;
  detail::load_all(paths);
  return detail::try_in_order(paths, detail::path_mask(paths, at->thresholds, at->gpu, at->code, problem),
                              [&](auto path) {
                                using Path = decltype(path);
                                status outcome = detail::run_path<Path, true>(problem, job, ctx);
                                // The scratch must also do for the path to which this one may pass the problem on.
                                if (Path::yields_to_scratch && outcome.ok() && ctx.memory.is_query())
                                  outcome = status::decline("");
                                return outcome;
                              });
}

// The chooser without its leading paths that are not `for_one_row`, which then cost a file nothing. The others must
// take all that those would.
template <class Chooser, class Paths = typename Chooser::paths, class = void>
struct one_row_chooser : Chooser {
  using paths = Paths;
};
template <class Chooser, class First, class... Rest>
struct one_row_chooser<Chooser, path_list<First, Rest...>, std::enable_if_t<!First::for_one_row>>
    : one_row_chooser<Chooser, path_list<Rest...>> {};

template <class Route, class = void>
inline constexpr bool is_chooser = false;
template <class Route>
inline constexpr bool is_chooser<Route, std::void_t<typename Route::paths>> = true;

// The paths of a chooser, or a path alone.
template <class Route>
auto paths_in(int) -> typename Route::paths;
template <class Route>
auto paths_in(long) -> path_list<Route>;
template <class Route>
using paths_of = decltype(paths_in<Route>(0));

// Runs a problem on `Route`, which is a chooser or one of its paths.
template <class Route, class Problem, class Job>
static status run_on(const Problem& problem, const Job& job, const context& ctx) {
  if constexpr (is_chooser<Route>) {
    return detail::run_chosen<Route>(problem, job, ctx);
  } else {
    return detail::run_path<Route>(problem, job, ctx);
  }
}

// Finds the path that `run_on` would take on a described GPU, and adds it and its policy to `found.line`.
template <class Route, class Problem>
static void find_path(path_choice& found, const device& gpu, target code, const Problem& problem, const char* card) {
  path_set set = 1;
  if constexpr (is_chooser<Route>)
    set = detail::path_mask(paths_of<Route>{}, archpolicy::policy_of<Route>(code), gpu, code, problem);
  const status outcome = detail::try_in_order(paths_of<Route>{}, set, [&](auto path) {
    return archpolicy::with_size_class<decltype(path)>(problem.items(), [&](auto sized_path) {
      using Path = decltype(sized_path);
      resources<typename Path::policy> at{};
      if (!detail::describe_resources<Path>(gpu, code, at)) return status::decline("no path");
      if (const char* why = Path::schedule_for(at, problem).refusal) return status::decline("no path: %s", why);
      found.path = Path::name;
      detail::append_choice(found.line, Path::name, detail::choose<Path>(code), card);
      return status();
    });
  });
  if (!outcome.ok()) found.line.append(", %s", outcome.message());
}

inline path_choice no_path(const char* why) { return {"", text(why), {}}; }

template <class Route, class Problem>
static path_choice explain_choice(const char* algorithm, const device& gpu, target code, const Problem& problem) {
  if (status valid = detail::check_shape(algorithm, problem); !valid.ok()) return no_path(valid.message());
  if (gpu.sm_count < 1) return no_path(text().append("%s: the device has %d SMs", algorithm, gpu.sm_count).c_str());
  path_choice found;
  detail::append_image(found.line, gpu, code);
  if (!code.runs_on(gpu.sm)) return no_path(found.line.append(", which this GPU cannot run").c_str());
  detail::find_path<Route>(found, gpu, code, problem, gpu.name);
  if constexpr (is_chooser<Route>) {
    const auto chosen = detail::choose<Route>(code);
    policy_printer<text>::print(found.thresholds, chosen.policy);
    detail::append_provenance(found.thresholds, chosen.from, gpu.name);
  }
  return found;
}

// The line for a target alone. It takes a GPU of that SM, with 100 SMs and 40 MiB of L2.
template <class Chooser, class Problem>
static text explain_typical_choice(target code, const Problem& problem) {
  path_choice found;
  detail::append_target(found.line, code);
  detail::find_path<Chooser>(found, archpolicy::described_device(code.sm, 100, 40 << 20), code, problem, nullptr);
  return found.line;
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
