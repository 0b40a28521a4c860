// One kernel on one device: what it can take, and its launch. Nothing here depends on the family.
#pragma once

#include <archpolicy/dispatch/grid.cuh>
#include <archpolicy/policy/contract.cuh>
#include <archpolicy/runtime/device.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

struct loaded_kernel {
  const void* entry = nullptr;
  const char* path = "";
  device gpu;
  target code{};
  launch_needs needs;
  int static_shared_bytes = 0;
  int blocks_per_sm = 0;
  int max_cluster_size = 1;
  status usable;  // Declined if the image or the device rules this path out.
  text explanation;
  // Only the runtime of the library that holds `entry` knows it, and a plan may be launched from another library.
  status (loaded_kernel::*launch)(const grid&, cudaStream_t, void**, int) const = nullptr;

  // `cap` is the shared memory that a block may have in all.
  status check_shared(long long dynamic_bytes, int cap) const {
    if (dynamic_bytes <= cap - static_shared_bytes) return {};
    return status::decline(
        "path %s of %s code needs %d static and %lld dynamic bytes of shared memory, "
        "but smem_per_block_optin of %s (sm_%d) is %s%d",
        path, code.name().c_str(), static_shared_bytes, dynamic_bytes, gpu.name, gpu.sm.number,
        cap < gpu.smem_per_block_optin ? "capped at " : "", cap);
  }

  status check_cluster(long long size) const {
    if (size <= max_cluster_size) return {};
    if (!code.has(feature::cluster_mapa)) {
      return status::decline("path %s asks for clusters of %lld blocks, but %s loaded %s code, which has no clusters",
                             path, size, gpu.name, code.name().c_str());
    }
    return status::decline("path %s asks for clusters of %lld blocks, but %s fits at most %d", path, size, gpu.name,
                           max_cluster_size);
  }

  // Opts in to all that the device has, whatever one launch needs. These attributes belong to the kernel, so setting
  // them for each launch would race between host threads.
  ARCHPOLICY_DETAIL_OWN_RUNTIME cudaError_t opt_in() const {
    const cudaError_t result = cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                                    gpu.smem_per_block_optin - static_shared_bytes);
    if (result != cudaSuccess || !code.has(feature::cluster_mapa)) return result;
    return cudaFuncSetAttribute(entry, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
  }

