// The softmax without archpolicy. The block size is decided twice: by the image, and by the host's guess at the image.
#include <climits>
#include <cstdint>

#include "key.cuh"
#include "softmax.hpp"

#if __CUDA_ARCH__ >= 800
constexpr int threads = 512;
#else
constexpr int threads = 256;
#endif

__device__ int warp_max(int key) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(~0u, key);
#else
  for (int step = 16; step > 0; step /= 2) key = max(key, __shfl_xor_sync(~0u, key, step));
  return key;
#endif
}

__device__ float warp_sum(float value) {
  for (int step = 16; step > 0; step /= 2) value += __shfl_xor_sync(~0u, value, step);
  return value;
}

__global__ void __launch_bounds__(threads) softmax_rows(const float* in, float* out, int length) {
  __shared__ int keys[threads / 32];
  __shared__ float sums[threads / 32];
  const int lane = threadIdx.x % 32;
  in += std::int64_t{blockIdx.x} * length;
  out += std::int64_t{blockIdx.x} * length;

  int key = INT_MIN;
  for (int i = threadIdx.x; i < length; i += threads) key = max(key, key_of(in[i]));
  key = warp_max(key);
  if (lane == 0) keys[threadIdx.x / 32] = key;
  __syncthreads();
  const float top = value_of(warp_max(lane < threads / 32 ? keys[lane] : INT_MIN));

  float sum = 0;
  for (int i = threadIdx.x; i < length; i += threads) sum += expf(in[i] - top);
  sum = warp_sum(sum);
  if (lane == 0) sums[threadIdx.x / 32] = sum;
  __syncthreads();
  const float total = warp_sum(lane < threads / 32 ? sums[lane] : 0);

  for (int i = threadIdx.x; i < length; i += threads) out[i] = expf(in[i] - top) / total;
}

cudaError_t softmax(const float* in, float* out, int rows, int length, cudaStream_t stream) {
  if (rows == 0) return cudaSuccess;
  int device = 0;
  int major = 0;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device);
  if (major >= 8) {
    softmax_rows<<<rows, 512, 0, stream>>>(in, out, length);
  } else {
    softmax_rows<<<rows, 256, 0, stream>>>(in, out, length);
  }
  return cudaGetLastError();
}
