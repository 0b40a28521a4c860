// Whether a stream may have only some of the card's SMs.
#pragma once

#include <archpolicy/runtime/driver.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// That is any stream of a green context, since asking for its count of SMs would cost each call half a microsecond. A
// null stream is that of the current context. The stream may be capturing.
ARCHPOLICY_DETAIL_OWN_RUNTIME ARCHPOLICY_DETAIL_NOINLINE inline bool has_part_of_card(cudaStream_t stream) {
  static void* const get_context = find_in_driver("cuStreamGetGreenCtx");
  CUgreenCtx green = nullptr;
  return detail::call_driver<decltype(cuStreamGetGreenCtx)>(get_context, stream, &green) == cudaSuccess &&
         green != nullptr;
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
