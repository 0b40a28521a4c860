// How every call reports: a CUDA error code and a sentence.
#pragma once

#include <cuda_runtime.h>

#include <archpolicy/core/text.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// The outcome of a call. It converts to `cudaError_t`, so a CUDA_CHECK macro takes it. It does not convert to `bool`,
/// where that conversion would read as the opposite of a plan's: ask `ok()`.
class ARCHPOLICY_DETAIL_RELEASE_TAG status {
 public:
  /// Success. `explanation` must outlive the status.
  status() = default;
  static status success(const char* explanation) {
    status result;
    result.explanation_ = explanation;
    return result;
  }

  /// A failure, with `message` as it is.
  ARCHPOLICY_DETAIL_COLD static status error(cudaError_t code, const char* message) {
    status result;
    result.code_ = code;
    result.message_.append(message);
    return result;
  }

  /// A failure that says "not this path", before anything was launched: `first_path` goes on to the next one.
  ARCHPOLICY_DETAIL_COLD static status decline(const char* message) {
    status result = error(cudaErrorNotSupported, message);
    result.declined_ = true;
    return result;
  }

  /// The same two with a message as `printf` would print it. A call with no arguments takes those above, which are not
  /// templates.
  template <class = void>
  ARCHPOLICY_DETAIL_PRINTF(2, 3)
  static status error(cudaError_t code, const char* format, ...) {
    std::va_list arguments;
    va_start(arguments, format);
    status result = error(code, text().vappend(format, arguments).c_str());
    va_end(arguments);
    return result;
  }
  template <class = void>
  ARCHPOLICY_DETAIL_PRINTF(1, 2)
  static status decline(const char* format, ...) {
    std::va_list arguments;
    va_start(arguments, format);
    status result = decline(text().vappend(format, arguments).c_str());
    va_end(arguments);
    return result;
  }

  /// The outcome of the CUDA call `what`. A failure moves here from the thread's last error, and so does not surface
  /// again in a later `cudaGetLastError`, unless it is a sticky error.
  ARCHPOLICY_DETAIL_OWN_RUNTIME static status from_cuda(cudaError_t code, const char* what) {
    if (code == cudaSuccess) return {};
    static_cast<void>(cudaGetLastError());
    return error(code, "%s: %s (%s)", what, cudaGetErrorString(code), cudaGetErrorName(code));
  }

  bool ok() const { return code_ == cudaSuccess; }
  bool declined() const { return declined_; }
  cudaError_t code() const { return code_; }
  operator cudaError_t() const { return code_; }
  explicit operator bool() const = delete;

  /// Why the call failed, or "success".
  const char* message() const { return ok() ? "success" : message_.c_str(); }

  /// After a launch, the line that explains it: device, loaded target, path, policy and its origin. Else empty.
  const char* explain() const { return explanation_; }

 private:
  cudaError_t code_ = cudaSuccess;
  bool declined_ = false;
  const char* explanation_ = "";
  text message_;
};

ARCHPOLICY_DETAIL_END_NAMESPACE
