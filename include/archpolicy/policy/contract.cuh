// The family contract: all that a family and its policy may declare, the default of each, and the check of each.
//
//   struct family {
//     struct policy {
//       int threads;            // The block size. It is the only field that is required.
//       int shared_bytes;       // Dynamic shared memory.
//       int min_blocks;         // The resident blocks of an SM that the compiler must leave registers for.
//       int cluster_size;       // The blocks of a cluster, along x.
//       bool dependent_launch;  // The kernel may start before the one ahead of it ends, if the target can.
//       bool waits_in_run;      // `run` then calls wait_for_previous_kernel itself, and the entry does not.
//       ARCHPOLICY_FIELDS(threads, shared_bytes, ...);  // Or `static constexpr const char* fields = "threads ..."`.
//     };
//     __host__ __device__ static constexpr policy select(target);
//     template <class Arch> __device__ static void run(Arch, arguments...);
//
//     // The rest is optional.
//     __host__ __device__ static constexpr bool supports(target);  // Elsewhere `run` is not compiled.
//     __host__ __device__ static constexpr bool accepts(const policy&, target);  // No row or tuner gives it another.
//     static constexpr const char* name = "...";        // It names the path in explanations, and files its rows.
//     static constexpr const char* type_class = "f32";  // The rows of that name that are its own. Null takes none.
//     static constexpr bool ignores_suffix = true;      // Its sm_90a code is its sm_90 code, so one row serves both.
//     static constexpr bool restrict_pointers = true;   // The pointer arguments of `run` never alias.
//     static constexpr bool block_at_launch = true;     // A launch may give any block of up to `threads`.
//     static constexpr int shared_alignment = 1024;     // The alignment of `dynamic_shared_of<family>()`.
//   };
//
// A family whose kernel is the user's own `__global__` function has no `run`.
//
// Any other field of the policy, and any other member of the family, is the family's own.
#pragma once

#include <archpolicy/arch/current_arch.cuh>
#include <archpolicy/core/traits.hpp>
#include <archpolicy/policy/fields.hpp>
#include <archpolicy/policy/size_class.hpp>

struct CUtensorMap_st;

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// `Family` with the policy `{Fields...}` on every target, whatever `select` or a tuning says. For tests and tuning.
template <class Family, auto... Fields>
struct forced : Family {
  static constexpr bool is_forced = true;

  __host__ __device__ static constexpr typename Family::policy select(target) { return {Fields...}; }
};

