// Work that is done once in each context. Kernels are loaded into a context, and cudaDeviceReset makes a new one.
#pragma once

#include <archpolicy/runtime/device_cache.hpp>
#include <archpolicy/runtime/driver.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// It is -1 on a thread that has no context yet.
ARCHPOLICY_DETAIL_OWN_RUNTIME inline long long current_context_id() {
  static void* const get_id = find_in_driver("cuCtxGetId");
  unsigned long long id = 0;
  const cudaError_t code = detail::call_driver<decltype(cuCtxGetId)>(get_id, CUcontext{}, &id);
  return code == cudaSuccess ? static_cast<long long>(id) : -1;
}

// It is constant-initialised. Threads that race each do the work.
class per_context {
 public:
  // Nothing is done on a thread that has no context yet.
  ARCHPOLICY_DETAIL_OWN_RUNTIME bool is_done() const {
    const long long id = current_context_id();
    return id >= 0 && done_.peek(id) != nullptr;
  }

  ARCHPOLICY_DETAIL_OWN_RUNTIME ARCHPOLICY_DETAIL_COLD void set_done() {
    const bool* unused = nullptr;
    if (const long long id = current_context_id(); id >= 0) done_.find(id, unused, [](bool&) { return status(); });
  }

 private:
  device_cache<bool> done_;
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
