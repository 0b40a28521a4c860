// `archpolicy::par` gives Thrust's results, on its stream and from its memory.
#include <thrust/count.h>
#include <thrust/device_ptr.h>
#include <thrust/iterator/counting_iterator.h>

#include <archpolicy/thrust.cuh>

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "cub/data.cuh"
#include "cub/witness.cuh"
#include "support/gpu.cuh"

namespace par_test {

using namespace test;

const auto par = archpolicy::par.with<witness>();

TEST_CASE("reductions in every arity") {
  for (const int n : lengths) {
    CAPTURE(n);
    const auto items = random_items<int>(n, 2000);
    buffer<int> in(items);
    const auto first = thrust::device_pointer_cast(in.get());
    const int sum = std::accumulate(items.begin(), items.end(), 0);
    CHECK(thrust::reduce(archpolicy::par, first, first + n) == sum);
    CHECK(thrust::reduce(par, first, first + n, 5) == sum + 5);
    CHECK(thrust::reduce(par, first, first + n, 5, cuda::std::bit_xor<>{}) ==
          std::accumulate(items.begin(), items.end(), 5, std::bit_xor<>{}));
    CHECK(thrust::transform_reduce(par, first, first + n, square{}, 1LL, thrust_functors::plus<long long>{}) ==
          std::transform_reduce(items.begin(), items.end(), 1LL, std::plus<>{}, square{}));
  }
}

TEST_CASE("a fancy iterator of 64-bit length") {
  const thrust::counting_iterator<std::uint64_t> first(0);
  const std::uint64_t n = (1ULL << 32) + 2;
  CHECK(thrust::reduce(par, first, first + n) == n / 2 * (n - 1));
}

TEST_CASE("scans in every arity") {
  for (const int n : lengths) {
    CAPTURE(n);
    const auto maps = random_maps(n);
    std::vector<unsigned> expected(n);
    buffer<unsigned> in(maps), out(n);
    unsigned *const first = in.get(), *const last = first + n;
    const auto agrees = [&](unsigned* end, auto) { return end == out.get() + n && out.read() == expected; };
#define SAME(SCAN, ...)                                               \
  CHECK(agrees(thrust::SCAN(par, first, last, out.get() __VA_ARGS__), \
               std::SCAN(maps.begin(), maps.end(), expected.begin() __VA_ARGS__)))
    SAME(inclusive_scan, );
    SAME(inclusive_scan, , compose{});
    SAME(exclusive_scan, , 7u);
    SAME(exclusive_scan, , 0x30007u, compose{});
    CHECK(agrees(thrust::exclusive_scan(par, first, last, out.get()),
                 std::exclusive_scan(maps.begin(), maps.end(), expected.begin(), 0u)));
    CHECK(agrees(thrust::inclusive_scan(par, first, last, out.get(), 0x30007u, compose{}),
                 std::inclusive_scan(maps.begin(), maps.end(), expected.begin(), compose{}, 0x30007u)));
  }
}

TEST_CASE("a scan accumulates as Thrust's does: in the input's type, or in that of the initial value") {
  buffer<std::uint8_t> in(std::vector<std::uint8_t>(301, 1));
  buffer<int> out(301);
  thrust::inclusive_scan(par, in.get(), in.get() + 301, out.get());
  CHECK(out.read()[300] == 301 % 256);
  thrust::exclusive_scan(par, in.get(), in.get() + 301, out.get(), 0);
  CHECK(out.read()[300] == 300);
}

TEST_CASE("radix sorts, with an odd and an even number of passes") {
  for (const int n : lengths) {
    CAPTURE(n);
    auto items = random_items<float>(n, 50000);
    buffer<float> keys(items);
    thrust::sort(par, keys.get(), keys.get() + n);
    std::sort(items.begin(), items.end());
    CHECK(keys.read() == items);

    const auto bytes = random_items<signed char>(n, 160);
    std::vector<int> order(n);
    std::iota(order.begin(), order.end(), 0);
    buffer<signed char> byte_keys(bytes);
    buffer<int> values(order);
    thrust::sort_by_key(par, byte_keys.get(), byte_keys.get() + n, values.get(),
                        thrust_functors::greater<signed char>{});
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return bytes[a] > bytes[b]; });
    CHECK(values.read() == order);
    const auto sorted = byte_keys.read();
    CHECK(std::equal(order.begin(), order.end(), sorted.begin(),
                     [&](int i, signed char key) { return bytes[i] == key; }));
  }
}

