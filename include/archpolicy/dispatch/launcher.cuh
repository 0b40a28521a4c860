// The checks and the calls of one launch. Nothing here depends on the family.
#pragma once

#include <archpolicy/dispatch/cluster_marks.cuh>
#include <archpolicy/dispatch/grid.cuh>
#include <archpolicy/dispatch/loaded_kernel.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// A cluster, a dependent launch, a cooperative launch and a carve-out.
inline constexpr int max_launch_attributes = 4;

// A kernel, and the limits that one plan sets it.
struct limited_kernel {
  const loaded_kernel* kernel;
  int shared_cap = 0;
  int known_cluster_size = 1;  // The stream is known to fit this, under the policy's block and shared memory.
};

// Only the runtime of the library that holds a kernel knows it, and a plan may be used from another library. So a plan
// calls through these pointers.
struct launcher {
  status (*launch)(const limited_kernel&, const grid&, cudaStream_t, void** args);
  status (*configure)(const limited_kernel&, const grid&, cudaStream_t, cudaLaunchConfig_t&, cudaLaunchAttribute*);
  int (*blocks_per_sm)(const limited_kernel&, const grid&);
  int (*largest_cluster)(const loaded_kernel&, cudaStream_t);

  ARCHPOLICY_DETAIL_OWN_RUNTIME static const launcher* of_this_library() {
    static constexpr launcher own = {launch_here, configure_here, blocks_per_sm_here, largest_cluster_here};
    return &own;
  }

 private:
  // A launch's block, dynamic shared memory and cluster, from the grid or else the policy.
  struct shape {
    dim3 block;
    long long shared_bytes;
    long long cluster_size;

    shape(const loaded_kernel& k, const grid& g)
        : block(g.has_block_ ? g.block_ : dim3(k.needs.threads)),
          shared_bytes(g.shared_bytes_ == grid::from_policy ? k.needs.shared_bytes : g.shared_bytes_),
          cluster_size(g.cluster_size_ == grid::from_policy ? k.needs.cluster_size : g.cluster_size_) {}

    bool is_flat(const loaded_kernel& k) const {
      return block.x == static_cast<unsigned>(k.needs.threads) && block.y == 1 && block.z == 1;
    }
    bool is_within(const loaded_kernel& k) const {
      const auto most = static_cast<unsigned>(k.needs.threads);
      constexpr unsigned max_z = 64;
      return block.x - 1 < most && block.y - 1 < most && block.z - 1 < max_z && block.x * block.y * block.z <= most;
    }
  };

  static bool is_launchable(const grid& g) {
    return g.x >= 0 && g.x <= 0x7fffffff && g.y >= 0 && g.y <= 0xffff && g.z >= 0 && g.z <= 0xffff;
  }
  static bool is_carveout(int percent) { return percent >= cudaSharedmemCarveoutDefault && percent <= 100; }

  static bool is_valid(const limited_kernel& at, const grid& g, const shape& s) {
    const loaded_kernel& k = *at.kernel;
    return is_launchable(g) && (s.is_flat(k) || (k.block_at_launch && s.is_within(k))) && is_carveout(g.carveout_) &&
           s.shared_bytes >= 0 && k.fits_shared(s.shared_bytes, at.shared_cap) &&
           (s.cluster_size == 1 || (s.cluster_size > 1 && g.x % s.cluster_size == 0));
  }

