// The page on CUB and Thrust.
#include <archpolicy/cub.cuh>
#include <archpolicy/thrust.cuh>

#include <cstdio>

void drop_in(void* d_temp, std::size_t bytes, int* in, int* out, int n, int* first, int* last, cudaStream_t stream) {
  archpolicy::tuned::DeviceScan::InclusiveSum(d_temp, bytes, in, out, n, stream);
  thrust::reduce(archpolicy::par.on(stream), first, last);

  std::puts(archpolicy::tuned::explain().c_str());
}

struct mine {
  template <class T>
  __host__ __device__ static constexpr archpolicy::tuned::scan_policy scan(archpolicy::target t) {
    if (sizeof(T) == 4 && t.has(archpolicy::feature::cp_async)) return {256, 23};
    return {};
  }
};

void own(void* d_temp, std::size_t bytes, int* in, int* out, int n, int* first, int* last, cudaStream_t stream) {
  archpolicy::tuned::with<mine>::DeviceScan::InclusiveSum(d_temp, bytes, in, out, n);
  thrust::inclusive_scan(archpolicy::par.with<mine>().on(stream), first, last, out);
}
