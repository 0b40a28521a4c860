// The driver's own functions, found through the runtime, so that a program need not link libcuda. Unlike the runtime's,
// they never replace or erase the thread's last error, which may be one that the program has yet to read.
#pragma once

#include <cuda.h>
#include <cuda_runtime.h>

#include <archpolicy/core/compiler.hpp>

#if CUDART_VERSION < 12050
#error "archpolicy: launching kernels needs CUDA 12.5 or later"
#endif

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// The oldest version that has every function that we call, with today's signature. An older driver lacks a few.
inline constexpr int driver_api_version = 12040;

ARCHPOLICY_DETAIL_OWN_RUNTIME ARCHPOLICY_DETAIL_COLD inline void* find_in_driver(const char* name) {
  int version = 0;
  if (cudaDriverGetVersion(&version) != cudaSuccess) return nullptr;
  if (version > driver_api_version) version = driver_api_version;
  void* found = nullptr;
  const cudaError_t code = cudaGetDriverEntryPointByVersion(name, &found, version, cudaEnableLegacyStream, nullptr);
  return code == cudaSuccess ? found : nullptr;
}

// The driver and the runtime give their errors the same numbers.
template <class Function, class... Args>
cudaError_t call_driver(void* function, Args... args) {
  if (function == nullptr) return cudaErrorCallRequiresNewerDriver;
  return static_cast<cudaError_t>(reinterpret_cast<Function*>(function)(args...));
}

// This looks the function up at each call, which takes about a microsecond.
#define ARCHPOLICY_DETAIL_DRIVER(NAME, ...) \
  ::archpolicy::detail::call_driver<decltype(NAME)>(::archpolicy::detail::find_in_driver(#NAME), __VA_ARGS__)

// While it lives, this thread may make calls that a capture in any thread would otherwise forbid.
class outside_capture {
 public:
  ARCHPOLICY_DETAIL_OWN_RUNTIME outside_capture() { static_cast<void>(cudaThreadExchangeStreamCaptureMode(&mode_)); }
  outside_capture(const outside_capture&) = delete;
  outside_capture& operator=(const outside_capture&) = delete;
  ARCHPOLICY_DETAIL_OWN_RUNTIME ~outside_capture() { static_cast<void>(cudaThreadExchangeStreamCaptureMode(&mode_)); }

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
