// Makes a Hopper card answer as EMULATED_CARD does, and refuse the launches that it would. The linker sends each call
// that has a `WRAP` here, and `__real_NAME` is the runtime's own.
//
// With ARCHPOLICY_EMULATE_SPEED in the environment, the program also gets no more SMs than the card has, and each holds
// no more blocks than the card's would. Clocks, caches and memory stay Hopper's.
#include <cuda.h>
#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <vector>

#include "cards.hpp"
#include "support/green_context.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier)
#define WRAP(NAME, ...)                              \
  extern "C" cudaError_t __real_##NAME(__VA_ARGS__); \
  extern "C" cudaError_t __wrap_##NAME(__VA_ARGS__)

extern "C" cudaError_t __real_cudaGetDriverEntryPointByVersion(const char*, void**, unsigned, unsigned long long,
                                                               cudaDriverEntryPointQueryResult*);
extern "C" cudaError_t __real_cudaDeviceGetAttribute(int*, cudaDeviceAttr, int);
extern "C" cudaError_t __real_cudaFuncGetAttributes(cudaFuncAttributes*, const void*);

namespace {

constexpr emulate::card card = emulate::card_named(EMULATED_CARD);
constexpr emulate::card hopper{"Hopper", 90, 0, 0, 16};

bool emulates_speed() {
  static const bool is_set = std::getenv("ARCHPOLICY_EMULATE_SPEED") != nullptr;
  return is_set;
}

CUgreenCtx whole_card = nullptr;

// The first call makes the green context. Its size is the card's, rounded down to the 8 SMs by which Hopper is divided.
int sm_count() {
  static const int count = [] {
    int all = 0;
    __real_cudaDeviceGetAttribute(&all, cudaDevAttrMultiProcessorCount, 0);
    if (!emulates_speed() || card.sm_count >= all) return std::min(all, card.sm_count);
    const test::green_context part(card.sm_count / 8 * 8);
    part.make_current();
    whole_card = part.handle();
    return part.sm_count();
  }();
  return count;
}

void* find_on_hopper(const char* name) {
  void* found = nullptr;
  __real_cudaGetDriverEntryPointByVersion(name, &found, 12040, cudaEnableLegacyStream, nullptr);
  return found;
}

CUresult set_on_hopper(CUfunction_attribute which, int value, CUkernel handle) {
  return reinterpret_cast<decltype(&cuKernelSetAttribute)>(find_on_hopper("cuKernelSetAttribute"))(which, value, handle,
                                                                                                   0);
}

// Kernels are known by their entry in the host's code, and by the driver's handle for that.
struct registry {
  std::recursive_mutex guard;
  std::map<const void*, emulate::kernel*> known;
};
registry& kernels() {
  static auto* const all = new registry;  // Calls may come from any static constructor or destructor.
  return *all;
}

// On Hopper each may have all the shared memory, so that a launch can be padded. It is null if the kernel cannot load.
emulate::kernel* kernel_of(const void* entry) {
  const std::lock_guard lock(kernels().guard);
  if (const auto found = kernels().known.find(entry); found != kernels().known.end()) return found->second;
  cudaFuncAttributes a{};
  cudaKernel_t handle = nullptr;
  if (__real_cudaFuncGetAttributes(&a, entry) != cudaSuccess || cudaGetKernel(&handle, entry) != cudaSuccess)
    return nullptr;
  const int static_bytes = static_cast<int>(a.sharedSizeBytes);
  set_on_hopper(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, hopper.limits().smem_per_block_optin - static_bytes,
                handle);
  auto* const fresh = new emulate::kernel{a.numRegs, static_bytes, a.maxThreadsPerBlock,
                                          emulate::shared_bytes_without_opt_in - static_bytes};
  return kernels().known[entry] = kernels().known[handle] = fresh;
}

CUresult set_kernel_attribute(CUfunction_attribute which, int value, CUkernel handle, CUdevice) {
  emulate::kernel* const k = kernel_of(handle);
  if (k == nullptr || which != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
    return set_on_hopper(which, value, handle);
  return emulate::opt_in(card, *k, value) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

// The green context that stands for the card is no part of it.
CUresult get_green_context(CUstream stream, CUgreenCtx* green) {
  static void* const on_hopper = find_on_hopper("cuStreamGetGreenCtx");
  const CUresult result = reinterpret_cast<decltype(&cuStreamGetGreenCtx)>(on_hopper)(stream, green);
  if (result == CUDA_SUCCESS && *green == whole_card) *green = nullptr;
  return result;
}

// A launch that the card would refuse gets more shared memory than Hopper has. So the runtime refuses it too, and notes
// the error.
void adjust(cudaLaunchConfig_t& launch, const void* entry) {
  const emulate::kernel* const k = kernel_of(entry);
  if (k == nullptr) return;
  const archpolicy::limits host = hopper.limits();
  if (emulate::refusal(card, *k, launch) != nullptr) {
    launch.dynamicSmemBytes = host.smem_per_sm;
  } else if (emulates_speed()) {
    const int threads = emulate::threads_of(launch);
    const int blocks = emulate::blocks_per_sm(card, *k, threads, launch.dynamicSmemBytes);
    if (emulate::blocks_per_sm(hopper, *k, threads, launch.dynamicSmemBytes) <= blocks) return;
    // The least padding under which one more block does not fit. Whole lines keep the size's remainder.
    const int least = host.smem_per_sm / (blocks + 1) - host.reserved_smem_per_block + 1 - k->static_bytes;
    launch.dynamicSmemBytes += (least - launch.dynamicSmemBytes + 127) / 128 * 128;
  }
}

// Such a launch is given a grid that is too large for Hopper too.
bool is_too_large_to_cooperate(const cudaLaunchConfig_t& launch, const void* entry) {
  const emulate::kernel* const k = kernel_of(entry);
  const bool cooperates =
      std::any_of(launch.attrs, launch.attrs + launch.numAttrs, [](const cudaLaunchAttribute& each) {
        return each.id == cudaLaunchAttributeCooperative && each.val.cooperative != 0;
      });
  if (k == nullptr || !cooperates) return false;
  const long long resident =
      1LL * sm_count() * emulate::blocks_per_sm(card, *k, emulate::threads_of(launch), launch.dynamicSmemBytes);
  return 1LL * launch.gridDim.x * launch.gridDim.y * launch.gridDim.z > resident;
}

}  // namespace

WRAP(cudaGetDeviceCount, int* count) {
  const cudaError_t code = __real_cudaGetDeviceCount(count);
  if (code == cudaSuccess) sm_count();
  return code;
}

WRAP(cudaGetDeviceProperties, cudaDeviceProp* p, int device) {
  const cudaError_t code = __real_cudaGetDeviceProperties(p, device);
  if (code == cudaSuccess) emulate::describe(card, sm_count(), *p);
  return code;
}

WRAP(cudaDeviceGetAttribute, int* value, cudaDeviceAttr which, int device) {
  const cudaError_t code = __real_cudaDeviceGetAttribute(value, which, device);
  if (const int own = code == cudaSuccess ? emulate::attribute_of(card, sm_count(), which) : -1; own >= 0) *value = own;
  return code;
}

// CUB picks its tuning by `ptxVersion`, which for a target after Hopper nvcc_as.py has changed.
WRAP(cudaFuncGetAttributes, cudaFuncAttributes* a, const void* entry) {
  const cudaError_t code = __real_cudaFuncGetAttributes(a, entry);
  if (code != cudaSuccess) return code;
  if (card.sm > hopper.sm && a->ptxVersion == hopper.sm) a->ptxVersion = card.sm;
  a->binaryVersion = card.sm;
  if (const emulate::kernel* const k = kernel_of(entry)) a->maxDynamicSharedSizeBytes = k->max_dynamic_bytes;
  return code;
}

WRAP(cudaFuncSetAttribute, const void* entry, cudaFuncAttribute which, int value) {
  emulate::kernel* const k = kernel_of(entry);
  if (k == nullptr || which != cudaFuncAttributeMaxDynamicSharedMemorySize)
    return __real_cudaFuncSetAttribute(entry, which, value);
  const int on_hopper = hopper.limits().smem_per_block_optin - k->static_bytes;
  return __real_cudaFuncSetAttribute(entry, which, emulate::opt_in(card, *k, value) ? on_hopper : on_hopper + 1);
}

WRAP(cudaGetDriverEntryPointByVersion, const char* name, void** function, unsigned version, unsigned long long flags,
     cudaDriverEntryPointQueryResult* result) {
  const cudaError_t code = __real_cudaGetDriverEntryPointByVersion(name, function, version, flags, result);
  if (std::strcmp(name, "cuKernelSetAttribute") == 0) *function = reinterpret_cast<void*>(set_kernel_attribute);
  if (std::strcmp(name, "cuStreamGetGreenCtx") == 0) *function = reinterpret_cast<void*>(get_green_context);
  return code;
}

WRAP(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int* blocks, const void* entry, int threads,
     std::size_t dynamic_bytes, unsigned flags) {
  const emulate::kernel* const k = kernel_of(entry);
  if (k == nullptr)
    return __real_cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, entry, threads, dynamic_bytes, flags);
  *blocks = emulate::blocks_per_sm(card, *k, threads, dynamic_bytes);
  return cudaSuccess;
}

WRAP(cudaOccupancyMaxActiveBlocksPerMultiprocessor, int* blocks, const void* entry, int threads,
     std::size_t dynamic_bytes) {
  return __wrap_cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, entry, threads, dynamic_bytes, 0);
}

