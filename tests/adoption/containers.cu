// Thrust's containers under CONTAINERS.
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

#include <thread>

#include "support/gpu.cuh"

namespace {

using vector = thrust::device_vector<int>;
static_assert(std::is_same_v<vector, thrust::device_vector<int, archpolicy::pooled_allocator<int>>>);

struct derived_allocator : thrust::device_allocator<int> {
  using device_allocator::device_allocator;
};
static_assert(std::is_constructible_v<derived_allocator, thrust::device_allocator<char>>);

constexpr int mebi_ints = (1 << 20) / sizeof(int);

bool is_pooled(vector& items) { return archpolicy::detail::is_from_a_pool(items.data().get()); }

std::size_t free_bytes() {
  std::size_t free = 0;
  std::size_t all = 0;
  REQUIRE_OK(cudaMemGetInfo(&free, &all));
  return free;
}

__global__ void write_late(int* to) {
  for (const long long start = clock64(); clock64() - start < 100'000'000;) {
  }
  *to = -1;
}

TEST_CASE("vectors of any size are copied, moved and grown") {
  for (const int count : {0, 5, mebi_ints, 300 * mebi_ints}) {
    vector items(count, 7);
    if (count > 0) CHECK(is_pooled(items) == (count == mebi_ints && archpolicy::detail::has_one_device()));
    items.push_back(8);
    vector other = std::move(items);
    items = other;
    CHECK(items.size() == count + 1);
    CHECK(items.front() == (count > 0 ? 7 : 8));
    CHECK(thrust::host_vector<int>(other).back() == 8);
  }
}

TEST_CASE("freeing waits for another stream that still uses the memory") {
  cudaStream_t stream = nullptr;
  REQUIRE_OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  const vector stays(mebi_ints);
  for (int round = 0; round < 3; ++round) {
    {
      vector items(mebi_ints);
      write_late<<<1, 1, 0, stream>>>(items.data().get());
    }
    CHECK(cudaStreamQuery(stream) == cudaSuccess);
    const vector next(mebi_ints, 3);
    REQUIRE_OK(cudaStreamSynchronize(stream));
    CHECK(next[0] == 3);
  }
  REQUIRE_OK(cudaStreamDestroy(stream));
}

TEST_CASE("a vector of another thread leaves a capture valid") {
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  archpolicy::pooled_allocator<int> allocator;
  const auto earlier = allocator.allocate(mebi_ints);
  REQUIRE_OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  REQUIRE_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  std::thread([&] {
    allocator.deallocate(earlier, mebi_ints);
    allocator.deallocate(allocator.allocate(mebi_ints), mebi_ints);
  }).join();
  REQUIRE_OK(cudaStreamEndCapture(stream, &graph));
  REQUIRE_OK(cudaGraphDestroy(graph));
  REQUIRE_OK(cudaStreamDestroy(stream));
}

TEST_CASE("cudaMalloc can have the pool's pieces that hold no vector") {
  constexpr std::size_t slack = 16 << 20;
  REQUIRE_OK(archpolicy::release_scratch());
  const std::size_t before = free_bytes();
  for (const std::size_t staying : {0, 1}) {
    std::vector<vector> all(60, vector(4 * mebi_ints));
    all.resize(staying);
    void* rest = nullptr;
    REQUIRE_OK(cudaMalloc(&rest, before - staying * archpolicy::detail::pool_piece_bytes - slack));
    CHECK(vector(mebi_ints, 5).back() == 5);
    CHECK_THROWS_AS(vector(100 * mebi_ints), thrust::system::detail::bad_alloc);
    REQUIRE_OK(cudaFree(rest));
  }
}

}  // namespace
