// A kernel that stays resident, and keeps a share of the GPU from other kernels.
#pragma once

#include <algorithm>

#include "gpu.cuh"

namespace test {

struct hog_flags {
  unsigned started;
  unsigned released;
  unsigned gave_up;
};

// With all of an SM's shared memory, a block of this keeps every other block off it. Only the first block polls the
// host: if all do, their reads crowd the bus and every launch takes milliseconds.
static __global__ void hold_sm(volatile hog_flags* host, hog_flags* device, long long patience) {
  if (threadIdx.x == 0) {
    if (atomicAdd(&device->started, 1) + 1 == gridDim.x) host->started = 1;
    volatile unsigned& released = device->released;
    for (const long long start = clock64(); released == 0; __nanosleep(20000)) {
      if (clock64() - start > patience) {
        host->gave_up = 1;
        released = 1;
      }
      if (blockIdx.x == 0 && host->released != 0) released = 1;
    }
  }
  __syncthreads();
}

// Holds the SMs from its construction until `release`, or for `patience` cycles.
class hog {
 public:
  static constexpr long long long_patience = 20'000'000'000;  // About ten seconds.

  enum class share { most_sms, all_but_one_sm, half_of_each_sm, few_warps, a_warp_on_most_sms, a_warp_on_each_sm };

  explicit hog(long long patience, share taken = share::most_sms) {
    archpolicy::device gpu;
    REQUIRE_OK(archpolicy::current_device(gpu));
    REQUIRE_OK(cudaFuncSetAttribute(hold_sm, cudaFuncAttributeMaxDynamicSharedMemorySize, gpu.smem_per_block_optin));
    REQUIRE_OK(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
    REQUIRE_OK(cudaMallocHost(&host_, sizeof(hog_flags)));
    *host_ = {};
    const int sms = sms_of_part != 0 ? sms_of_part : gpu.sm_count;
    // An SM keeps the carve-out of the first kernel to arrive. Half of a card's shared memory brings all of it, but
    // half of an emulated card's would bring only a part of Hopper's.
    const bool is_on_each_sm = taken == share::a_warp_on_each_sm || taken == share::half_of_each_sm;
    REQUIRE_OK(cudaFuncSetAttribute(hold_sm, cudaFuncAttributePreferredSharedMemoryCarveout,
                                    is_on_each_sm ? 100 : cudaSharedmemCarveoutDefault));
    const auto launch = [&](int blocks, int threads, int shared_bytes) {
      hold_sm<<<blocks, threads, shared_bytes, stream_>>>(host_, device_.get(), patience);
    };
    if (taken == share::most_sms) launch(sms - std::max(1, sms / 16), 1, gpu.smem_per_block_optin);
    if (taken == share::all_but_one_sm) launch(sms - 1, 1, gpu.smem_per_block_optin);
    if (taken == share::half_of_each_sm) launch(sms, gpu.max_threads_per_sm / 2, gpu.smem_per_sm / 2 - 1024);
    if (taken == share::few_warps) launch(sms / 4, 32, 0);
    if (taken == share::a_warp_on_most_sms) launch(sms * 10 / 11, 32, 0);
    if (taken == share::a_warp_on_each_sm) launch(sms, 32, 0);
    REQUIRE_OK(cudaGetLastError());
    while (seen().started == 0 && seen().gave_up == 0) {
    }
  }
  ~hog() {
    cudaStreamDestroy(stream_);
    cudaFreeHost(host_);
  }

  // Whether it held the SMs until now.
  bool release() {
    seen().released = 1;
    REQUIRE_OK(cudaStreamSynchronize(stream_));
    return seen().gave_up == 0;
  }

 private:
  volatile hog_flags& seen() { return *host_; }

  buffer<hog_flags> device_{std::vector<hog_flags>(1)};
  hog_flags* host_ = nullptr;
  cudaStream_t stream_ = nullptr;
};

}  // namespace test