  // This is apart from the launch, so that one that succeeds runs through little code.
  ARCHPOLICY_DETAIL_COLD static status why_invalid(const limited_kernel& at, const grid& g, const shape& s) {
    const loaded_kernel& k = *at.kernel;
    if (!is_launchable(g)) {
      return status::error(cudaErrorInvalidConfiguration,
                           "path %s: a grid of %lld x %lld x %lld blocks is outside 2147483647 x 65535 x 65535", k.path,
                           g.x, g.y, g.z);
    }
    if (!s.is_within(k)) {
      return status::error(cudaErrorInvalidConfiguration,
                           "path %s: a block of %u x %u x %u must have from 1 to the policy's %d threads, and at most "
                           "64 along z",
                           k.path, s.block.x, s.block.y, s.block.z, k.needs.threads);
    }
    if (!s.is_flat(k) && !k.block_at_launch) {
      return status::error(cudaErrorInvalidConfiguration,
                           "path %s is written for blocks of %d x 1 x 1. If it can take %u x %u x %u, give the family "
                           "`static constexpr bool block_at_launch = true`",
                           k.path, k.needs.threads, s.block.x, s.block.y, s.block.z);
    }
    if (!is_carveout(g.carveout_)) {
      return status::error(cudaErrorInvalidValue, "path %s: a carve-out of %d is outside 0 to 100", k.path,
                           g.carveout_);
    }
    if (s.shared_bytes < 0) {
      return status::error(cudaErrorInvalidValue, "path %s: shared_bytes is %lld", k.path, s.shared_bytes);
    }
    if (s.cluster_size < 1 || g.x % s.cluster_size != 0) {
      return status::error(cudaErrorInvalidClusterSize, "path %s: %lld blocks do not make clusters of %lld", k.path,
                           g.x, s.cluster_size);
    }
    return k.too_much_shared(s.shared_bytes, at.shared_cap);
  }

  // Another device may have loaded another image, and this policy would be wrong there.
  ARCHPOLICY_DETAIL_OWN_RUNTIME static bool is_current(const loaded_kernel& k) {
    int current = 0;
    return current_device_id(current).ok() && current == k.gpu.id;
  }

  ARCHPOLICY_DETAIL_OWN_RUNTIME ARCHPOLICY_DETAIL_COLD static status why_not_current(const loaded_kernel& k) {
    int current = 0;
    if (status found = current_device_id(current); !found.ok()) return found;
    return status::error(cudaErrorInvalidDevice, "path %s was prepared for device %d, but device %d is current", k.path,
                         k.gpu.id, current);
  }

  ARCHPOLICY_DETAIL_OWN_RUNTIME static status configure_here(const limited_kernel& at, const grid& g,
                                                             cudaStream_t stream, cudaLaunchConfig_t& config,
                                                             cudaLaunchAttribute* attributes) {
    const loaded_kernel& k = *at.kernel;
    const shape s(k, g);
    if (!is_valid(at, g, s)) return why_invalid(at, g, s);
    if (!is_current(k)) return why_not_current(k);

    config.gridDim = dim3(static_cast<unsigned>(g.x), static_cast<unsigned>(g.y), static_cast<unsigned>(g.z));
    config.blockDim = s.block;
    config.dynamicSmemBytes = k.padded(s.shared_bytes);
    config.stream = stream != nullptr ? stream : k.null_stream;
    config.attrs = attributes;
    config.numAttrs = 0;
    const auto add = [&](cudaLaunchAttributeID id) -> cudaLaunchAttributeValue& {
      attributes[config.numAttrs].id = id;
      return attributes[config.numAttrs++].val;
    };
    if (s.cluster_size > 1) {
      // Under a capture, a launch with too large a cluster succeeds, and spoils the graph.
      if (s.cluster_size > at.known_cluster_size || s.shared_bytes > k.needs.shared_bytes) {
        const int most = k.largest_cluster(config.stream, s.block, config.dynamicSmemBytes);
        if (s.cluster_size > most) return k.cluster_too_large(s.cluster_size, most);
      }
      add(cudaLaunchAttributeClusterDimension).clusterDim = {static_cast<unsigned>(s.cluster_size), 1, 1};
      if (g.shares_sms_) {
        add(cudaLaunchAttributeClusterSchedulingPolicyPreference).clusterSchedulingPolicyPreference =
            cudaClusterSchedulingPolicyLoadBalancing;
      }
    }
    if (k.needs.dependent_launch && g.may_overlap_ && !g.is_cooperative_) {
      add(cudaLaunchAttributeProgrammaticStreamSerialization).programmaticStreamSerializationAllowed = 1;
    }
    if (g.is_cooperative_) add(cudaLaunchAttributeCooperative).cooperative = 1;
    if (g.carveout_ != cudaSharedmemCarveoutDefault) {
      add(cudaLaunchAttributePreferredSharedMemoryCarveout).sharedMemCarveout = static_cast<unsigned>(g.carveout_);
    }
    return status::success(k.explanation.c_str());
  }

