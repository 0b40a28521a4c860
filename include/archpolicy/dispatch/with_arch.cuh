// From the loaded target, which is known only at run time, to the instantiation that serves it.
#pragma once

#include <cuda_runtime.h>

#include <archpolicy/arch/current_arch.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {
namespace {

template <int Index, class Call>
cudaError_t with_arch_from(target code, Call& call) {
  if constexpr (Index < sizeof(compiled_archs) / sizeof(int)) {
    constexpr int number = compiled_archs[Index] / 10;
    if (code.sm != sm{number}) return detail::with_arch_from<Index + 1>(code, call);
    if constexpr (may_exist<number, suffix::a>) {
      if (code.suffix == suffix::a) return call(arch<number, suffix::a>{});
    }
    if constexpr (may_exist<number, suffix::f>) {
      if (code.suffix == suffix::f) return call(arch<number, suffix::f>{});
    }
    return call(arch<number>{});
  } else {
    return cudaErrorNoKernelImageForDevice;
  }
}

}  // namespace
}  // namespace detail

/// Returns `call(arch<...>{})` for a target that `loaded_target` gave, to host code that needs it as a constant.
/// `call` returns a `cudaError_t`, and is instantiated for each SM of the build with each suffix that the SM has.
template <class Call>
static cudaError_t with_arch(target code, Call call) {
  return detail::with_arch_from<0>(code, call);
}

ARCHPOLICY_DETAIL_END_NAMESPACE
