// The protocol that every path of every algorithm speaks. A path is a kernel family that also has:
//
//   suits(thresholds, device, target, problem)  Whether a chooser should try it. It is a pure function.
//   struct schedule : basic_schedule { ... };   Its grid, and the arrays that it keeps in scratch.
//   schedule_for(resources, problem)            Works that out, or refuses the problem. It is a pure function.
//   launch(plan, schedule, problem, job, ctx)   Enqueues the work.
//   load_helpers<Context>()                     Calls `load_kernel` for each other kernel that `launch` may use.
//
// A call's first launch is never a dependent one. It would start beside the program's kernel ahead of it, and could
// keep the SMs from another stream's kernel, for which that one waits.
//
// A path that launches clusters says so by `uses_clusters`. It is then told the largest that the call's stream fits.
// A path that `yields_to_scratch` declines a call whose scratch is too small for it, so a size query also covers
// the fallback path. One that is not `for_one_row` comes first in its chooser, and a drop-in for one array leaves it
// out.
//
// A `problem` is a `batch`, or derives from one, and holds all that the choice of path and the size of scratch depend
// on. A `job` holds the rest: pointers, operators and initial values.
#pragma once

#include <archpolicy/common/host/scratch.cuh>
#include <archpolicy/dispatch.cuh>
#include <archpolicy/runtime/part_of_card.hpp>
#include <archpolicy/tunings/kernels.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// The base of every path. They use the scoped loads and stores, and the scheduling of single threads, that came with
// Volta, as `match.sync` did.
struct path_family {
  static constexpr bool ignores_suffix = true;
  static constexpr bool uses_clusters = false;
  static constexpr bool yields_to_scratch = false;
  static constexpr bool for_one_row = true;

  __host__ __device__ static constexpr bool supports(target t) { return t.has(feature::match_sync); }

  // The last path of a chooser keeps this one.
  template <class Thresholds>
  static constexpr bool suits(const Thresholds&, const device&, target, const batch&) {
    return true;
  }

  template <class Context>
  static void load_helpers() {}
};

// A limit of `per_row` * rows / SMs, kept from `least` to `most`. Where those two cross, `least` wins.
constexpr std::int64_t grows_with_rows(std::int64_t least, int per_row, std::int64_t most, std::int64_t rows,
                                       const device& gpu) {
  return max_of(least, min_of(most, per_row * min_of<std::int64_t>(rows, 1 << 30) / gpu.sm_count));
}

inline constexpr std::int64_t max_grid_size = 0x7fffffff;  // It is CUDA's limit on `gridDim.x`.

// What one path can use of the GPU. The counts of SMs and blocks are the whole card's, also in a green context, so that
// the order of a sum does not depend on the stream.
template <class Policy>
struct resources {
  Policy policy;
  target code;
  int sm_count;
  int smem_per_sm;
  int blocks_per_sm;
  int max_cluster_size;
  int max_shared_bytes;
  int blocks_per_row = 0;         // A test sets this to override the path's own choice.
  bool has_part_of_card = false;  // Only a path with clusters is told.

  std::int64_t resident_blocks() const { return std::int64_t{sm_count} * blocks_per_sm; }
};

struct basic_schedule {
  const char* refusal = nullptr;  // Why the path cannot take the problem.
  scratch_layout scratch;
};

template <class Schedule>
Schedule refuse(const char* why) {
  Schedule none{};
  none.refusal = why;
  return none;
}

// The policy that a path gets for so many items.
template <class Path>
static typename Path::policy policy_for(target code, std::int64_t items) {
  return archpolicy::with_size_class<Path>(items, [code](auto sized) { return policy_of<decltype(sized)>(code); });
}

// The largest `measure(policy)` among the path's policies for all size classes.
template <class Path, class Measure>
static std::int64_t max_over_policies(target code, Measure measure) {
  std::int64_t largest = 0;
  for (const size_class size : {size_class::small_, size_class::medium, size_class::large}) {
    largest = max_of<std::int64_t>(largest, measure(detail::policy_for<Path>(code, least_of(size))));
  }
  return largest;
}