  // The driver's work leaves this code cold for the next launch, so the usual one runs through as little as it can. The
  // plan has checked the policy's own block and shared memory.
  ARCHPOLICY_DETAIL_OWN_RUNTIME static status launch_here(const limited_kernel& at, const grid& g, cudaStream_t stream,
                                                          void** args) {
    const loaded_kernel& k = *at.kernel;
    const bool is_usual = g.x > 0 && g.x <= 0x7fffffff && g.y == 1 && g.z == 1 &&
                          g.shared_bytes_ == grid::from_policy && g.cluster_size_ == grid::from_policy &&
                          !g.has_block_ && !g.is_cooperative_ && g.carveout_ == cudaSharedmemCarveoutDefault &&
                          k.needs.cluster_size == 1 && !k.needs.dependent_launch;
    if (!is_usual || !is_current(k)) return launch_in_general(at, g, stream, args);
    const cudaLaunchConfig_t config{dim3(static_cast<unsigned>(g.x)),
                                    dim3(k.needs.threads),
                                    k.padded(k.needs.shared_bytes),
                                    stream != nullptr ? stream : k.null_stream,
                                    nullptr,
                                    0};
    const cudaError_t result = cudaLaunchKernelExC(&config, k.entry, args);
    return result == cudaSuccess ? status::success(k.explanation.c_str()) : failure(k, result);
  }

  ARCHPOLICY_DETAIL_OWN_RUNTIME ARCHPOLICY_DETAIL_NOINLINE static status launch_in_general(const limited_kernel& at,
                                                                                           const grid& g,
                                                                                           cudaStream_t stream,
                                                                                           void** args) {
    cudaLaunchAttribute attributes[max_launch_attributes];
    cudaLaunchConfig_t config;
    status outcome = configure_here(at, g, stream, config, attributes);
    if (!outcome.ok() || g.x == 0 || g.y == 0 || g.z == 0) return outcome;
    if (config.numAttrs == 0) config.attrs = nullptr;
    const long long cluster_size = shape(*at.kernel, g).cluster_size;
    cudaError_t result = cluster_size > 1 ? mark_cluster_size(config.stream, cluster_size) : cudaSuccess;
    if (result == cudaSuccess) result = cudaLaunchKernelExC(&config, at.kernel->entry, args);
    if (result != cudaSuccess) outcome = failure(*at.kernel, result);
    return outcome;
  }

  ARCHPOLICY_DETAIL_OWN_RUNTIME ARCHPOLICY_DETAIL_COLD static status failure(const loaded_kernel& k, cudaError_t code) {
    return status::from_cuda(code, k.path);
  }

  ARCHPOLICY_DETAIL_OWN_RUNTIME static int blocks_per_sm_here(const limited_kernel& at, const grid& g) {
    const loaded_kernel& k = *at.kernel;
    const shape s(k, g);
    if (!is_valid(at, g, s) || !is_current(k)) return 0;
    int blocks = 0;
    const auto threads = static_cast<int>(s.block.x * s.block.y * s.block.z);
    const cudaError_t result =
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, k.entry, threads, k.padded(s.shared_bytes));
    return status::from_cuda(result, k.path).ok() ? blocks : 0;
  }

  ARCHPOLICY_DETAIL_OWN_RUNTIME static int largest_cluster_here(const loaded_kernel& k, cudaStream_t stream) {
    if (!is_current(k)) return k.cluster_size_at_load;
    return k.largest_cluster(stream != nullptr ? stream : k.null_stream, dim3(k.needs.threads),
                             k.padded(k.needs.shared_bytes));
  }
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
