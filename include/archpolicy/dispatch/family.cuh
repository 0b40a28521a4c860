// What a family and its policy may declare, and the default of each.
//
//   struct family {
//     struct policy {
//       int threads;            // required; the rest are optional, and any other field is the family's own
//       int shared_bytes;       // dynamic shared memory
//       int min_blocks;         // resident blocks an SM that the compiler must leave registers for
//       int cluster_size;       // blocks a cluster, along x
//       bool dependent_launch;  // may start before the kernel ahead of it ends; off where the target lacks it
//       bool waits_in_run;      // with that: `run` calls wait_for_previous_kernel itself, not the entry before it
//       static constexpr const char* fields = "threads shared_bytes ...";  // names them in the explanation
//     };
//     static constexpr const char* name = "...";                  // optional: the path in the explanation
//     __host__ __device__ static constexpr bool supports(target);  // optional: elsewhere `run` is not compiled
//     __host__ __device__ static constexpr policy select(target);
//     template <class Arch> __device__ static void run(Arch, arguments...);
//   };
#pragma once

#include <type_traits>

#include <archpolicy/dispatch/current_arch.cuh>

namespace archpolicy {

/// `Family` with the policy `{Fields...}` on every target, whatever `select` or a tuning says. For tests and tuning.
template <class Family, auto... Fields>
struct forced : Family {
  static constexpr bool is_forced = true;

  __host__ __device__ static constexpr typename Family::policy select(target) { return {Fields...}; }
};

namespace detail {

// Defines `has_NAME<T>`: whether the expression is valid for `T`.
#define ARCHPOLICY_DETAIL_DETECT(NAME, ...) \
  template <class T, class = void>          \
  inline constexpr bool has_##NAME = false; \
  template <class T>                        \
  inline constexpr bool has_##NAME<T, std::void_t<__VA_ARGS__>> = true

ARCHPOLICY_DETAIL_DETECT(policy, typename T::policy);
ARCHPOLICY_DETAIL_DETECT(select, decltype(typename T::policy(T::select(target{}))));
ARCHPOLICY_DETAIL_DETECT(run, decltype(&T::template run<arch<0>>));
ARCHPOLICY_DETAIL_DETECT(supports, decltype(T::supports));
ARCHPOLICY_DETAIL_DETECT(name, decltype(T::name));
ARCHPOLICY_DETAIL_DETECT(is_forced, decltype(T::is_forced));
ARCHPOLICY_DETAIL_DETECT(threads, decltype(T::threads));
ARCHPOLICY_DETAIL_DETECT(shared_bytes, decltype(T::shared_bytes));
ARCHPOLICY_DETAIL_DETECT(min_blocks, decltype(T::min_blocks));
ARCHPOLICY_DETAIL_DETECT(cluster_size, decltype(T::cluster_size));
ARCHPOLICY_DETAIL_DETECT(dependent_launch, decltype(T::dependent_launch));
ARCHPOLICY_DETAIL_DETECT(waits_in_run, decltype(T::waits_in_run));
ARCHPOLICY_DETAIL_DETECT(fields, decltype(T::fields));

#undef ARCHPOLICY_DETAIL_DETECT

template <class Family>
__host__ __device__ constexpr bool supports(target t) {
  if constexpr (has_supports<Family>) {
    return Family::supports(t);
  } else {
    return true;
  }
}

// Asked only of a target that the family supports, since `select` need not make sense elsewhere.
template <class Family, class Arch, class = void>
inline constexpr bool selects_at_compile_time = !supports<Family>(Arch::target);
template <class Family, class Arch>
inline constexpr bool
    selects_at_compile_time<Family, Arch, std::enable_if_t<(void(Family::select(Arch::target)), true)>> = true;

// What a policy asks of the launcher on one target.
struct launch_needs {
  int threads = 1;
  long long shared_bytes = 0;
  int min_blocks = 0;
  int cluster_size = 1;
  bool dependent_launch = false;
  bool waits_in_run = false;
};

template <class Policy>
__host__ __device__ constexpr launch_needs needs_of(const Policy& policy, [[maybe_unused]] target t) {
  launch_needs needs;
  needs.threads = static_cast<int>(policy.threads);
  if constexpr (has_shared_bytes<Policy>) needs.shared_bytes = static_cast<long long>(policy.shared_bytes);
  if constexpr (has_min_blocks<Policy>) needs.min_blocks = static_cast<int>(policy.min_blocks);
  if constexpr (has_cluster_size<Policy>) {
    // A field left out of the braces is 0, and means no cluster.
    if (policy.cluster_size != 0) needs.cluster_size = static_cast<int>(policy.cluster_size);
  }
  if constexpr (has_dependent_launch<Policy>) {
    // Without the instruction the kernel cannot wait, and starting early would be a race.
    needs.dependent_launch = policy.dependent_launch && t.has(feature::griddepcontrol);
  }
  if constexpr (has_waits_in_run<Policy>) needs.waits_in_run = policy.waits_in_run;
  return needs;
}

template <class... Args>
struct arguments {};

template <class Run>
struct run_signature {
  static constexpr bool valid = false;
  using type = arguments<>;
};

template <class Arch, class... Args>
struct run_signature<void (*)(Arch, Args...)> {
  static constexpr bool valid = std::is_same_v<std::decay_t<Arch>, arch<0>>;
  static constexpr bool by_value =
      ((!std::is_reference_v<Args> || std::is_const_v<std::remove_reference_t<Args>>)&&...);
  using type = arguments<std::decay_t<Args>...>;
};

template <class Arch, class... Args>
struct run_signature<void (*)(Arch, Args...) noexcept> : run_signature<void (*)(Arch, Args...)> {};

// Checks a family's form, one mistake at a time.
template <class Family, class Arch = current_arch>
constexpr bool is_well_formed() {
  if constexpr (!has_policy<Family>) {
    static_assert(has_policy<Family>, "archpolicy: a family needs a member 'struct policy { int threads; ... }'");
    return false;
  } else if constexpr (!has_threads<typename Family::policy>) {
    static_assert(has_threads<typename Family::policy>, "archpolicy: a policy needs a field 'threads'");
    return false;
  } else if constexpr (!has_select<Family>) {
    static_assert(has_select<Family>,
                  "archpolicy: a family needs '__host__ __device__ static constexpr policy select(target)'");
    return false;
  } else if constexpr (!selects_at_compile_time<Family, Arch>) {
    static_assert(selects_at_compile_time<Family, Arch>,
                  "archpolicy: 'select' must be constexpr, and give a constant for every target that it supports");
    return false;
  } else if constexpr (!has_run<Family>) {
    static_assert(has_run<Family>,
                  "archpolicy: a family needs one 'template <class Arch> __device__ static void run(Arch, ...)'. "
                  "Make any other template parameter a parameter of the family");
    return false;
  } else {
    using signature = run_signature<decltype(&Family::template run<arch<0>>)>;
    static_assert(signature::valid, "archpolicy: 'run' must be static, return void and take 'Arch' first");
    if constexpr (signature::valid) {
      static_assert(signature::by_value, "archpolicy: 'run' must take its arguments by value or by const reference");
      return signature::by_value;
    } else {
      return false;
    }
  }
}

template <class Family>
using arguments_of = typename run_signature<decltype(&Family::template run<arch<0>>)>::type;

}  // namespace detail
}  // namespace archpolicy