struct by_magnitude {
  __host__ __device__ bool operator()(int a, int b) const { return abs(a) < abs(b); }
};

std::uint64_t pool_attribute(cudaMemPoolAttr attribute) {
  const cudaMemPool_t pool = archpolicy::detail::scratch_pools::peek(0);
  std::uint64_t value = 0;
  REQUIRE_OK(cudaDeviceSynchronize());
  REQUIRE_OK(cudaMemPoolGetAttribute(pool, attribute, &value));
  if (attribute == cudaMemPoolAttrUsedMemHigh) {
    std::uint64_t zero = 0;
    REQUIRE_OK(cudaMemPoolSetAttribute(pool, attribute, &zero));
  }
  return value;
}

// Slow, so that work on any other stream would overtake it.
__global__ void late_fill(int* items, int count) {
  for (const long long start = clock64(); clock64() - start < 20000000;) {
  }
  for (int i = threadIdx.x; i < count; i += blockDim.x) items[i] = i % 2 == 0 ? count - i : i - count;
}

TEST_CASE("ours and Thrust's own algorithms run on the stream, with scratch from the pool") {
  const int n = 20000;
  cudaStream_t stream = nullptr;
  REQUIRE_OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  buffer<int> ours(n), theirs(n);

  thrust::reduce(par, ours.get(), ours.get() + n);  // This loads its kernels.
  REQUIRE(archpolicy::detail::scratch_pools::find(0) != nullptr);
  pool_attribute(cudaMemPoolAttrUsedMemHigh);
  late_fill<<<1, 256, 0, stream>>>(ours.get(), n);
  CHECK(thrust::reduce(par.on(stream), ours.get(), ours.get() + n) == n / 2);
  CHECK(pool_attribute(cudaMemPoolAttrUsedMemHigh) == 0);  // Its slot has room for so little.

  late_fill<<<1, 256, 0, stream>>>(theirs.get(), n);
  thrust::sort(par.on(stream), theirs.get(), theirs.get() + n, by_magnitude{});
  const auto sorted = theirs.read();
  CHECK((sorted.front() == -1 && sorted.back() == n && std::is_sorted(sorted.begin(), sorted.end(), by_magnitude{})));
  CHECK(pool_attribute(cudaMemPoolAttrUsedMemHigh) >= n * sizeof(int));
  CHECK(pool_attribute(cudaMemPoolAttrUsedMemCurrent) == 0);
  REQUIRE_OK(cudaStreamDestroy(stream));
}

struct counting_allocator {
  using value_type = char;
  std::size_t limit;
  std::size_t held = 0;
  int calls = 0;

  char* allocate(std::ptrdiff_t bytes) {
    if (held + bytes > limit) throw std::bad_alloc();
    char* data = nullptr;
    REQUIRE_OK(cudaMalloc(&data, bytes));
    held += bytes;
    ++calls;
    return data;
  }
  void deallocate(char* data, std::size_t bytes) {
    cudaFree(data);
    held -= bytes;
  }
};

TEST_CASE("an allocator serves in place of the pool with one request, and its exception passes through") {
  buffer<int> in(std::vector<int>(100000, 2));
  counting_allocator roomy{1 << 30}, tight{100000 * sizeof(int)};
  CHECK(thrust::reduce(par(roomy).on(nullptr), in.get(), in.get() + 100000) == 200000);
  const int calls = roomy.calls;
  CHECK(thrust::count(par(roomy), in.get(), in.get() + 100000, 2) == 100000);
  CHECK((calls == 1 && roomy.calls == 2 && roomy.held == 0));
  CHECK_THROWS_AS(thrust::sort(par(tight), in.get(), in.get() + 100000), std::bad_alloc);
  CHECK((tight.calls == 0 && tight.held == 0));
}

}  // namespace par_test
