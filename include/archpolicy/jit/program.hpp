// Linked code, loaded for the device at hand.
#pragma once

#include <archpolicy/jit/link.hpp>
#include <archpolicy/runtime/device.hpp>

static_assert(CUDART_VERSION >= 12080, "archpolicy/jit.hpp needs the library calls of CUDA 12.8 or later");

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace jit {

namespace detail {

// The driver may compile and load late, so the code and the log's buffer live as long as the library.
class loaded_library {
 public:
  loaded_library() = default;
  loaded_library(const loaded_library&) = delete;
  loaded_library& operator=(const loaded_library&) = delete;
  ~loaded_library() {
    if (handle != nullptr) static_cast<void>(archpolicy::status::from_cuda(cudaLibraryUnload(handle), "unload"));
  }

  status load(std::shared_ptr<const binary> linked) {
    code = std::move(linked);
    cudaJitOption keys[] = {cudaJitErrorLogBuffer, cudaJitErrorLogBufferSizeBytes};
    cudaError_t error = cudaLibraryLoadData(&handle, code->bytes.c_str(), keys, log_option_, 2, nullptr, nullptr, 0);
    if (error == cudaSuccess) error = load_kernels();
    if (error == cudaSuccess) return {};
    return failure(error, archpolicy::status::from_cuda(error, "the driver cannot load the code").message(), log_);
  }

  cudaLibrary_t handle = nullptr;
  std::shared_ptr<const binary> code;

 private:
  // The driver would put this off, and its errors with it, until a launch.
  cudaError_t load_kernels() const {
    unsigned count = 0;
    cudaError_t error = cudaLibraryGetKernelCount(&count, handle);
    if (error != cudaSuccess) return error;
    if (count == 0) return why_no_kernels();
    std::vector<cudaKernel_t> kernels(count);
    error = cudaLibraryEnumerateKernels(kernels.data(), count, handle);
    for (cudaKernel_t kernel : kernels) {
      cudaFuncAttributes attributes;
      if (error == cudaSuccess) error = cudaFuncGetAttributes(&attributes, static_cast<const void*>(kernel));
    }
    return error;
  }

  // PTX that the driver cannot compile loads as a library of no kernels. Only a look-up by name gives the error.
  cudaError_t why_no_kernels() const {
    cudaKernel_t kernel = nullptr;
    const cudaError_t error = archpolicy::status::from_cuda(cudaLibraryGetKernel(&kernel, handle, "any"), "look up");
    return error == cudaErrorSymbolNotFound ? cudaSuccess : error;
  }

  char log_[8192] = "";
  void* log_option_[2] = {log_, reinterpret_cast<void*>(sizeof(log_) - 1)};  // NOLINT(performance-no-int-to-ptr)
};

using load_cache = cache<std::shared_ptr<const binary>, loaded_library>;

}  // namespace detail

/// Loaded code. Copies share it, and its kernels are valid while a copy lives or the cache holds it.
class program {
 public:
  /// Links for the current device, as `link` does, and loads the result. Both steps are cached.
  [[nodiscard]] status load(const std::vector<input>& inputs, const options& how = {}) {
    loaded_.reset();
    device gpu;
    if (const archpolicy::status found = current_device(gpu); !found.ok()) return found;
    std::shared_ptr<const binary> code;
    status linked = link(gpu.sm, inputs, code, how);
    if (!linked.ok()) return linked;
    const status loaded = detail::load_cache::instance().find(
        code, loaded_, [&](const auto&, detail::loaded_library& fresh) { return fresh.load(code); });
    return {loaded, linked.log() + loaded.log()};
  }

  /// The kernel of this name, for `cudaLaunchKernel` on any device of the same compute capability.
  [[nodiscard]] status find(const char* name, cudaKernel_t& kernel) const {
    kernel = nullptr;
    if (!loaded_) return detail::failure(cudaErrorInvalidResourceHandle, "the program is not loaded");
    const std::string what = std::string("cannot find the kernel '") + name + "'";
    return archpolicy::status::from_cuda(cudaLibraryGetKernel(&kernel, loaded_->handle, name), what.c_str());
  }

  /// Copies a `__device__` or `__constant__` variable, such as one that holds `current_policy`, from the current
  /// device.
  template <class T>
  [[nodiscard]] status read(const char* name, T& value) const {
    static_assert(std::is_trivially_copyable_v<T>, "archpolicy: read() needs a trivially copyable type");
    if (!loaded_) return detail::failure(cudaErrorInvalidResourceHandle, "the program is not loaded");
    const std::string what = std::string("cannot read the variable '") + name + "'";
    void* address = nullptr;
    std::size_t bytes = 0;
    cudaError_t error = cudaLibraryGetGlobal(&address, &bytes, loaded_->handle, name);
    if (error == cudaSuccess && bytes != sizeof(T)) {
      return archpolicy::status::error(cudaErrorInvalidValue, "%s: it has %zu bytes, and the given type %zu",
                                       what.c_str(), bytes, sizeof(T));
    }
    if (error == cudaSuccess) error = cudaMemcpy(&value, address, bytes, cudaMemcpyDeviceToHost);
    return archpolicy::status::from_cuda(error, what.c_str());
  }

  /// What was loaded, or null.
  const binary* code() const { return loaded_ ? loaded_->code.get() : nullptr; }

  /// For the runtime's other `cudaLibrary` calls, or null.
  cudaLibrary_t library() const { return loaded_ ? loaded_->handle : nullptr; }

 private:
  std::shared_ptr<const detail::loaded_library> loaded_;
};

/// Forgets every result. Code that no `program` holds is unloaded, so none of its kernels may be running.
inline void clear_cache() {
  detail::load_cache::instance().clear();
  detail::link_cache::instance().clear();
}

}  // namespace jit
ARCHPOLICY_DETAIL_END_NAMESPACE
