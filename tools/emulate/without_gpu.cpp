// Stands in for the CUDA runtime where there is no GPU. It answers as the card does whose SM the program's one cubin is
// for, takes each kernel's resources from that cubin, and refuses the launches that the card would. No kernel runs. The
// program is compiled with --no-compress.
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <elf.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>

#include "cards.hpp"

namespace {

using kernels_by_name = std::map<std::string, emulate::kernel>;

struct state {
  const emulate::card* card = nullptr;
  std::map<const void*, emulate::kernel> kernels;
  const char* why = "";  // Of the last refusal.
};
state& all() {
  static state one;  // Kernels are registered by static constructors.
  return one;
}
const emulate::card& card() { return *all().card; }

template <class T>
T read(const char* at) {
  T value;
  std::memcpy(&value, at, sizeof(T));
  return value;
}

// A section `.nv.info` is a list of attributes: a format, a kind, and then a value or the size of one.
template <class Visit>
void for_each_attribute(const char* at, std::size_t bytes, Visit visit) {
  constexpr int sized_format = 4;
  for (const char* const end = at + bytes; at < end;) {
    const int size = at[0] == sized_format ? read<std::uint16_t>(at + 2) : 0;
    visit(static_cast<unsigned char>(at[1]), at + 4);
    at += 4 + size;
  }
}

kernels_by_name read_cubin(const char* file) {
  constexpr int max_threads_attribute = 0x05;
  constexpr int registers_attribute = 0x2f;
  const auto header = read<Elf64_Ehdr>(file);
  const auto section = [&](std::size_t i) { return read<Elf64_Shdr>(file + header.e_shoff + i * sizeof(Elf64_Shdr)); };
  kernels_by_name found;
  for (std::size_t i = 0; i < header.e_shnum; ++i) {
    const Elf64_Shdr each = section(i);
    const std::string name = file + section(header.e_shstrndx).sh_offset + each.sh_name;
    const auto after = [&](std::string_view prefix) {
      return name.rfind(prefix, 0) == 0 ? name.substr(prefix.size()) : "";
    };
    if (const std::string kernel = after(".nv.shared."); !kernel.empty() && each.sh_size > 0) {
      // On a card with clusters, the section begins with what the system reserves.
      const int reserved = card().max_cluster_size > 1 ? card().limits().reserved_smem_per_block : 0;
      found[kernel].static_bytes = static_cast<int>(each.sh_size) - reserved;
    }
    if (name.rfind(".nv.info", 0) != 0) continue;
    for_each_attribute(file + each.sh_offset, each.sh_size, [&](int kind, const char* value) {
      if (kind == max_threads_attribute) {
        found[after(".nv.info.")].max_threads = read<int>(value) * read<int>(value + 4) * read<int>(value + 8);
      } else if (kind == registers_attribute) {
        const Elf64_Shdr symbols = section(each.sh_link);
        const auto symbol = read<Elf64_Sym>(file + symbols.sh_offset + read<unsigned>(value) * sizeof(Elf64_Sym));
        found[file + section(symbols.sh_link).sh_offset + symbol.st_name].registers = read<int>(value + 4);
      }
    });
  }
  return found;
}

CUresult set_kernel_attribute(CUfunction_attribute which, int value, CUkernel handle, CUdevice) {
  const bool fits = which != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES ||
                    emulate::opt_in(card(), all().kernels.at(handle), value);
  return fits ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
CUresult get_context_id(CUcontext, unsigned long long* id) { return *id = 0, CUDA_SUCCESS; }
CUresult get_green_context(CUstream, CUgreenCtx* green) { return *green = nullptr, CUDA_SUCCESS; }
CUresult get_device(CUdevice* device) { return *device = 0, CUDA_SUCCESS; }

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

// The wrapper points to a fatbin of one entry. That has the size of its header at byte 4, and its SM at byte 28.
void** __cudaRegisterFatBinary(void* wrapper) {
  const char* const fatbin = read<const char*>(static_cast<const char*>(wrapper) + 8);
  const char* const entry = fatbin + read<std::uint16_t>(fatbin + 6);
  for (const emulate::card& each : emulate::cards) {
    if (each.sm == read<int>(entry + 28)) all().card = &each;
  }
  if (all().card == nullptr) std::abort();
  return reinterpret_cast<void**>(new kernels_by_name(read_cubin(entry + read<std::uint32_t>(entry + 4))));
}
void __cudaRegisterFunction(void** file, const char* entry, char*, const char* name, int, uint3*, uint3*, dim3*, dim3*,
                            int*) {
  emulate::kernel& k = all().kernels[entry] = reinterpret_cast<kernels_by_name*>(file)->at(name);
  k.max_dynamic_bytes = emulate::shared_bytes_without_opt_in - k.static_bytes;
}
void __cudaRegisterFatBinaryEnd(void**) {}
void __cudaUnregisterFatBinary(void** file) { delete reinterpret_cast<kernels_by_name*>(file); }
char __cudaInitModule(void**) { return 1; }

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* launch, const void* entry, void**) {
  const char* const why = emulate::refusal(card(), all().kernels.at(entry), *launch);
  if (why == nullptr) return cudaSuccess;
  all().why = why;
  return cudaErrorInvalidConfiguration;
}
const char* cudaGetErrorString(cudaError_t) { return all().why; }
const char* cudaGetErrorName(cudaError_t) { return card().name; }

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* a, const void* entry) {
  const emulate::kernel& k = all().kernels.at(entry);
  *a = {};
  a->numRegs = k.registers;
  a->sharedSizeBytes = k.static_bytes;
  a->maxThreadsPerBlock = k.max_threads;
  return cudaSuccess;
}
cudaError_t cudaGetKernel(cudaKernel_t* handle, const void* entry) {
  return *handle = static_cast<cudaKernel_t>(const_cast<void*>(entry)), cudaSuccess;
}
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* entry, int threads,
                                                          std::size_t bytes) {
  return *blocks = emulate::blocks_per_sm(card(), all().kernels.at(entry), threads, bytes), cudaSuccess;
}
cudaError_t cudaOccupancyMaxPotentialClusterSize(int* size, const void*, const cudaLaunchConfig_t*) {
  return *size = card().max_cluster_size, cudaSuccess;
}
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* p, int) {
  *p = {};
  return emulate::describe(card(), card().sm_count, *p), cudaSuccess;
}
cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned, unsigned long long,
                                             cudaDriverEntryPointQueryResult*) {
  const std::map<std::string, void*> known{{"cuKernelSetAttribute", reinterpret_cast<void*>(set_kernel_attribute)},
                                           {"cuCtxGetId", reinterpret_cast<void*>(get_context_id)},
                                           {"cuStreamGetGreenCtx", reinterpret_cast<void*>(get_green_context)},
                                           {"cuCtxGetDevice", reinterpret_cast<void*>(get_device)}};
  return *function = known.at(name), cudaSuccess;
}
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t, cudaStreamCaptureStatus* capture, unsigned long long*, cudaGraph_t*,
                                     const cudaGraphNode_t**, const cudaGraphEdgeData**, std::size_t*) {
  return *capture = cudaStreamCaptureStatusNone, cudaSuccess;
}
cudaError_t cudaDriverGetVersion(int* version) { return *version = CUDART_VERSION, cudaSuccess; }
cudaError_t cudaGetDeviceCount(int* count) { return *count = 1, cudaSuccess; }
cudaError_t cudaGetDevice(int* id) { return *id = 0, cudaSuccess; }
cudaError_t cudaGetLastError() { return cudaSuccess; }
cudaError_t cudaStreamIsCapturing(cudaStream_t, cudaStreamCaptureStatus* status) {
  *status = cudaStreamCaptureStatusNone;
  return cudaSuccess;
}
cudaError_t cudaMemsetAsync(void*, int, std::size_t, cudaStream_t) { return cudaSuccess; }

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier)