WRAP(cudaOccupancyMaxPotentialClusterSize, int* size, const void* entry, const cudaLaunchConfig_t* launch) {
  const cudaError_t code = __real_cudaOccupancyMaxPotentialClusterSize(size, entry, launch);
  if (code == cudaSuccess) *size = std::min(*size, card.max_cluster_size);
  return code;
}

WRAP(cudaLaunchKernelExC, const cudaLaunchConfig_t* given, const void* entry, void** arguments) {
  // CUB 3.0 asks for a dependent launch on any GPU, and one without that feature ignores the request.
  std::vector<cudaLaunchAttribute> attributes(given->attrs, given->attrs + given->numAttrs);
  for (cudaLaunchAttribute& each : attributes) {
    if (each.id == cudaLaunchAttributeProgrammaticStreamSerialization &&
        !archpolicy::target{{card.sm}}.has(archpolicy::feature::griddepcontrol)) {
      each.val.programmaticStreamSerializationAllowed = 0;
    }
  }
  cudaLaunchConfig_t launch = *given;
  launch.attrs = attributes.data();
  if (is_too_large_to_cooperate(launch, entry)) launch.gridDim = dim3(1 << 20);
  adjust(launch, entry);
  return __real_cudaLaunchKernelExC(&launch, entry, arguments);
}

// A `<<<>>>` becomes these two.
WRAP(__cudaGetKernel, cudaKernel_t* handle, const void* entry) {
  const cudaError_t code = __real___cudaGetKernel(handle, entry);
  if (code != cudaSuccess) return code;
  const std::lock_guard lock(kernels().guard);
  kernels().known[*handle] = kernel_of(entry);
  return code;
}

WRAP(__cudaLaunchKernel, cudaKernel_t handle, dim3 grid, dim3 block, void** arguments, std::size_t dynamic_bytes,
     cudaStream_t stream) {
  cudaLaunchConfig_t launch{grid, block, dynamic_bytes, stream, nullptr, 0};
  adjust(launch, handle);
  return __real___cudaLaunchKernel(handle, grid, block, arguments, launch.dynamicSmemBytes, stream);
}
// NOLINTEND(bugprone-reserved-identifier)