namespace detail {

// What a family declares.

// Defines `has_NAME<T>`, which says whether the expression is valid for `T`.
#define ARCHPOLICY_DETAIL_DETECT(NAME, ...) \
  template <class T, class = void>          \
  inline constexpr bool has_##NAME = false; \
  template <class T>                        \
  inline constexpr bool has_##NAME<T, std::void_t<__VA_ARGS__>> = true

// Defines `NAME_or_default<Family>`, which also serves for a policy.
#define ARCHPOLICY_DETAIL_OPTIONAL(TYPE, NAME, DEFAULT) \
  template <class Family, class = void>                 \
  inline constexpr TYPE NAME##_or_default = DEFAULT;    \
  template <class Family>                               \
  inline constexpr TYPE NAME##_or_default<Family, std::void_t<decltype(Family::NAME)>> = Family::NAME

ARCHPOLICY_DETAIL_DETECT(policy, typename T::policy);
ARCHPOLICY_DETAIL_DETECT(select, decltype(typename T::policy(T::select(target{}))));
ARCHPOLICY_DETAIL_DETECT(run, decltype(&T::template run<arch<0>>));
ARCHPOLICY_DETAIL_DETECT(supports, decltype(T::supports(target{})));
ARCHPOLICY_DETAIL_DETECT(accepts, decltype(T::accepts(std::declval<const typename T::policy&>(), target{})));
ARCHPOLICY_DETAIL_DETECT(is_forced, decltype(T::is_forced));
ARCHPOLICY_DETAIL_OPTIONAL(const char*, name, nullptr);
ARCHPOLICY_DETAIL_OPTIONAL(const char*, type_class, "");
ARCHPOLICY_DETAIL_OPTIONAL(bool, ignores_suffix, false);
ARCHPOLICY_DETAIL_OPTIONAL(bool, restrict_pointers, false);
ARCHPOLICY_DETAIL_OPTIONAL(bool, block_at_launch, false);
ARCHPOLICY_DETAIL_OPTIONAL(int, shared_alignment, 0);
ARCHPOLICY_DETAIL_OPTIONAL(size_class, tuned_size, size_class::any);  // `with_size_class` adds this one.

ARCHPOLICY_DETAIL_DETECT(threads, decltype(T::threads));
ARCHPOLICY_DETAIL_DETECT(shared_bytes, decltype(T::shared_bytes));
ARCHPOLICY_DETAIL_DETECT(min_blocks, decltype(T::min_blocks));
ARCHPOLICY_DETAIL_DETECT(cluster_size, decltype(T::cluster_size));
ARCHPOLICY_DETAIL_DETECT(dependent_launch, decltype(T::dependent_launch));
ARCHPOLICY_DETAIL_DETECT(waits_in_run, decltype(T::waits_in_run));
ARCHPOLICY_DETAIL_DETECT(items, decltype(T::items));
ARCHPOLICY_DETAIL_DETECT(fields, decltype(T::fields));
ARCHPOLICY_DETAIL_DETECT(named_members, decltype(&T::archpolicy_named_members));
ARCHPOLICY_DETAIL_OPTIONAL(const char*, fields, "");
// A policy may name the fields that it once had after its present ones, and that stored rows may still give.
ARCHPOLICY_DETAIL_OPTIONAL(const char*, retired_fields, "");

// Defines `misplaces_NAME<Wrong, Right>`: the first has such a number, and the second has none.
#define ARCHPOLICY_DETAIL_MISPLACED(NAME)                                                           \
  ARCHPOLICY_DETAIL_DETECT(number_##NAME, std::enable_if_t<std::is_integral_v<decltype(T::NAME)>>); \
  template <class Wrong, class Right>                                                               \
  inline constexpr bool misplaces_##NAME = has_number_##NAME<Wrong> && !has_number_##NAME<Right>

ARCHPOLICY_DETAIL_MISPLACED(shared_bytes);
ARCHPOLICY_DETAIL_MISPLACED(min_blocks);
ARCHPOLICY_DETAIL_MISPLACED(cluster_size);
ARCHPOLICY_DETAIL_MISPLACED(dependent_launch);
ARCHPOLICY_DETAIL_MISPLACED(waits_in_run);
ARCHPOLICY_DETAIL_MISPLACED(block_at_launch);
ARCHPOLICY_DETAIL_MISPLACED(restrict_pointers);
ARCHPOLICY_DETAIL_MISPLACED(shared_alignment);

template <class Family, class = void>
inline constexpr bool has_host_only_select = false;
template <class Family>
inline constexpr bool has_host_only_select<Family, std::void_t<decltype(&Family::select)>> =
    ARCHPOLICY_DETAIL_IS_HOST_ONLY(Family::select, is_known);

// A name is ambiguous in `lookup<Family>` if the family declares it in any form: overloaded, private or as a template.
// So a member of the wrong form is an error, and is not passed over.
struct optional_functions {
  int supports;
  int accepts;
};
template <class Family>
struct lookup : std::conditional_t<std::is_final_v<Family>, any_member, Family>, optional_functions {};
ARCHPOLICY_DETAIL_DETECT(no_member_supports, decltype(&lookup<T>::supports));
ARCHPOLICY_DETAIL_DETECT(no_member_accepts, decltype(&lookup<T>::accepts));

#undef ARCHPOLICY_DETAIL_DETECT
#undef ARCHPOLICY_DETAIL_OPTIONAL
#undef ARCHPOLICY_DETAIL_MISPLACED

template <class Family>
__host__ __device__ constexpr bool supports([[maybe_unused]] target t) {
  if constexpr (has_supports<Family>) {
    return Family::supports(t);
  } else {
    static_assert(
        has_no_member_supports<Family>,
        "archpolicy: 'supports' must be a public '__host__ __device__ static constexpr bool supports(target)'");
    return true;
  }
}

template <class Family>
__host__ __device__ constexpr bool accepts([[maybe_unused]] const typename Family::policy& policy,
                                           [[maybe_unused]] target t) {
  if constexpr (has_accepts<Family>) {
    return Family::accepts(policy, t);
  } else {
    return true;
  }
}

// What a policy asks of the launcher.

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

inline constexpr int max_cluster_size = 16;

enum class misfit { none, threads, shared_bytes, min_blocks, no_clusters, cluster_size };

// The first need that a target cannot meet. The capacities of an unknown SM are a guess, so they refuse nothing here:
// `prepare` holds the policy to the device.
__host__ __device__ constexpr misfit misfit_of(const launch_needs& needs, target t) {
  if (needs.threads < 1 || needs.threads > max_threads_per_block) return misfit::threads;
  if (needs.shared_bytes < 0) return misfit::shared_bytes;
  if (needs.min_blocks < 0) return misfit::min_blocks;
  if ((needs.shared_bytes > 0 || needs.min_blocks > 0) && t.known()) {
    const limits most = t.limits();
    if (needs.shared_bytes > most.smem_per_block_optin) return misfit::shared_bytes;
    if (needs.min_blocks > blocks_per_sm(most, needs.threads, static_cast<int>(needs.shared_bytes))) {
      return misfit::min_blocks;
    }
  }
  if (needs.cluster_size == 1) return misfit::none;
  if (!t.has(feature::cluster_mapa)) return misfit::no_clusters;
  return needs.cluster_size >= 1 && needs.cluster_size <= max_cluster_size ? misfit::none : misfit::cluster_size;
}

// The checks. Each mistake is one static_assert.

// Defines `lists_NAME_rightly(policy)`: if `fields` has that name, and the policy such a member, they are in one place.
// C++17 cannot go from a word to a member, so this covers the names that the library reads. ARCHPOLICY_FIELDS covers
// all.
#define ARCHPOLICY_DETAIL_LISTS_RIGHTLY(NAME)                                                                        \
  template <class Policy,                                                                                            \
            std::enable_if_t<std::is_integral_v<decltype(Policy::NAME)> && !std::is_const_v<decltype(Policy::NAME)>, \
                             int> = 0>                                                                               \
  ARCHPOLICY_DETAIL_CONSTEXPR bool lists_##NAME##_rightly(Policy* one) {                                             \
    const int listed = position_in(Policy::fields, first_word(#NAME));                                               \
    if (listed < 0) return true;                                                                                     \
    Policy other = *one;                                                                                             \
    other.NAME = one->NAME == 0;                                                                                     \
    return detail::values_of(*one).first_difference(detail::values_of(other)) == listed;                             \
  }                                                                                                                  \
  ARCHPOLICY_DETAIL_CONSTEXPR bool lists_##NAME##_rightly(const void*) { return true; }

ARCHPOLICY_DETAIL_LISTS_RIGHTLY(threads)
ARCHPOLICY_DETAIL_LISTS_RIGHTLY(items)
ARCHPOLICY_DETAIL_LISTS_RIGHTLY(shared_bytes)
ARCHPOLICY_DETAIL_LISTS_RIGHTLY(min_blocks)
ARCHPOLICY_DETAIL_LISTS_RIGHTLY(cluster_size)
ARCHPOLICY_DETAIL_LISTS_RIGHTLY(dependent_launch)
ARCHPOLICY_DETAIL_LISTS_RIGHTLY(waits_in_run)

#undef ARCHPOLICY_DETAIL_LISTS_RIGHTLY

// `fields` may leave the last fields without a name, but it may not have a name twice, or more names than fields.
ARCHPOLICY_DETAIL_CONSTEXPR bool names_fit(const char* names, int fields) {
  int position = 0;
  for (const char* rest = names; !first_word(rest).empty(); ++position) {
    if (position_in(names, next_word(rest)) != position) return false;
  }
  return position <= fields;
}

template <class Policy>
ARCHPOLICY_DETAIL_CONSTEXPR bool fields_match_members() {
  if constexpr (!has_fields<Policy> || member_count<Policy> == 0) {
    return true;
  } else if constexpr (has_named_members<Policy>) {
    const Policy p{};
    return p.archpolicy_named_members() == detail::with_members(p, member_addresses{});
  } else {
    Policy p{};
    return names_fit(Policy::fields, detail::values_of(p).count) && detail::lists_threads_rightly(&p) &&
           detail::lists_items_rightly(&p) && detail::lists_shared_bytes_rightly(&p) &&
           detail::lists_min_blocks_rightly(&p) && detail::lists_cluster_size_rightly(&p) &&
           detail::lists_dependent_launch_rightly(&p) && detail::lists_waits_in_run_rightly(&p);
  }
}

template <class Policy>
struct checked_fields {
  static constexpr bool value = fields_match_members<Policy>();
  static_assert(value,
                "archpolicy: 'fields' must name the policy's members once each, in the order of their declaration");
};

template <class Family, class Arch, class = void>
inline constexpr bool has_constant_select = false;
template <class Family, class Arch>
inline constexpr bool has_constant_select<Family, Arch, std::enable_if_t<(void(Family::select(Arch::target)), true)>> =
    true;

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
  static constexpr bool copies_tensor_map = (std::is_same_v<Args, CUtensorMap_st> || ...);
  static constexpr bool has_tensor_map = (std::is_same_v<std::decay_t<Args>, CUtensorMap_st> || ...);
  using type = arguments<std::decay_t<Args>...>;
};

template <class Arch, class... Args>
struct run_signature<void (*)(Arch, Args...) noexcept> : run_signature<void (*)(Arch, Args...)> {};

template <class Family>
using arguments_of = typename run_signature<decltype(&Family::template run<arch<0>>)>::type;

// Checks all but `run`.
template <class Family, class Arch = current_arch>
__host__ __device__ constexpr bool has_launch_policy() {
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
  } else if constexpr (has_host_only_select<Family>) {
    static_assert(!has_host_only_select<Family>, "archpolicy: write '__host__ __device__' before 'select'");
    return false;
  } else {
    using policy = typename Family::policy;
    static_assert(!misplaces_shared_bytes<Family, policy> && !misplaces_min_blocks<Family, policy> &&
                      !misplaces_cluster_size<Family, policy> && !misplaces_dependent_launch<Family, policy> &&
                      !misplaces_waits_in_run<Family, policy>,
                  "archpolicy: 'shared_bytes', 'min_blocks', 'cluster_size', 'dependent_launch' and 'waits_in_run' are "
                  "read from the policy, and the family has one that its policy lacks. Move it there, or rename it");
    static_assert(!misplaces_block_at_launch<policy, Family> && !misplaces_restrict_pointers<policy, Family> &&
                      !misplaces_shared_alignment<policy, Family>,
                  "archpolicy: 'block_at_launch', 'restrict_pointers' and 'shared_alignment' are read from the family, "
                  "and the policy has one that its family lacks. Make it 'static constexpr' there, or rename it");
    // `select` need not make sense on a target that the family does not support.
    constexpr bool is_constant = has_constant_select<Family, Arch> || !detail::supports<Family>(Arch::target);
    static_assert(is_constant,
                  "archpolicy: 'select' must be constexpr, and give a constant for every target that it supports");
    constexpr int alignment = shared_alignment_or_default<Family>;
    static_assert(alignment >= 0 && alignment <= 1024 && (alignment & (alignment - 1)) == 0,
                  "archpolicy: 'shared_alignment' must be a power of two, up to 1024");
    return is_constant;
  }
}

template <class Family, class Arch = current_arch>
ARCHPOLICY_DETAIL_CONSTEXPR bool is_well_formed() {
  if constexpr (!has_launch_policy<Family, Arch>()) {
    return false;
  } else if constexpr (!has_run<Family>) {
    static_assert(has_run<Family>,
                  "archpolicy: a family needs one 'template <class Arch> __device__ static void run(Arch, ...)'. "
                  "Make any other template parameter a parameter of the family. For a __global__ function of your "
                  "own, call prepare<Family, kernel>()");
    return false;
  } else {
    using signature = run_signature<decltype(&Family::template run<arch<0>>)>;
    static_assert(signature::valid, "archpolicy: 'run' must be static, return void and take 'Arch' first");
    if constexpr (signature::valid) {
      static_assert(signature::by_value, "archpolicy: 'run' must take its arguments by value or by const reference");
      // The copy engine cannot read a tensor map in local memory, which is where a copy of it goes.
      static_assert(!signature::copies_tensor_map, "archpolicy: 'run' must take a CUtensorMap by const&");
      static_assert(!signature::has_tensor_map || !restrict_pointers_or_default<Family>,
                    "archpolicy: 'restrict_pointers' copies every argument, and a CUtensorMap cannot be copied. Write "
                    "your own __global__ function, with __restrict__ on the pointers and __grid_constant__ on the map");
      return signature::by_value;
    } else {
      return false;
    }
  }
}

// Holds a policy to the target of this device pass. `Sm` is there for the compiler's instantiation trace.
template <misfit Found, class Family, int Sm = pass_sm>
struct checked_fit {
  static_assert(Found != misfit::threads,
                "archpolicy: 'threads' must be from 1 to max_threads_per_block (1024), "
                "but is not for " ARCHPOLICY_DETAIL_PASS);
  static_assert(Found != misfit::shared_bytes,
                "archpolicy: 'shared_bytes' exceeds smem_per_block_optin of " ARCHPOLICY_DETAIL_PASS
                ". Size it by t.limits() or t.portable_limits()");
  static_assert(Found != misfit::min_blocks,
                "archpolicy: 'min_blocks' exceeds max_threads_per_sm, max_blocks_per_sm or smem_per_sm "
                "of " ARCHPOLICY_DETAIL_PASS ". Take it from blocks_per_sm(t.limits(), ...)");
  static_assert(Found != misfit::no_clusters,
                "archpolicy: 'cluster_size' needs feature::cluster_mapa, which " ARCHPOLICY_DETAIL_PASS
                " lacks. Ask t.has() in 'select' or 'supports'");
  static_assert(Found != misfit::cluster_size,
                "archpolicy: 'cluster_size' must be from 1 to 16, but is not for " ARCHPOLICY_DETAIL_PASS);
};

// Only a family that is tuned, or has rows, must pass this.
template <class Family>
struct checked_tunable {
  static constexpr bool value = is_tunable<typename Family::policy>();
  static_assert(value, "archpolicy: a policy that is tuned must be a struct of 1 to 20 integers, bools or enums");
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
