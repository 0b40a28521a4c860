// Asks the loaded binary which target it holds.
//
// Nothing else can tell. The device's compute capability is not the code's, __CUDA_ARCH_LIST__ lacks suffixes and real
// targets, and ptxVersion drops the suffix and is wrong under -rdc and -dlto. So an empty kernel carries its target in
// its launch bounds, and the host reads them back. That takes no launch, copy or synchronisation, and works inside a
// stream capture.
#pragma once

#include <archpolicy/arch/current_arch.cuh>
#include <archpolicy/runtime/device.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

namespace detail {

static_assert(pass_sm * 4 + 3 <= max_threads_per_block, "archpolicy: the probe cannot carry an SM above 255");

// Local to the translation unit, or the linker would let one file's probe answer for another's images.
namespace {

// A template, so that a file that never asks holds no probe.
template <class Unused>
__global__ void __launch_bounds__(pass_sm * 4 + static_cast<int>(pass_suffix)) probe() {}

template <class Unused>
status no_image(cudaError_t code, const device& gpu) {
  static_cast<void>(cudaGetLastError());
  const char* cause = code == cudaErrorJitCompilationDisabled  ? "only PTX fits, and JIT compilation is disabled"
                      : code == cudaErrorUnsupportedPtxVersion ? "only PTX fits, and it is too new for the driver"
                      : code == cudaErrorJitCompilerNotFound   ? "only PTX fits, and the driver has no JIT compiler"
                                                               : "none of its images fits";
  text list;
  for (const int compiled : compiled_archs) list.append(" compute_%d", compiled / 10);
  const int n = gpu.sm.number;
  return status::error(code,
                       "no kernel image for %s (sm_%d): this file was compiled for%s, and %s. "
                       "Add -gencode arch=compute_%d,code=sm_%d, or %d to CUDA_ARCHITECTURES",
                       gpu.name, n, list.c_str(), cause, n, n, n);
}

}  // namespace
}  // namespace detail

/// The target whose code the current device runs for this translation unit. Cached for each device.
template <class Unused = void>
[[nodiscard]] static status loaded_target(target& result) {
  device gpu;
  if (status found = current_device(gpu); !found.ok()) return found;

  static detail::device_cache<target> cache;
  const target* cached = nullptr;
  status probed = cache.find(gpu.id, cached, [&gpu](target& fresh) {
    cudaFuncAttributes attributes{};
    const cudaError_t code = cudaFuncGetAttributes(&attributes, detail::probe<Unused>);
    if (code == cudaErrorNoKernelImageForDevice || code == cudaErrorInvalidDeviceFunction ||
        code == cudaErrorJitCompilationDisabled || code == cudaErrorUnsupportedPtxVersion ||
        code == cudaErrorJitCompilerNotFound) {
      return detail::no_image<Unused>(code, gpu);
    }
    fresh = {{attributes.maxThreadsPerBlock / 4}, static_cast<suffix>(attributes.maxThreadsPerBlock % 4)};
    return status::from_cuda(code, "cannot load this file's kernels");
  });
  if (probed.ok()) result = *cached;
  return probed;
}

ARCHPOLICY_DETAIL_END_NAMESPACE
