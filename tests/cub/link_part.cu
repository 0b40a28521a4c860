// One of three files that links.sh builds for different targets. PART names its function.
#include <nv/target>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

#include "witness.cuh"

// The same types in each file, so that nothing but our own linkage keeps their kernels apart.
struct block_size {
  __host__ __device__ int operator()(int) const { NV_IF_ELSE_TARGET(NV_IS_DEVICE, (return blockDim.x;), (return 0;)) }
};

// Whether this file's calls are right, and run with this many threads.
bool PART(int threads) {
  constexpr int count = 100000;
  std::size_t bytes = 1 << 20;
  char* temp = nullptr;
  int* items = nullptr;
  if (cudaMalloc(&temp, bytes) != cudaSuccess || cudaMallocManaged(&items, (count + 1) * sizeof(int)) != cudaSuccess) {
    return false;
  }
  const auto finished = [](cudaError_t code) { return code == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess; };
  const auto scans = [&](auto scan) {
    std::fill(items, items + count, 1);
    std::vector<int> expected(count);
    std::iota(expected.begin(), expected.end(), 1);
    return finished(decltype(scan)::InclusiveSum(temp, bytes, items, count)) &&
           std::equal(expected.begin(), expected.end(), items);
  };

  // CUB's own tiles differ between sm_80 and sm_90 as well.
  const bool right = scans(archpolicy::tuned::DeviceScan{}) && scans(test::witnessed::DeviceScan{}) &&
                     finished(test::witnessed::DeviceReduce::TransformReduce(temp, bytes, items, items + count, count,
                                                                             cuda::maximum<>{}, block_size{}, 0)) &&
                     items[count] == threads;
  std::printf("%s: %s\n", right ? "right" : "WRONG", archpolicy::tuned::explain().c_str());
  return cudaFree(temp) == cudaSuccess && cudaFree(items) == cudaSuccess && right;
}