// Up to `wanted` resident blocks. The plan's own occupancy does not count the dynamic shared memory.
template <class Plan>
grid resident_grid(const Plan& plan, std::int64_t wanted, int shared_bytes) {
  const device& gpu = plan.device();
  const int fitting = blocks_per_sm(limits_of(gpu.sm), plan.policy().threads, shared_bytes);
  const std::int64_t resident = std::int64_t{gpu.sm_count} * max_of(min_of(fitting, plan.blocks_per_sm()), 1);
  return grid(min_of(wanted, resident)).with_shared_bytes(shared_bytes);
}

// The tests use these to reach what a large GPU would not.
struct path_overrides {
  shared_cap cap;
  int blocks_per_row = 0;
};

// The type is local to the translation unit. So is each path's `launch`, which is a template on it and may therefore
// prepare other kernels, and each function with a parameter `Local = context`, which may read this file's rows.
namespace {

struct context {
  scratch& memory;
  cudaStream_t stream;
  path_overrides overrides = {};
};

}  // namespace

// Loads every kernel that these paths may launch, once in each context. See `load_kernel`.
template <class... Paths>
static void load_paths() {
  static per_context loading;
  if (loading.is_done()) return;
  ((detail::load_size_classes<Paths>(), Paths::template load_helpers<context>()), ...);
  loading.set_done();
}

// Runs a problem on one path, which declines it only if it cannot take it. This is how the tests and the tuner force a
// path. `Path` may be `forced` to a policy. `IsLoaded` says that the caller has been through `load_paths`.
template <class Path, bool IsLoaded = false, class Problem, class Job>
static status run_path(const Problem& problem, const Job& job, const context& ctx) {
  archpolicy::plan<Path> plan = archpolicy::with_size_class<Path>(
      problem.items(), [&](auto sized) { return archpolicy::prepare<decltype(sized)>(ctx.overrides.cap); });
  if (!plan) return plan.status();
  if constexpr (!IsLoaded) detail::load_paths<Path>();
  const device& gpu = plan.device();
  resources<typename Path::policy> at{plan.policy(),
                                      plan.target(),
                                      gpu.sm_count,
                                      gpu.smem_per_sm,
                                      plan.blocks_per_sm(),
                                      largest_cluster_of(gpu.sm),
                                      plan.max_shared_bytes(),
                                      ctx.overrides.blocks_per_row};
  // Asking the stream takes the host time, which is wasted on a problem that no cluster can take.
  if (!Path::uses_clusters) {
    at.max_cluster_size = 1;
  } else if (Path::schedule_for(at, problem).refusal == nullptr) {
    at.max_cluster_size = plan_access::learn_cluster_size(plan, ctx.stream);
    at.has_part_of_card = detail::has_part_of_card(ctx.stream);
  }
  const auto schedule = Path::schedule_for(at, problem);
  if (schedule.refusal != nullptr) return status::decline("path %s: %s", Path::name, schedule.refusal);
  if (Path::yields_to_scratch && !ctx.memory.has_room(schedule.scratch.bytes())) {
    return status::decline("path %s: the scratch is too small", Path::name);
  }
  if (status got = ctx.memory.acquire(schedule.scratch.bytes()); !got.ok() || ctx.memory.is_query()) return got;
  return Path::launch(plan, schedule, problem, job, ctx);
}

// What `run_path` would find on a described GPU, or nothing if the path cannot run there. Only a loaded kernel knows
// its registers and static shared memory, so the occupancy is an upper bound. No path refuses a problem by that.
template <class Path>
static bool describe_resources(const device& gpu, target code, resources<typename Path::policy>& found) {
  if (!detail::supports<Path>(code)) return false;
  found.policy = archpolicy::policy_of<Path>(code);
  const launch_needs needs = detail::needs_of(found.policy, code);
  if (needs.shared_bytes > gpu.smem_per_block_optin) return false;
  found.code = code;
  found.sm_count = gpu.sm_count;
  found.smem_per_sm = gpu.smem_per_sm;
  found.blocks_per_sm =
      max_of(blocks_per_sm(limits_of(gpu.sm), needs.threads, static_cast<int>(needs.shared_bytes)), 1);
  found.max_cluster_size = code.has(feature::cluster_mapa) ? largest_cluster_of(gpu.sm) : 1;
  found.max_shared_bytes = gpu.smem_per_block_optin;
  return true;
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
