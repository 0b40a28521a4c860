// One f32 top-k with values and indices, as a user would call it. build_cost.sh compiles this once for each library.
#if defined(OURS)
#include <archpolicy/topk.cuh>
#elif defined(CUB)
#include <cub/device/device_topk.cuh>
#include <cuda/iterator>
#endif

cudaError_t call(void* scratch, size_t& bytes, const float* in, float* values, int* indices, int length, int k) {
#if defined(OURS)
  return archpolicy::topk(scratch, bytes, in, values, indices, length, k);
#elif defined(CUB)
  namespace execution = cuda::execution;
  return cub::DeviceTopK::MaxPairs(scratch, bytes, in, values, cuda::make_counting_iterator(0), indices, length, k,
                                   cuda::std::execution::env{execution::require(execution::determinism::not_guaranteed,
                                                                                execution::output_ordering::unsorted)});
#else
  return cudaSuccess;
#endif
}
