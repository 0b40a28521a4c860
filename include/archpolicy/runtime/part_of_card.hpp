// Whether a stream has only some of the card's SMs.
#pragma once

#include <archpolicy/runtime/device.hpp>
#include <archpolicy/runtime/driver.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// A null stream is that of the current context. The stream may be capturing.
ARCHPOLICY_DETAIL_OWN_RUNTIME ARCHPOLICY_DETAIL_NOINLINE inline bool has_part_of_card(cudaStream_t stream) {
  static void* const get_context = find_in_driver("cuStreamGetGreenCtx");
  CUgreenCtx green = nullptr;
  if (detail::call_driver<decltype(cuStreamGetGreenCtx)>(get_context, stream, &green) != cudaSuccess ||
      green == nullptr)
    return false;
  static void* const get_resource = find_in_driver("cuGreenCtxGetDevResource");
  CUdevResource part{};
  device gpu;
  return detail::call_driver<decltype(cuGreenCtxGetDevResource)>(get_resource, green, &part, CU_DEV_RESOURCE_TYPE_SM) ==
             cudaSuccess &&
         current_device(gpu).ok() && static_cast<int>(part.sm.smCount) < gpu.sm_count;
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
