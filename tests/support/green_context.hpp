// A part of the card, through the driver's green contexts.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>

namespace test {

// The SMs that the whole test program runs on, or 0 for the whole card.
inline int sms_of_part = 0;

template <class Function, class... Args>
CUresult call_driver(const char* name, Args... args) {
  void* found = nullptr;
  if (cudaGetDriverEntryPointByVersion(name, &found, 12060, cudaEnableDefault, nullptr) != cudaSuccess ||
      found == nullptr) {
    return CUDA_ERROR_NOT_FOUND;
  }
  return reinterpret_cast<Function>(found)(args...);
}
#define TEST_DRIVER(NAME, ...) ::test::call_driver<decltype(&(NAME))>(#NAME, __VA_ARGS__)

// It lasts as long as the program, as do its streams.
class green_context {
 public:
  explicit green_context(int sms) {
    CUdevResource all{};
    CUdevResource part{};
    CUdevResourceDesc description = nullptr;
    unsigned groups = 1;
    if (cudaFree(nullptr) != cudaSuccess) throw std::runtime_error("no context");
    if (TEST_DRIVER(cuDeviceGetDevResource, 0, &all, CU_DEV_RESOURCE_TYPE_SM) != CUDA_SUCCESS ||
        static_cast<int>(all.sm.smCount) <= sms) {
      return;
    }
    require(TEST_DRIVER(cuDevSmResourceSplitByCount, &part, &groups, &all, nullptr, 0U, static_cast<unsigned>(sms)));
    require(TEST_DRIVER(cuDevResourceGenerateDesc, &description, &part, 1U));
    require(TEST_DRIVER(cuGreenCtxCreate, &green_, description, 0, CU_GREEN_CTX_DEFAULT_STREAM));
    sm_count_ = static_cast<int>(part.sm.smCount);
  }

  // It is 0 if the card or its driver has no such part.
  int sm_count() const { return sm_count_; }

  CUgreenCtx handle() const { return green_; }

  cudaStream_t make_stream() const {
    CUstream stream = nullptr;
    require(TEST_DRIVER(cuGreenCtxStreamCreate, &stream, green_, CU_STREAM_NON_BLOCKING, 0));
    return stream;
  }

  // Returns the context that was current.
  CUcontext make_current() const {
    CUcontext before = nullptr;
    CUcontext context = nullptr;
    require(TEST_DRIVER(cuCtxGetCurrent, &before));
    require(TEST_DRIVER(cuCtxFromGreenCtx, &context, green_));
    restore(context);
    return before;
  }
  static void restore(CUcontext context) { require(TEST_DRIVER(cuCtxSetCurrent, context)); }

 private:
  static void require(CUresult result) {
    if (result != CUDA_SUCCESS) throw std::runtime_error("a green context gave error " + std::to_string(result));
  }

  CUgreenCtx green_ = nullptr;
  int sm_count_ = 0;
};

}  // namespace test
