// The mat-vec without archpolicy. The block size is decided twice: by the image, and by the host's guess at the image.
#include "multiply.cuh"

#if __CUDA_ARCH__ >= 800
constexpr int threads = 256;
constexpr bool use_mma = true;
#else
constexpr int threads = 128;
constexpr bool use_mma = false;
#endif

static __global__ void __launch_bounds__(threads, 1024 / threads) matvec_kernel(operands on) {
  multiply<threads, 2, use_mma>(on);
}

cudaError_t matvec_before(const operands& on, cudaStream_t stream) {
  int device = 0;
  int major = 0;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device);
  matvec_kernel<<<on.size.rows / tile_rows, major >= 8 ? 256 : 128, 0, stream>>>(on);
  return cudaGetLastError();
}
