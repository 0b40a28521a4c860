// The one __global__ function. It is a template on the family and never on the target: each device pass evaluates
// `select` for itself, so N targets cost N kernels.
#pragma once

#include <archpolicy/dispatch/choice.cuh>
#include <archpolicy/dispatch/in_kernel.cuh>

namespace archpolicy::detail {

inline constexpr int max_cluster_size = 16;

// Local to the translation unit. With external linkage the linker would keep one file's entry, or under -rdc one file's
// `run`, and the other file would silently launch it with a policy that is not its own.
namespace {

// The `Arch` that `run` gets.
template <class Family>
struct family_arch : current_arch {
  static constexpr typename Family::policy policy = choose<Family>(current_arch::target).policy;
};

template <class Family>
constexpr bool is_compiled = is_device_pass&& supports<Family>(current_arch::target);

// `Sm` is there for the compiler's instantiation trace. The capacities of an unknown SM are a guess, so they refuse
// nothing here: `prepare` holds the policy to the device.
template <class Family, int Sm = pass_sm>
__host__ __device__ constexpr launch_needs checked_needs() {
  if constexpr (is_compiled<Family>) {
    constexpr target t = current_arch::target;
    constexpr launch_needs needs = needs_of(family_arch<Family>::policy, t);
    constexpr bool threads_fit = needs.threads >= 1 && needs.threads <= max_threads_per_block;
    constexpr bool shared_fits =
        needs.shared_bytes >= 0 && (!t.known() || needs.shared_bytes <= t.limits().smem_per_block_optin);
    constexpr bool blocks_fit =
        !threads_fit || !shared_fits || !t.known() ||
        (needs.min_blocks >= 0 &&
         needs.min_blocks <= blocks_per_sm(t.limits(), needs.threads, static_cast<int>(needs.shared_bytes)));
    constexpr bool has_clusters = t.has(feature::cluster_mapa);
    static_assert(threads_fit,
                  "archpolicy: 'threads' must be from 1 to max_threads_per_block (1024), "
                  "but is not for " ARCHPOLICY_DETAIL_PASS);
    static_assert(shared_fits, "archpolicy: 'shared_bytes' exceeds smem_per_block_optin of " ARCHPOLICY_DETAIL_PASS
                               ". Size it by t.limits() or t.portable_limits()");
    static_assert(blocks_fit,
                  "archpolicy: 'min_blocks' exceeds max_threads_per_sm, max_blocks_per_sm or smem_per_sm "
                  "of " ARCHPOLICY_DETAIL_PASS ". Take it from blocks_per_sm(t.limits(), ...)");
    static_assert(needs.cluster_size == 1 || has_clusters,
                  "archpolicy: 'cluster_size' needs feature::cluster_mapa, which " ARCHPOLICY_DETAIL_PASS
                  " lacks. Ask t.has() in 'select' or 'supports'");
    static_assert(!has_clusters || (needs.cluster_size >= 1 && needs.cluster_size <= max_cluster_size),
                  "archpolicy: 'cluster_size' must be from 1 to 16, but is not for " ARCHPOLICY_DETAIL_PASS);
    return needs;
  } else {
    return {};
  }
}

template <class Family>
constexpr launch_needs pass_needs = checked_needs<Family>();

}  // namespace

// Static and not in the unnamed namespace, which would add some 50 characters to the kernel's name. The driver spends
// time on each character at every launch.
template <class Family, class... Args>
static __global__ void __launch_bounds__(pass_needs<Family>.threads, pass_needs<Family>.min_blocks)
    entry([[maybe_unused]] const ARCHPOLICY_DETAIL_GRID_CONSTANT Args... args) {
  // Unevaluated. In an unnamed namespace, nvcc would warn that the `run` whose signature was read is never referenced.
  static_cast<void>(noexcept(Family::run(arch<0>{}, args...)));
  if constexpr (is_compiled<Family>) {
    constexpr launch_needs needs = pass_needs<Family>;
    if constexpr (needs.dependent_launch && !needs.waits_in_run) wait_for_previous_kernel(current_arch{});
    Family::run(family_arch<Family>{}, args...);
  }
}

template <class Family, class... Args>
static const void* entry_of(arguments<Args...>) {
  return reinterpret_cast<const void*>(&entry<Family, Args...>);
}

}  // namespace archpolicy::detail