  // Loads the kernel and fills in the rest, given `entry`, `path`, `gpu`, `code` and `needs`.
  ARCHPOLICY_DETAIL_OWN_RUNTIME status load() {
    launch = &loaded_kernel::launch_here;
    cudaFuncAttributes attributes{};
    if (status read = status::from_cuda(cudaFuncGetAttributes(&attributes, entry), path); !read.ok()) return read;
    if (attributes.maxThreadsPerBlock != needs.threads) {
      return status::error(cudaErrorInvalidConfiguration,
                           "path %s was compiled for %d threads, but the host selects %d for %s: "
                           "`select` must depend on its argument alone",
                           path, attributes.maxThreadsPerBlock, needs.threads, code.name().c_str());
    }
    static_shared_bytes = static_cast<int>(attributes.sharedSizeBytes);
    usable = check_shared(needs.shared_bytes, gpu.smem_per_block_optin);
    if (!usable.ok()) return {};

    cudaLaunchConfig_t config{};
    config.blockDim = dim3(needs.threads);
    config.gridDim = dim3(1);
    config.dynamicSmemBytes = static_cast<std::size_t>(needs.shared_bytes);
    cudaError_t result = opt_in();
    if (result == cudaSuccess) {
      result =
          cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, entry, needs.threads, config.dynamicSmemBytes);
    }
    if (result == cudaSuccess && code.has(feature::cluster_mapa)) {
      result = cudaOccupancyMaxPotentialClusterSize(&max_cluster_size, entry, &config);
      if (max_cluster_size < 1) max_cluster_size = 1;
    }
    usable = check_cluster(needs.cluster_size);
    return status::from_cuda(result, path);
  }

  static bool is_launchable(const grid& blocks) {
    return blocks.x >= 0 && blocks.x <= 0x7fffffff && blocks.y >= 0 && blocks.y <= 0xffff && blocks.z >= 0 &&
           blocks.z <= 0xffff;
  }

  // Apart from `launch_here`, so that a launch that succeeds builds no status but its last and runs through little
  // code.
  ARCHPOLICY_DETAIL_COLD status why_refused(const grid& blocks, long long shared, long long cluster, int cap) const {
    if (!is_launchable(blocks)) {
      return status::error(cudaErrorInvalidConfiguration,
                           "path %s: a grid of %lld x %lld x %lld blocks is outside 2147483647 x 65535 x 65535", path,
                           blocks.x, blocks.y, blocks.z);
    }
    if (shared < 0) return status::error(cudaErrorInvalidValue, "path %s: shared_bytes is %lld", path, shared);
    if (cluster < 1 || blocks.x % cluster != 0) {
      return status::error(cudaErrorInvalidClusterSize, "path %s: %lld blocks do not make clusters of %lld", path,
                           blocks.x, cluster);
    }
    return cluster > max_cluster_size ? check_cluster(cluster) : check_shared(shared, cap);
  }

  ARCHPOLICY_DETAIL_OWN_RUNTIME status launch_here(const grid& blocks, cudaStream_t stream, void** args,
                                                   int shared_cap) const {
    const long long shared = blocks.shared_bytes == grid::from_policy ? needs.shared_bytes : blocks.shared_bytes;
    const long long cluster = blocks.cluster_size == grid::from_policy ? needs.cluster_size : blocks.cluster_size;
    const bool shared_fits = shared >= 0 && shared <= shared_cap - static_shared_bytes;
    const bool cluster_fits = cluster == 1 || (cluster > 1 && cluster <= max_cluster_size && blocks.x % cluster == 0);
    if (!is_launchable(blocks) || !shared_fits || !cluster_fits)
      return why_refused(blocks, shared, cluster, shared_cap);

    // Another device may have loaded another image, and this policy would be wrong there.
    int current = 0;
    if (status found = current_device_id(current); !found.ok()) return found;
    if (current != gpu.id) {
      return status::error(cudaErrorInvalidDevice, "path %s was prepared for device %d, but device %d is current", path,
                           gpu.id, current);
    }
    if (blocks.x == 0 || blocks.y == 0 || blocks.z == 0) return status::success(explanation.c_str());

    cudaLaunchAttribute attributes[2];
    cudaLaunchConfig_t config{};
    config.gridDim =
        dim3(static_cast<unsigned>(blocks.x), static_cast<unsigned>(blocks.y), static_cast<unsigned>(blocks.z));
    config.blockDim = dim3(needs.threads);
    config.dynamicSmemBytes = static_cast<std::size_t>(shared);
    config.stream = stream;
    if (cluster > 1) {
      attributes[config.numAttrs].id = cudaLaunchAttributeClusterDimension;
      attributes[config.numAttrs++].val.clusterDim = {static_cast<unsigned>(cluster), 1, 1};
    }
    if (needs.dependent_launch && blocks.may_overlap) {
      attributes[config.numAttrs].id = cudaLaunchAttributeProgrammaticStreamSerialization;
      attributes[config.numAttrs++].val.programmaticStreamSerializationAllowed = 1;
    }
    if (config.numAttrs > 0) config.attrs = attributes;

    cudaError_t result = cudaLaunchKernelExC(&config, entry, args);
    if (result == cudaErrorInvalidValue || result == cudaErrorInvalidClusterSize) {
      // A new context, as after cudaDeviceReset, starts without the opt-in.
      static_cast<void>(cudaGetLastError());
      result = opt_in();
      if (result == cudaSuccess) result = cudaLaunchKernelExC(&config, entry, args);
    }
    return result == cudaSuccess ? status::success(explanation.c_str()) : status::from_cuda(result, path);
  }
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
