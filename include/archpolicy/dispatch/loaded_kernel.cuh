// One kernel on one device, and what it can take. Nothing here depends on the family.
#pragma once

#include <archpolicy/dispatch/dynamic_shared.cuh>
#include <archpolicy/dispatch/explain.cuh>
#include <archpolicy/runtime/driver.hpp>
#include <archpolicy/runtime/null_stream.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// What a family, and the file that prepares it, say of a kernel on one target.
struct kernel_facts {
  const void* entry = nullptr;
  const char* path = "";
  const void* policy = nullptr;  // It is null if the family does not support the target, and is never freed.
  text printed_policy;
  provenance from;
  launch_needs needs;
  bool block_at_launch = false;
  int shared_alignment = 0;
};

// What depends on the flags of the file that prepares a kernel.
struct file_facts {
  status (*loaded_target)(target&);
  bool per_thread_streams;
  bool aligns_shared;
};

struct launcher;

struct loaded_kernel : kernel_facts {
  device gpu;
  target code{};
  cudaStream_t null_stream = nullptr;
  int static_shared_bytes = 0;
  int shared_padding = 0;      // A launch adds it to any dynamic shared memory, which can then be aligned.
  bool marks_padding = false;  // See `padded_size_remainder`.
  int blocks_per_sm = 0;
  int cluster_size_at_load = 1;  // The largest cluster in the context that loaded the kernel.
  status usable;                 // It is declined if the image or the device rules this path out.
  text explanation;
  const launcher* runtime = nullptr;

  // `cap` is the shared memory that a block may have in all.
  int max_shared_bytes(int cap) const { return max_of(cap - static_shared_bytes - shared_padding, 0); }
  bool fits_shared(long long dynamic_bytes, int cap) const {
    return dynamic_bytes <= cap - static_shared_bytes - (dynamic_bytes > 0 ? shared_padding : 0);
  }

  std::size_t padded(long long dynamic_bytes) const {
    if (dynamic_bytes == 0) return 0;
    const auto bytes = static_cast<std::size_t>(dynamic_bytes + shared_padding);
    return marks_padding ? bytes - (bytes - padded_size_remainder) % natural_shared_alignment : bytes;
  }

  ARCHPOLICY_DETAIL_COLD status too_much_shared(long long dynamic_bytes, int cap) const {
    return status::decline(
        "path %s of %s code needs %d static and %lld dynamic bytes of shared memory, "
        "but smem_per_block_optin of %s (sm_%d) is %s%d",
        path, code.name().c_str(), static_shared_bytes + shared_padding, dynamic_bytes, gpu.name, gpu.sm.number,
        cap < gpu.smem_per_block_optin ? "capped at " : "", cap);
  }

  ARCHPOLICY_DETAIL_COLD status cluster_too_large(long long size, int most) const {
    if (!code.has(feature::cluster_mapa)) {
      return status::decline("path %s asks for clusters of %lld blocks, but %s loaded %s code, which has no clusters",
                             path, size, gpu.name, code.name().c_str());
    }
    return status::decline("path %s asks for clusters of %lld blocks, but this stream of %s fits at most %d", path,
                           size, gpu.name, most);
  }

