// Where a call's scratch and result lie. The linker sends our search for the driver's functions through this file, so
// that a test can act as a GPU without memory pools.
#include <thrust/device_malloc_allocator.h>
#include <thrust/fill.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/mr/allocator.h>
#include <thrust/system/cuda/memory_resource.h>

#include <archpolicy/scan.cuh>
#include <archpolicy/thrust.cuh>

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <deque>
#include <numeric>
#include <string>
#include <string_view>
#include <thread>

#include "support/ballast.cuh"

static std::atomic<bool> lacks_pools{false};

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
cudaError_t __real_cudaGetDriverEntryPointByVersion(const char*, void**, unsigned, unsigned long long,
                                                    cudaDriverEntryPointQueryResult*);
static decltype(&cuMemAllocFromPoolAsync) real_from_pool = nullptr;
static decltype(&cuMemAllocAsync) real_from_current_pool = nullptr;

static CUresult from_pool(CUdeviceptr* data, std::size_t bytes, CUmemoryPool pool, CUstream stream) {
  return lacks_pools ? CUDA_ERROR_NOT_SUPPORTED : real_from_pool(data, bytes, pool, stream);
}
static CUresult from_current_pool(CUdeviceptr* data, std::size_t bytes, CUstream stream) {
  return lacks_pools ? CUDA_ERROR_NOT_SUPPORTED : real_from_current_pool(data, bytes, stream);
}

cudaError_t __wrap_cudaGetDriverEntryPointByVersion(const char* name, void** found, unsigned version,
                                                    unsigned long long flags, cudaDriverEntryPointQueryResult* result) {
  const cudaError_t code = __real_cudaGetDriverEntryPointByVersion(name, found, version, flags, result);
  if (std::string_view(name) == "cuMemAllocFromPoolAsync") {
    real_from_pool = reinterpret_cast<decltype(real_from_pool)>(*found);
    *found = reinterpret_cast<void*>(from_pool);
  } else if (std::string_view(name) == "cuMemAllocAsync") {
    real_from_current_pool = reinterpret_cast<decltype(real_from_current_pool)>(*found);
    *found = reinterpret_cast<void*>(from_current_pool);
  }
  return code;
}
}
// NOLINTEND(bugprone-reserved-identifier)

