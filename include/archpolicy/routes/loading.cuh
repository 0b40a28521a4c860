// Loads the kernels of every route at a file's first call, for the reason that `load_kernel` gives.
//
// Neither CUB nor Thrust names its kernels alike from one version to the next, so this asks the driver for those of the
// file's module. A call under a capture that is thrown away would load them too, but while it lasted another thread's
// cudaDeviceSynchronize would fail.
#pragma once

#include <cstring>

#include <archpolicy/dispatch.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

// A mangled name has each namespace after its length.
inline bool is_library_kernel(const char* name) {
  return std::strstr(name, "3cub") != nullptr || std::strstr(name, "6thrust") != nullptr ||
         std::strstr(name, "10archpolicy") != nullptr;
}

// What fails here, as it does on a driver before CUDA 12.4, is left to be loaded by its first launch.
template <class Unused>
ARCHPOLICY_DETAIL_COLD void load_library_kernels() {
  target code{};
  if (!archpolicy::loaded_target<Unused>(code).ok()) return;
  const detail::outside_capture relaxed;
  cudaFunction_t probe = nullptr;
  CUmodule file = nullptr;
  unsigned count = 0;
  if (cudaGetFuncBySymbol(&probe, reinterpret_cast<const void*>(&detail::probe<Unused>)) != cudaSuccess ||
      ARCHPOLICY_DETAIL_DRIVER(cuFuncGetModule, &file, probe) != cudaSuccess ||
      ARCHPOLICY_DETAIL_DRIVER(cuModuleGetFunctionCount, &count, file) != cudaSuccess) {
    return;
  }
  auto* const kernels = new CUfunction[count];  // <vector> would add 5,000 lines to each file, and nothing here throws.
  if (ARCHPOLICY_DETAIL_DRIVER(cuModuleEnumerateFunctions, kernels, count, file) != cudaSuccess) count = 0;
  for (unsigned i = 0; i < count; ++i) {
    const char* name = "";
    ARCHPOLICY_DETAIL_DRIVER(cuFuncGetName, &name, kernels[i]);
    if (is_library_kernel(name)) ARCHPOLICY_DETAIL_DRIVER(cuFuncLoad, kernels[i]);
  }
  delete[] kernels;
}

// It does that once in each context.
template <class Unused = void>
void load_routes() {
  static detail::per_context loading;
  if (loading.is_done()) return;
  load_library_kernels<Unused>();
  loading.set_done();
}

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