  // Opts in to all that the device has, whatever one launch needs. These attributes belong to the kernel, so setting
  // them for each launch would race between host threads. The driver keeps them for every context of the device, also
  // across cudaDeviceReset. cudaFuncSetAttribute would set them for one context, and erase a pending error.
  ARCHPOLICY_DETAIL_OWN_RUNTIME cudaError_t opt_in() const {
    cudaKernel_t kernel = nullptr;
    CUdevice owner = 0;
    const auto set = [&](CUfunction_attribute attribute, int value) {
      return ARCHPOLICY_DETAIL_DRIVER(cuKernelSetAttribute, attribute, value, kernel, owner);
    };
    cudaError_t result = cudaGetKernel(&kernel, entry);
    if (result == cudaSuccess) result = ARCHPOLICY_DETAIL_DRIVER(cuCtxGetDevice, &owner);
    if (result != cudaSuccess) return result;
    result = set(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, gpu.smem_per_block_optin - static_shared_bytes);
    if (result != cudaSuccess || !code.has(feature::cluster_mapa)) return result;
    return set(CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
  }

  // The stream decides, since it may belong to a green context that has only a part of the card.
  ARCHPOLICY_DETAIL_OWN_RUNTIME int largest_cluster(cudaStream_t stream, dim3 block, std::size_t shared_bytes) const {
    if (!code.has(feature::cluster_mapa)) return 1;
    cudaLaunchConfig_t config{};
    config.gridDim = dim3(1);
    config.blockDim = block;
    config.dynamicSmemBytes = shared_bytes;
    config.stream = stream;
    int size = 0;
    const cudaError_t result = cudaOccupancyMaxPotentialClusterSize(&size, entry, &config);
    return status::from_cuda(result, path).ok() ? max_of(size, 1) : 1;
  }

  // The probe has been loaded, so a kernel that cannot be found has another name in the image. See policy/digest.cuh.
  ARCHPOLICY_DETAIL_OWN_RUNTIME ARCHPOLICY_DETAIL_COLD status read_attributes(cudaFuncAttributes& attributes,
                                                                              const void* kernel) const {
    const status read = status::from_cuda(cudaFuncGetAttributes(&attributes, kernel), path);
    if (read.code() != cudaErrorInvalidDeviceFunction && read.code() != cudaErrorSymbolNotFound &&
        read.code() != cudaErrorInvalidResourceHandle) {
      return read;
    }
    return status::error(
        cudaErrorInvalidDeviceFunction,
        "path %s: the host selects %s for %s, but the device code was compiled under other policies. "
        "`select` or `supports` must depend on its argument alone, and may not reach " ARCHPOLICY_DETAIL_ARCH_MACRO,
        path, printed_policy.c_str(), code.name().c_str());
  }

  // Loads the kernel and fills in the rest, given the facts, `gpu` and `code`.
  ARCHPOLICY_DETAIL_OWN_RUNTIME status load(const file_facts& file) {
    if (policy == nullptr) {
      usable =
          status::decline("path %s does not support %s, the image that %s loaded", path, code.name().c_str(), gpu.name);
      return {};
    }
    append_choice(append_image(explanation, gpu, code), path, printed_policy, from, gpu.name);
    null_stream = named_stream(nullptr, file.per_thread_streams);

    cudaFuncAttributes attributes{};
    if (status read = read_attributes(attributes, entry); !read.ok()) return read;
    if (status checked = check_block(attributes.maxThreadsPerBlock, attributes.numRegs); !checked.ok()) return checked;
    static_shared_bytes = static_cast<int>(attributes.sharedSizeBytes);
    plan_padding(file.aligns_shared);
    if (!fits_shared(needs.shared_bytes, gpu.smem_per_block_optin)) {
      usable = too_much_shared(needs.shared_bytes, gpu.smem_per_block_optin);
      return {};
    }

    const std::size_t shared_bytes = padded(needs.shared_bytes);
    cudaError_t result = opt_in();
    if (result == cudaSuccess) {
      result = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, entry, needs.threads, shared_bytes);
    }
    if (result == cudaSuccess) cluster_size_at_load = largest_cluster(null_stream, dim3(needs.threads), shared_bytes);
    return status::from_cuda(result, path);
  }

 private:
  // A kernel without launch bounds takes the largest block that its registers allow. Bounds that are not the policy's
  // mean that the kernel was compiled under another.
  ARCHPOLICY_DETAIL_COLD status check_block(int most, int registers) const {
    const bool has_bounds = archpolicy::blocks_per_sm(limits_of(gpu.sm), most + 1, 0, registers) > 0;
    if (has_bounds ? most == needs.threads : most >= needs.threads) return {};
    return status::error(cudaErrorInvalidConfiguration,
                         has_bounds
                             ? "path %s was compiled for %d threads, but the host selects %d for %s. A kernel of "
                               "your own must be static, and have no launch bounds or "
                               "__launch_bounds__(current_policy<Family>.threads)"
                             : "path %s has the registers for %d threads, but the host selects %d for %s. Give "
                               "the kernel __launch_bounds__(current_policy<Family>.threads)",
                         path, most, needs.threads, code.name().c_str());
  }

  // The part of shared memory that the system reserves is a multiple of every alignment.
  void plan_padding(bool is_aligned_by_toolchain) {
    const auto gap = [&](int alignment) { return round_up(static_shared_bytes, alignment) - static_shared_bytes; };
    const int natural = gap(natural_shared_alignment);
    marks_padding = !is_aligned_by_toolchain && gap(default_shared_alignment) > natural;
    shared_padding = gap(max_of<int>(shared_alignment, marks_padding ? default_shared_alignment : 1));
    if (marks_padding) shared_padding += natural_shared_alignment;
  }
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
