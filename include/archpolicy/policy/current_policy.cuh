// A family's policy in the compiler pass at hand.
#pragma once

#include <archpolicy/policy/digest.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

namespace detail {

// nvcc hands the host compiler a program without the bodies of kernels and `__device__` functions, in which a deduced
// return type of such a function has become void. So whatever sees void here is host code. The call is dependent and
// not qualified, or nvcc would refuse it.
#if ARCHPOLICY_DETAIL_VOIDS_DEVICE_RESULTS
template <class T>
__device__ auto void_on_host(T given) {
  return given;
}
template <class T>
inline constexpr bool is_host_code = std::is_void_v<decltype(void_on_host(std::conditional_t<true, int, T>{}))>;
#else
template <class T>
inline constexpr bool is_host_code = false;
#endif

namespace {

template <class Family>
constexpr bool is_compiled = is_device_pass&& supports<Family>(current_arch::target);

template <class Family>
__host__ __device__ constexpr launch_needs checked_needs() {
  if constexpr (is_compiled<Family>) {
    constexpr launch_needs needs = detail::needs_of(choose<Family>(current_arch::target).policy, current_arch::target);
    static_cast<void>(sizeof(checked_fit<misfit_of(needs, current_arch::target), Family>));
    return needs;
  } else {
    return {};
  }
}

// What the policy asks of the launcher, once it is known to fit this pass's target.
template <class Family>
constexpr launch_needs pass_needs = checked_needs<Family>();

template <class Family>
__host__ __device__ constexpr typename Family::policy pass_policy() {
  if constexpr (!has_launch_policy<Family>()) {
    return {};
  } else if constexpr (supports<Family>(current_arch::target)) {
    static_assert(pass_needs<Family>.threads >= 0);  // This makes the checks of the fit.
    return choose<Family>(current_arch::target).policy;
  } else {
    // The kernel is compiled here too, though it is never launched.
    typename Family::policy unused{};
    if constexpr (has_constant_select<Family, current_arch>) unused = Family::select(current_arch::target);
    if (unused.threads < 1 || unused.threads > max_threads_per_block) unused.threads = 1;
    return unused;
  }
}

template <class Family>
__host__ __device__ constexpr typename Family::policy checked_read() {
  if constexpr (is_host_code<Family>) {
    static_assert(has_one_policy<Family>(),
                  "archpolicy: host code reads current_policy, which differs among this file's targets. Read "
                  "plan.policy() there. If a constant, type or constexpr function outside the kernel reads it for the "
                  "kernel's sake, make that a template on the family");
  }
  return pass_policy<Family>();
}

}  // namespace
}  // namespace detail

/// The policy of this device pass, for the launch bounds and the body of your own `__global__` function. Host code
/// takes it from `plan.policy()`, and nvcc refuses a read there that could be wrong. The kernel is also compiled for
/// targets that the family does not support.
template <class Family>
static constexpr typename Family::policy current_policy = detail::checked_read<Family>();

ARCHPOLICY_DETAIL_END_NAMESPACE
