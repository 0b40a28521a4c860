// The one __global__ function. It is a template on the family and never on the target: each device pass evaluates
// `select` for itself, so N targets cost N kernels.
#pragma once

#include <archpolicy/dispatch/in_kernel.cuh>
#include <archpolicy/policy/choice.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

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

template <class Family>
__host__ __device__ constexpr launch_needs checked_needs() {
  if constexpr (is_compiled<Family>) {
    constexpr launch_needs needs = detail::needs_of(family_arch<Family>::policy, current_arch::target);
    static_cast<void>(sizeof(checked_fit<misfit_of(needs, current_arch::target), Family>));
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

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
