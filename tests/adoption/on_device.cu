// Under -rdc, where CUB and Thrust launch kernels from the device, and in a wrapped namespace.
#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <cub/device/device_scan.cuh>

#include "routed.cuh"
#include "support/gpu.cuh"

namespace {

using namespace wrapped;

constexpr int count = 1000;

__host__ __device__ void scan_twice(void* scratch, std::size_t bytes, const int* in, int* out) {
  if (cub::DeviceScan::InclusiveSum(scratch, bytes, in, out, count) != cudaSuccess) return;
  thrust::inclusive_scan(thrust::device, in, in + count, out + count);
}

__global__ void scan_in_a_kernel(void* scratch, std::size_t bytes, const int* in, int* out) {
  scan_twice(scratch, bytes, in, out);
}

TEST_CASE("one function is adopted on the host and stock on the device") {
  const test::buffer<char> scratch(1 << 20);
  const test::buffer<int> in(std::vector<int>(count, 1));
  for (const bool on_host : {true, false}) {
    const test::buffer<int> out(2 * count);
    std::size_t bytes = scratch.size();
    if (on_host) {
      CHECK(
          is_routed([&] { REQUIRE_OK(cub::DeviceScan::InclusiveSum(scratch.get(), bytes, in.get(), out.get(), 1)); }));
      CHECK(is_routed([&] { thrust::inclusive_scan(thrust::device, in.get(), in.get() + 1, out.get()); }));
      scan_twice(scratch.get(), bytes, in.get(), out.get());
    } else {
      scan_in_a_kernel<<<1, 1>>>(scratch.get(), bytes, in.get(), out.get());
    }
    const std::vector<int> sums = out.read();
    CHECK(sums[count - 1] == count);
    CHECK(sums[2 * count - 1] == count);
  }
}

}  // namespace