namespace memory_test {

using namespace test;
using archpolicy::par;
using archpolicy::par_nosync;

// Every algorithm needs scratch for this many.
constexpr int count = 1 << 21;

struct twos : buffer<int> {
  twos() : buffer(std::vector<int>(count, 2)) {}
  int* end() const { return get() + count; }
};

template <class Policy>
bool sums_and_scans(Policy policy) {
  const twos in;
  thrust::inclusive_scan(policy, in.get(), in.end(), in.get());
  return thrust::reduce(policy, in.get(), in.end(), 0LL) == count * (count + 1LL);
}

std::uint64_t attribute_of(cudaMemPool_t pool, cudaMemPoolAttr attribute) {
  std::uint64_t value = 0;
  REQUIRE_OK(cudaDeviceSynchronize());
  REQUIRE_OK(cudaMemPoolGetAttribute(pool, attribute, &value));
  return value;
}

std::uint64_t kept(cudaMemPoolAttr attribute = cudaMemPoolAttrReservedMemCurrent) {
  return attribute_of(archpolicy::detail::scratch_pools::peek(0), attribute);
}

// It comes first, so that it also makes the pool.
TEST_CASE("a captured scan holds nothing that is kept for others") {
  const twos in, out;
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  REQUIRE_OK(cudaStreamCreate(&stream));
  REQUIRE_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  thrust::inclusive_scan(par_nosync.on(stream), in.get(), in.end(), out.get());
  REQUIRE_OK(cudaStreamEndCapture(stream, &graph));
  REQUIRE_OK(cudaGraphInstantiate(&runnable, graph, 0));
  CHECK(out.read().back() == 2);
  for (int launch = 0; launch < 2; ++launch) {
    REQUIRE_OK(archpolicy::release_scratch());
    REQUIRE_OK(cudaMemset(out.get(), 0, count * sizeof(int)));
    REQUIRE_OK(cudaGraphLaunch(runnable, stream));
    CHECK((out.read().back() == 2 * count && kept() == 0));
  }
  REQUIRE_OK(cudaGraphExecDestroy(runnable));
  REQUIRE_OK(cudaGraphDestroy(graph));
  REQUIRE_OK(cudaStreamDestroy(stream));
}

TEST_CASE("scratch stays mapped until it is released, and the default pool is left alone") {
  CHECK(sums_and_scans(par_nosync));
  CHECK((kept() > 0 && kept(cudaMemPoolAttrUsedMemCurrent) == 0));
  REQUIRE_OK(archpolicy::release_scratch());
  CHECK(kept() == 0);

  const twos in;
  REQUIRE_OK(archpolicy::inclusive_sum(thrust::device_pointer_cast(in.get()), in.get(), count));
  CHECK((kept() > 0 && in.read().back() == 2 * count));

  cudaMemPool_t pool = nullptr;
  REQUIRE_OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  CHECK(attribute_of(pool, cudaMemPoolAttrReleaseThreshold) == 0);
  CHECK(attribute_of(pool, cudaMemPoolAttrUsedMemHigh) == 0);
}

TEST_CASE("no more than the bound stays mapped") {
  constexpr std::uint64_t bound = archpolicy::detail::kept_scratch_bytes;
  auto policy = par;
  const auto first = thrust::get_temporary_buffer<char>(policy, bound - 1);
  const auto second = thrust::get_temporary_buffer<char>(policy, bound - 1);
  thrust::return_temporary_buffer(policy, first.first, first.second);
  thrust::return_temporary_buffer(policy, second.first, second.second);
  CHECK((kept() > 0 && kept() <= bound));

  // What is too large to keep comes from no pool, and is given back.
  cudaMemPool_t pool = nullptr;
  cudaPointerAttributes found{};
  REQUIRE_OK(archpolicy::release_scratch());
  const auto large = thrust::get_temporary_buffer<char>(policy, bound + 1);
  REQUIRE_OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  CHECK(attribute_of(pool, cudaMemPoolAttrUsedMemHigh) == 0);
  CHECK(kept(cudaMemPoolAttrUsedMemCurrent) == 0);
  thrust::return_temporary_buffer(policy, large.first, large.second);
  REQUIRE_OK(cudaPointerGetAttributes(&found, thrust::raw_pointer_cast(large.first)));
  CHECK(found.type == cudaMemoryTypeUnregistered);
}

TEST_CASE("a long copy of items is not pooled, so that the scratch beside it fits wherever stock's does") {
  auto policy = par;
  for (const int count : {1000, 1 << 20}) {
    const auto copy = thrust::get_temporary_buffer<int>(policy, count);
    CHECK(archpolicy::detail::is_from_a_pool(thrust::raw_pointer_cast(copy.first)) == (count == 1000));
    thrust::return_temporary_buffer(policy, copy.first, copy.second);
  }
}

TEST_CASE("nor is a sort's long copy of single bytes") {
  std::vector<std::uint8_t> items(count);
  std::iota(items.begin(), items.end(), std::uint8_t{0});
  const buffer<std::uint8_t> keys(items);
  REQUIRE(sums_and_scans(par_nosync));  // It makes the pool.
  std::uint64_t zero = 0;
  REQUIRE(kept(cudaMemPoolAttrUsedMemCurrent) == 0);
  REQUIRE_OK(cudaMemPoolSetAttribute(archpolicy::detail::scratch_pools::peek(0), cudaMemPoolAttrUsedMemHigh, &zero));

  thrust::sort(par, thrust::make_reverse_iterator(keys.get() + count), thrust::make_reverse_iterator(keys.get()));
  CHECK(kept(cudaMemPoolAttrUsedMemHigh) < count);
  std::sort(items.rbegin(), items.rend());
  CHECK((keys.read() == items));
}

TEST_CASE("a pool that the program has made current is left alone") {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, 0};
  cudaMemPool_t pool = nullptr;
  REQUIRE_OK(cudaMemPoolCreate(&pool, &properties));
  REQUIRE_OK(cudaDeviceSetMemPool(0, pool));
  const buffer<int> keys(100 << 20);
  for (const std::size_t length : {std::size_t{count}, keys.size()}) thrust::sort(par, keys.get(), keys.get() + length);
  CHECK(attribute_of(pool, cudaMemPoolAttrUsedMemHigh) == 0);
  REQUIRE_OK(cudaMemPoolDestroy(pool));
}

TEST_CASE("the program's next cudaMalloc gets what we keep") {
  const buffer<int> keys(48 << 20);
  for (const bool waits : {true, false}) {
    REQUIRE_OK(archpolicy::release_scratch());
    const ballast rest(300 << 20);
    if (waits) thrust::sort(par, keys.get(), keys.get() + keys.size());
    if (!waits) thrust::sort(par_nosync, keys.get(), keys.get() + keys.size());
    void* next = nullptr;
    CHECK(cudaMalloc(&next, 256 << 20) == cudaSuccess);
    CHECK(kept(cudaMemPoolAttrReservedMemHigh) >= keys.size() * sizeof(int));
    REQUIRE_OK(cudaFree(next));
  }
}

std::size_t free_bytes() {
  std::size_t available = 0, total = 0;
  REQUIRE_OK(cudaMemGetInfo(&available, &total));
  return available;
}

