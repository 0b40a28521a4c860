// Times work on the default stream, from a cold L2.
#pragma once

#include <cstddef>

#include <archpolicy/dispatch.cuh>

namespace archpolicy::detail {
namespace {

template <class Vector>
__global__ void read_through(Vector* data, std::size_t count) {
  unsigned mixed = 0;
  const std::size_t step = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += step) mixed |= data[i].x;
  if (mixed != 0) data->y = mixed;  // Never, but the compiler must keep the loads.
}

class stopwatch {
 public:
  stopwatch() = default;
  stopwatch(const stopwatch&) = delete;
  stopwatch& operator=(const stopwatch&) = delete;
  ~stopwatch() {
    if (start_ != nullptr) cudaEventDestroy(start_);
    if (stop_ != nullptr) cudaEventDestroy(stop_);
    if (other_ != nullptr) cudaFree(other_);
  }

  status open(const device& gpu) {
    blocks_ = gpu.sm_count * 8;
    count_ = static_cast<std::size_t>(gpu.l2_bytes) * 4 / sizeof(uint4) + 1;
    cudaError_t code = cudaMalloc(&other_, count_ * sizeof(uint4));
    if (code == cudaSuccess) code = cudaMemset(other_, 0, count_ * sizeof(uint4));
    if (code == cudaSuccess) code = cudaEventCreate(&start_);
    if (code == cudaSuccess) code = cudaEventCreate(&stop_);
    return status::from_cuda(code, "cannot set up the tuner's stopwatch");
  }

  // The work is queued while other data is still being read, so the host's share of a launch is not timed.
  template <class Work>
  status time(Work work, double& milliseconds) {
    read_through<<<blocks_, 256>>>(other_, count_);
    cudaError_t code = cudaEventRecord(start_);
    if (status ran = work(); !ran.ok()) return ran;
    float elapsed = 0;
    if (code == cudaSuccess) code = cudaEventRecord(stop_);
    if (code == cudaSuccess) code = cudaEventSynchronize(stop_);
    if (code == cudaSuccess) code = cudaEventElapsedTime(&elapsed, start_, stop_);
    milliseconds = elapsed;
    return status::from_cuda(code, "a timed run failed");
  }

 private:
  uint4* other_ = nullptr;
  std::size_t count_ = 0;
  int blocks_ = 0;
  cudaEvent_t start_ = nullptr;
  cudaEvent_t stop_ = nullptr;
};

}  // namespace
}  // namespace archpolicy::detail
