// The target of the compiler pass at hand. No other file reads nvcc's architecture macros.
#pragma once

#include <archpolicy/arch.hpp>

#if !defined(__CUDACC__) || !defined(__CUDA_ARCH_LIST__)
#error \
    "archpolicy: this header needs nvcc. Host-only code can include <archpolicy/arch.hpp> and <archpolicy/status.hpp>."
#endif

#define ARCHPOLICY_DETAIL_QUOTE_TOKENS(...) #__VA_ARGS__
#define ARCHPOLICY_DETAIL_QUOTE(...) ARCHPOLICY_DETAIL_QUOTE_TOKENS(__VA_ARGS__)

// For messages, which a static_assert takes only as literals.
#define ARCHPOLICY_DETAIL_PASS "the target with __CUDA_ARCH__ " ARCHPOLICY_DETAIL_QUOTE(__CUDA_ARCH__)

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
#define ARCHPOLICY_DETAIL_GRID_CONSTANT __grid_constant__
#else
#define ARCHPOLICY_DETAIL_GRID_CONSTANT
#endif

namespace archpolicy {

/// A target as a type. A device function that depends on the target takes one as its `Arch` parameter, so that
/// separate compilation cannot merge its versions.
template <int Sm, suffix Suffix = suffix::none>
struct arch {
  static constexpr archpolicy::target target{{Sm}, Suffix};
};

namespace detail {

// None of these is inline: each translation unit has its own.
constexpr int compiled_archs[] = {__CUDA_ARCH_LIST__};

#if defined(__CUDA_ARCH__)
constexpr bool is_device_pass = true;
constexpr int pass_sm = __CUDA_ARCH__ / 10;
#else
constexpr bool is_device_pass = false;
constexpr int pass_sm = compiled_archs[0] / 10;
#endif

// Before nvcc 12.9, an `a` target shows only in its own FEAT macro.
#if defined(__CUDA_ARCH_SPECIFIC__) || defined(__CUDA_ARCH_FEAT_SM90_ALL) || defined(__CUDA_ARCH_FEAT_SM100_ALL) || \
    defined(__CUDA_ARCH_FEAT_SM101_ALL) || defined(__CUDA_ARCH_FEAT_SM120_ALL)
constexpr suffix pass_suffix = suffix::a;
#elif defined(__CUDA_ARCH_FAMILY_SPECIFIC__)
constexpr suffix pass_suffix = suffix::f;
#else
constexpr suffix pass_suffix = suffix::none;
#endif

}  // namespace detail

/// The `Arch` of this device pass, for kernels that are not families. In the host pass it is the oldest SM compiled
/// for, so that device code parses: host code that wants to know what runs calls `loaded_target`.
using current_arch = arch<detail::pass_sm, detail::pass_suffix>;

}  // namespace archpolicy