TEST_CASE("what several libraries keep goes to the next cudaMalloc, or back when they are unloaded") {
  constexpr std::size_t bytes = 200 << 20;
  std::vector<void*> libraries;
  const auto use_all = [&] {
    for (void* library : libraries) reinterpret_cast<void (*)(std::ptrdiff_t)>(dlsym(library, "use_scratch"))(bytes);
  };
  for (const char* name : {"libscratch_1.so", "libscratch_2.so", "libscratch_3.so"}) {
    REQUIRE(libraries.emplace_back(dlopen(name, RTLD_NOW | RTLD_LOCAL)) != nullptr);
  }
  const ballast rest(4 * bytes);
  const std::size_t before = free_bytes();
  use_all();
  CHECK(free_bytes() <= before - 3 * bytes);
  void* next = nullptr;
  CHECK(cudaMalloc(&next, before - (16 << 20)) == cudaSuccess);
  REQUIRE_OK(cudaFree(next));
  use_all();
  for (void* library : libraries) dlclose(library);
  CHECK(free_bytes() >= before - (16 << 20));
}

// scripts/sanitize runs it under the leak check.
TEST_CASE("leaks: nothing is left at exit") { CHECK((sums_and_scans(par) && sums_and_scans(par_nosync))); }

TEST_CASE("a GPU without pools") {
  lacks_pools = true;
  CHECK(sums_and_scans(par_nosync));
  const twos in;
  CHECK(archpolicy::inclusive_sum(in.get(), in.get(), count).ok());
  CHECK(in.read().back() == 2 * count);
  lacks_pools = false;
}

TEST_CASE("running out of memory throws Thrust's bad_alloc with CUDA's text") {
  auto policy = par;
  std::string what;
  try {
    thrust::get_temporary_buffer<char>(policy, 1LL << 42);
  } catch (const thrust::system::detail::bad_alloc& failure) {
    what = failure.what();
  }
  CHECK(what.find(cudaGetErrorString(cudaErrorMemoryAllocation)) != std::string::npos);
  CHECK(sums_and_scans(par));
}

TEST_CASE("every form of allocator and resource that Thrust takes, and a policy that is assigned") {
  thrust::cuda::memory_resource resource;
  const thrust::device_malloc_allocator<char> constant;
  CHECK(sums_and_scans(par(&resource)));
  CHECK(sums_and_scans(par_nosync(constant).on(nullptr)));
  decltype(par.on(nullptr)) plain;
  plain = par.on(cudaStreamPerThread);
  auto with_allocator = par(thrust::device_malloc_allocator<double>());
  with_allocator = par(thrust::device_malloc_allocator<double>()).on(cudaStreamPerThread);
  CHECK((sums_and_scans(plain) && sums_and_scans(with_allocator)));
}

__global__ void wait_for_host(const volatile int* go) {
  for (const long long start = clock64(); *go == 0 && clock64() - start < 4'000'000'000;) {
  }
}

TEST_CASE("par_nosync does not wait for a scan, ours or Thrust's own") {
  const twos in;
  int* go = nullptr;
  REQUIRE_OK(cudaMallocHost(&go, sizeof(int)));
  for (const int is_warming_up : {1, 0}) {
    *go = is_warming_up;
    wait_for_host<<<1, 1>>>(go);
    thrust::inclusive_scan(par_nosync, in.get(), in.end(), in.get());
    thrust::fill(par_nosync, in.get(), in.end(), 2);
    CHECK((is_warming_up == 1 || cudaStreamQuery(nullptr) == cudaErrorNotReady));
    *go = 1;
    REQUIRE_OK(cudaDeviceSynchronize());
  }
  REQUIRE_OK(cudaFreeHost(go));
}

TEST_CASE("more threads than slots each get their own result") {
  const twos in;
  std::atomic<int> wrong{0};
  std::vector<std::thread> threads;
  for (int nth = 0; nth < 100; ++nth) {
    threads.emplace_back([&, nth] {
      for (long long call = 0; call < 20; ++call) {
        const long long n = count - 1000 * nth - call;
        wrong += thrust::reduce(par.on(cudaStreamPerThread), in.get(), in.get() + n, call) != 2 * n + call ? 1 : 0;
      }
    });
  }
  for (std::thread& each : threads) each.join();
  CHECK(wrong == 0);
}

TEST_CASE("with every slot held, the result is copied") {
  using archpolicy::thrust_detail::call_slot;
  std::deque<call_slot> held;
  for (int slot = 0; slot < call_slot::count; ++slot) CHECK(held.emplace_back(true).result(1) != nullptr);
  CHECK(call_slot(true).result(1) == nullptr);
  CHECK(sums_and_scans(par));
}

TEST_CASE("all of it outlives cudaDeviceReset") {
  for (int reset = 0; reset < 2; ++reset) {
    CHECK(sums_and_scans(par));
    REQUIRE_OK(cudaDeviceReset());
  }
  CHECK((sums_and_scans(par) && sums_and_scans(par_nosync) && kept() > 0));
  CHECK(archpolicy::thrust_detail::call_slot(true).result(1) != nullptr);
}

}  // namespace memory_test
