// The cards that the project can emulate, and what each allows a launch. Their other limits are the SM table's.
#pragma once

#include <cuda_runtime_api.h>

#include <archpolicy/arch.hpp>
#include <cstdio>
#include <string_view>

namespace emulate {

struct card {
  const char* name;
  int sm;
  int sm_count;
  int l2_mib;
  int max_cluster_size;

  [[nodiscard]] constexpr archpolicy::limits limits() const { return archpolicy::limits_of({sm}); }
};

// emulate.cmake reads the name and the SM of each line.
inline constexpr card cards[] = {
    {"T4", 75, 40, 4, 1},         //
    {"A100", 80, 108, 40, 1},     //
    {"A10", 86, 72, 6, 1},        //
    {"RTX4090", 89, 128, 72, 1},  //
    {"B200", 100, 148, 126, 16},  //
    {"RTX5090", 120, 170, 96, 8},
};

// The card of that name. For any other it is no constant expression.
constexpr const card& card_named(std::string_view name) {
  const card* found = cards;
  while (name != found->name) ++found;
  return *found;
}

// What a kernel's cubin says, and the dynamic shared memory that the program has allowed it.
struct kernel {
  int registers = 0;
  int static_bytes = 0;
  int max_threads = archpolicy::max_threads_per_block;
  int max_dynamic_bytes = 0;
};

inline constexpr int shared_bytes_without_opt_in = 48 << 10;

inline int blocks_per_sm(const card& on, const kernel& k, int threads, std::size_t dynamic_bytes) {
  return archpolicy::blocks_per_sm(on.limits(), threads, k.static_bytes + static_cast<int>(dynamic_bytes), k.registers);
}

inline bool opt_in(const card& on, kernel& k, int dynamic_bytes) {
  if (k.static_bytes + dynamic_bytes > on.limits().smem_per_block_optin) return false;
  k.max_dynamic_bytes = dynamic_bytes;
  return true;
}

inline int threads_of(const cudaLaunchConfig_t& launch) {
  return static_cast<int>(launch.blockDim.x * launch.blockDim.y * launch.blockDim.z);
}

// Why the card would refuse the launch, or null.
inline const char* refusal(const card& on, const kernel& k, const cudaLaunchConfig_t& launch) {
  const dim3 grid = launch.gridDim;
  if (grid.x - 1 >= 0x7fffffff || grid.y - 1 >= 0xffff || grid.z - 1 >= 0xffff) return "the grid is out of range";
  if (threads_of(launch) > k.max_threads) return "the block is past the kernel's bounds";
  if (launch.dynamicSmemBytes > static_cast<std::size_t>(k.max_dynamic_bytes)) return "too much shared memory";
  if (blocks_per_sm(on, k, threads_of(launch), launch.dynamicSmemBytes) < 1) return "no block fits an SM";
  for (unsigned i = 0; i < launch.numAttrs; ++i) {
    const cudaLaunchAttributeValue& value = launch.attrs[i].val;
    if (launch.attrs[i].id == cudaLaunchAttributeClusterDimension &&
        static_cast<int>(value.clusterDim.x * value.clusterDim.y * value.clusterDim.z) > on.max_cluster_size) {
      return "the cluster is too large";
    }
    if (launch.attrs[i].id == cudaLaunchAttributeProgrammaticStreamSerialization &&
        value.programmaticStreamSerializationAllowed != 0 &&
        !archpolicy::target{{on.sm}}.has(archpolicy::feature::griddepcontrol)) {
      return "the card has no dependent launch";
    }
  }
  return nullptr;
}

inline void describe(const card& on, int sm_count, cudaDeviceProp& p) {
  static_cast<void>(std::snprintf(p.name, sizeof(p.name), "emulated %s", on.name));
  p.major = on.sm / 10;
  p.minor = on.sm % 10;
  p.multiProcessorCount = sm_count;
  p.l2CacheSize = on.l2_mib << 20;
  p.maxThreadsPerMultiProcessor = on.limits().max_threads_per_sm;
  p.sharedMemPerMultiprocessor = on.limits().smem_per_sm;
  p.sharedMemPerBlockOptin = on.limits().smem_per_block_optin;
}

// The attribute as `describe` gives it, or -1 for one that it leaves alone.
inline int attribute_of(const card& on, int sm_count, cudaDeviceAttr which) {
  switch (which) {
    case cudaDevAttrComputeCapabilityMajor:
      return on.sm / 10;
    case cudaDevAttrComputeCapabilityMinor:
      return on.sm % 10;
    case cudaDevAttrMultiProcessorCount:
      return sm_count;
    case cudaDevAttrL2CacheSize:
      return on.l2_mib << 20;
    case cudaDevAttrMaxThreadsPerMultiProcessor:
      return on.limits().max_threads_per_sm;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor:
      return on.limits().smem_per_sm;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin:
      return on.limits().smem_per_block_optin;
    default:
      return -1;
  }
}

}  // namespace emulate
