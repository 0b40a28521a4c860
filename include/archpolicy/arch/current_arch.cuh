// The target of the compiler pass at hand.
#pragma once

#include <archpolicy/arch.hpp>

#ifndef ARCHPOLICY_DETAIL_ARCH_LIST
#error \
    "archpolicy: this header needs nvcc, NVRTC, or clang 22 or later in CUDA mode. Host-only code can include <archpolicy/arch.hpp> and <archpolicy/status.hpp>."
#endif

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// A target as a type. A device function that depends on the target takes one as its `Arch` parameter, so that
/// separate compilation cannot merge its versions.
template <int Sm, suffix Suffix = suffix::none>
struct arch {
  static constexpr archpolicy::target target{{Sm}, Suffix};
};

namespace detail {

// None of these is inline: each translation unit has its own.
constexpr int compiled_archs[] = {ARCHPOLICY_DETAIL_ARCH_LIST};
constexpr bool is_device_pass = ARCHPOLICY_DETAIL_PASS_SM != 0;
constexpr int pass_sm = is_device_pass ? ARCHPOLICY_DETAIL_PASS_SM : compiled_archs[0] / 10;
constexpr suffix pass_suffix = suffix::ARCHPOLICY_DETAIL_PASS_SUFFIX;

// The host's pass is told the SMs of the build, but not their suffixes.
template <int Sm, suffix Suffix>
inline constexpr bool may_exist = target{{Sm}, Suffix}.known() || !is_known(sm{Sm});

}  // namespace detail

/// The `Arch` of this device pass, for kernels that are not families. In the host pass it is the oldest SM compiled
/// for, so that device code parses: host code that wants to know what runs calls `loaded_target`.
using current_arch = arch<detail::pass_sm, detail::pass_suffix>;

ARCHPOLICY_DETAIL_END_NAMESPACE
