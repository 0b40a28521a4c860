// Times work on the default stream, from a cold L2.
#pragma once

#include <cstddef>

#include <archpolicy/runtime/device.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

namespace {

template <int Vectors>
__global__ void read_through(uint4* data, std::size_t count) {
  const std::size_t tile = std::size_t{blockDim.x} * Vectors;
  unsigned mixed = 0;
  for (std::size_t at = blockIdx.x * tile + threadIdx.x; at < count; at += gridDim.x * tile) {
    uint4 held[Vectors] = {};
#pragma unroll
    for (int i = 0; i < Vectors; ++i) {
      if (at + i * blockDim.x < count) held[i] = data[at + i * blockDim.x];
    }
#pragma unroll
    for (const uint4& each : held) mixed |= each.x & each.y & each.z & each.w;
  }
  if (mixed == 0xffffffff) data->x = 0;  // The data never gives that, but the compiler must keep the loads.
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

  // Before each run it reads four times the size of L2, or `min_bytes` if that is more.
  status open(const device& gpu, std::size_t min_bytes = 0) {
    blocks_ = gpu.sm_count * 8;
    count_ = max_of(std::size_t{4} * gpu.l2_bytes, min_bytes) / sizeof(uint4) + 1;
    cudaError_t code = cudaMalloc(&other_, count_ * sizeof(uint4));
    if (code == cudaSuccess) code = cudaMemset(other_, 0x5a, count_ * sizeof(uint4));
    if (code == cudaSuccess) code = cudaEventCreate(&start_);
    if (code == cudaSuccess) code = cudaEventCreate(&stop_);
    return status::from_cuda(code, "cannot set up the stopwatch");
  }

  // The work is queued while the other data is still being read, so the host's share of a launch is not timed.
  template <class Work>
  status time(Work work, double& milliseconds) {
    read_through<4><<<blocks_, 256>>>(other_, count_);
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

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
