// The physical GPU and its capacities.
#pragma once

#include <archpolicy/arch.hpp>
#include <archpolicy/runtime/device_cache.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// A GPU as its driver describes it. It says nothing of instructions: those belong to the loaded target.
struct ARCHPOLICY_DETAIL_RELEASE_TAG device {
  int id = -1;
  const char* name = "";  ///< Valid for the life of the program.
  archpolicy::sm sm{};
  int sm_count = 0;
  int l2_bytes = 0;
  int max_threads_per_sm = 0;
  int smem_per_sm = 0;
  int smem_per_block_optin = 0;
};

/// A GPU that is not at hand, for asking which path a problem would take there. Its other capacities are the table's.
constexpr device described_device(sm gpu, int sm_count, int l2_bytes, const char* name = "a described GPU") {
  const limits most = limits_of(gpu);
  return {-1, name, gpu, sm_count, l2_bytes, most.max_threads_per_sm, most.smem_per_sm, most.smem_per_block_optin};
}

namespace detail {

ARCHPOLICY_DETAIL_OWN_RUNTIME ARCHPOLICY_DETAIL_COLD inline status no_device(cudaError_t code) {
  static_cast<void>(cudaGetLastError());
  int driver = 0;
  static_cast<void>(cudaDriverGetVersion(&driver));
  if (code == cudaErrorNoDevice) return status::error(code, "no GPU: the CUDA driver sees no device");
  if (driver == 0 || code == cudaErrorStubLibrary) return status::error(code, "no GPU: no CUDA driver is installed");
  if (code == cudaErrorInsufficientDriver) {
    return status::error(code, "the driver supports CUDA %d.%d, too old for this program's CUDA %d.%d runtime",
                         driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
  }
  return status::from_cuda(code, "cannot use the GPU");
}

ARCHPOLICY_DETAIL_OWN_RUNTIME inline bool has_one_device() {
  static const bool answer = [] {
    int count = 0;
    return cudaGetDeviceCount(&count) == cudaSuccess && count == 1;
  }();
  return answer;
}

// Asking costs more than the rest of a launch's checks together, and with one device there is nothing to ask.
ARCHPOLICY_DETAIL_OWN_RUNTIME inline status current_device_id(int& id) {
  id = 0;
  const cudaError_t code = has_one_device() ? cudaSuccess : cudaGetDevice(&id);
  return code == cudaSuccess ? status() : no_device(code);
}

struct named_device {
  device facts;
  text name;
};

}  // namespace detail

/// Describes the calling thread's current device, or says that there is no GPU or no driver.
[[nodiscard]] ARCHPOLICY_DETAIL_OWN_RUNTIME inline status current_device(device& result) {
  int id = 0;
  if (status found = detail::current_device_id(id); !found.ok()) return found;

  static detail::device_cache<detail::named_device> cache;
  const detail::named_device* cached = nullptr;
  status described = cache.find(id, cached, [id](detail::named_device& fresh) {
    cudaDeviceProp p{};
    if (const cudaError_t code = cudaGetDeviceProperties(&p, id); code != cudaSuccess) return detail::no_device(code);
    fresh.name.append(p.name);
    fresh.facts.id = id;
    fresh.facts.sm = {p.major * 10 + p.minor};
    fresh.facts.sm_count = p.multiProcessorCount;
    fresh.facts.l2_bytes = p.l2CacheSize;
    fresh.facts.max_threads_per_sm = p.maxThreadsPerMultiProcessor;
    fresh.facts.smem_per_sm = static_cast<int>(p.sharedMemPerMultiprocessor);
    fresh.facts.smem_per_block_optin = static_cast<int>(p.sharedMemPerBlockOptin);
    return status();
  });
  if (!described.ok()) return described;
  result = cached->facts;
  result.name = cached->name.c_str();
  return {};
}

ARCHPOLICY_DETAIL_END_NAMESPACE
