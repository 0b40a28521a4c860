// Plain CUB and Thrust in an adopted file.
#include <cuda_runtime.h>

// A program's macros may have the names of archpolicy's variables.
#define Mi 31
#define Ki "a string"

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/find.h>
#include <thrust/iterator/iterator_adaptor.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <cub/cub.cuh>

static_assert(Mi == 31 && sizeof(Ki) == 9);
#undef Mi
#undef Ki
#if defined(DeviceScan) || defined(DeviceReduce) || defined(device_allocator)
#error "a name of CCCL's is a macro"
#endif

#include <archpolicy/cub.cuh>
#include <archpolicy/thrust.cuh>

#include <unistd.h>

#include <cstdlib>
#include <regex>
#include <thread>

#include "routed.cuh"
#include "support/gpu.cuh"

namespace user {

struct counting_allocator {
  using value_type = char;
  int* requests;

  char* allocate(std::ptrdiff_t) { return ++*requests, arena(); }
  void deallocate(char*, std::size_t) {}

  static char* arena() {
    static const test::buffer<char> memory(1 << 20);
    return memory.get();
  }
};

// It has the shape of rmm::exec_policy.
using with_allocator =
    thrust::detail::execute_with_allocator<counting_allocator, thrust::cuda_cub::execute_on_stream_base>;
struct derived_policy : with_allocator {
  derived_policy(cudaStream_t stream, int* requests)
      : with_allocator(thrust::cuda::par(counting_allocator{requests}).on(stream)) {}
};

struct unnamed_policy : thrust::cuda::execution_policy<unnamed_policy> {};

struct named_policy : thrust::cuda::execution_policy<named_policy> {};
void archpolicy_adopt(named_policy&);
template <class In, class T>
T reduce(named_policy&, In, In, T) {
  return -1;
}

struct policy_with_malloc : thrust::cuda::execution_policy<policy_with_malloc> {
  int requests = 0;
};
void archpolicy_adopt(policy_with_malloc&);
void* malloc(policy_with_malloc& exec, std::size_t) { return ++exec.requests, counting_allocator::arena(); }
template <class Pointer>
void free(policy_with_malloc&, Pointer) {}

struct iterator : thrust::iterator_adaptor<iterator, int*> {
  using iterator_adaptor::iterator_adaptor;
};
template <class Derived>
int reduce(thrust::cuda::execution_policy<Derived>&, iterator, iterator) {
  return -2;
}

struct functor {
  __host__ __device__ int operator()(int left, int right = 0) const { return left + right; }
};

__global__ void sum_in_a_thread(const int* in, int* out) { *out = thrust::reduce(thrust::device, in, in + 10); }

}  // namespace user

namespace {

using namespace test;

template <class... Adopted>
struct are_ours {
  template <class... Ours>
  static constexpr bool as = (std::is_base_of_v<Ours, Adopted> && ...);
};
namespace tuned = archpolicy::tuned;
static_assert(are_ours<cub::DeviceReduce, cub::DeviceScan, cub::DeviceRadixSort, cub::DeviceSelect,
                       cub::DevicePartition, cub::DeviceRunLengthEncode, cub::DeviceSegmentedReduce,
                       cub::DeviceSegmentedSort, cub::DeviceMergeSort, cub::DeviceSegmentedRadixSort>::
                  as<tuned::DeviceReduce, tuned::DeviceScan, tuned::DeviceRadixSort, tuned::DeviceSelect,
                     tuned::DevicePartition, tuned::DeviceRunLengthEncode, tuned::DeviceSegmentedReduce,
                     tuned::DeviceSegmentedSort, tuned::DeviceMergeSort, tuned::DeviceSegmentedRadixSort>);
#if CCCL_VERSION >= 3003000
static_assert(are_ours<cub::DeviceSegmentedScan, cub::DeviceTopK>::as<tuned::DeviceSegmentedScan, tuned::DeviceTopK>);
#endif

// The longest form of each algorithm, to which Thrust takes the shorter ones, has an overload of ours.
#define IS_ADOPTED(NAME, ...)                                                     \
  static_assert(sizeof(decltype(thrust::cuda_cub::NAME<thrust::cuda_cub::tag, 0>( \
                    std::declval<thrust::cuda_cub::tag&>(), p, p, __VA_ARGS__))*) != 0)
[[maybe_unused]] int* p = nullptr;
[[maybe_unused]] user::functor f;
IS_ADOPTED(reduce, 0, f);
IS_ADOPTED(transform_reduce, f, 0, f);
IS_ADOPTED(inner_product, p, 0, f, f);
IS_ADOPTED(count, 0);
IS_ADOPTED(count_if, f);
IS_ADOPTED(min_element, f);
IS_ADOPTED(max_element, f);
IS_ADOPTED(minmax_element, f);
IS_ADOPTED(inclusive_scan, p, f);
IS_ADOPTED(inclusive_scan, p, 0, f);
IS_ADOPTED(exclusive_scan, p, 0, f);
IS_ADOPTED(transform_inclusive_scan, p, f, f);
IS_ADOPTED(transform_exclusive_scan, p, f, 0, f);
IS_ADOPTED(reduce_by_key, p, p, p, f, f);
IS_ADOPTED(inclusive_scan_by_key, p, p, f, f);
IS_ADOPTED(exclusive_scan_by_key, p, p, 0, f, f);
IS_ADOPTED(copy_if, p, f);
IS_ADOPTED(copy_if, p, p, f);
IS_ADOPTED(remove, 0);
IS_ADOPTED(remove_if, f);
IS_ADOPTED(remove_copy, p, 0);
IS_ADOPTED(remove_copy_if, p, f);
IS_ADOPTED(unique, f);
IS_ADOPTED(unique_copy, p, f);
IS_ADOPTED(sort, f);
IS_ADOPTED(sort_by_key, p, f);
IS_ADOPTED(stable_sort, f);
IS_ADOPTED(stable_sort_by_key, p, f);
IS_ADOPTED(find_if, f);
IS_ADOPTED(unique_by_key, p, f);
IS_ADOPTED(stable_partition, f);

constexpr int count = 10'000;

struct ones {
  buffer<int> items{std::vector<int>(count, 1)};
  buffer<int> sums{count};
  int* first = items.get();
  int* last = first + count;
  cudaStream_t stream = nullptr;
  int requests = 0;
  user::counting_allocator allocator{&requests};

  ones() { REQUIRE_OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking)); }
  ~ones() { cudaStreamDestroy(stream); }

  template <class Policy>
  bool routes(Policy&& exec) {
    return is_routed([&] { CHECK(thrust::reduce(exec, first, last) == count); });
  }

  // Whether a scan under `exec` goes to `stream`, and returns while that is still busy.
  template <class Policy>
  bool returns_early(const Policy& exec) {
    const auto scan = [&] { thrust::inclusive_scan(exec, first, last, sums.get()); };
    CHECK(is_routed(scan));
    REQUIRE_OK(cudaStreamSynchronize(stream));
    // The stream clears the sums after a pause. So they are right only if the scan follows on that stream.
    const auto pause = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(200)); };
    REQUIRE_OK(cudaLaunchHostFunc(stream, pause, nullptr));
    REQUIRE_OK(cudaMemsetAsync(sums.get(), 0, count * sizeof(int), stream));
    scan();
    const bool is_busy = cudaStreamQuery(stream) == cudaErrorNotReady;
    REQUIRE_OK(cudaStreamSynchronize(stream));
    CHECK(sums.read().back() == count);
    return is_busy;
  }
};

TEST_CASE_FIXTURE(ones, "each of Thrust's CUDA policies takes our routes") {
  const thrust::device_ptr<int> tagged(first);
  CHECK(is_routed([&] { CHECK(thrust::reduce(tagged, tagged + count) == count); }));
  CHECK(routes(thrust::device));
  CHECK(routes(thrust::cuda::par));
  CHECK(routes(thrust::cuda::par_nosync));
  CHECK(routes(archpolicy::par));
  CHECK(routes(thrust::cuda::par(allocator)));
  CHECK(routes(thrust::cuda::par_nosync(allocator)));
  CHECK(routes(user::derived_policy(stream, &requests)));
  CHECK(requests == 3);
}

TEST_CASE_FIXTURE(ones, "a policy keeps its stream and its choice of waiting") {
  CHECK_FALSE(returns_early(thrust::cuda::par.on(stream)));
  CHECK_FALSE(returns_early(thrust::cuda::par(allocator).on(stream)));
  CHECK_FALSE(returns_early(user::derived_policy(stream, &requests)));
  CHECK(returns_early(thrust::cuda::par_nosync.on(stream)));
  CHECK(returns_early(thrust::cuda::par_nosync(allocator).on(stream)));
  CHECK(requests == 6);
}

TEST_CASE_FIXTURE(ones, "a policy of the user's is adopted once it is named, and keeps its memory") {
  CHECK_FALSE(routes(user::unnamed_policy{}));
  CHECK(routes(user::named_policy{}));
  user::policy_with_malloc exec;
  CHECK(routes(exec));
  CHECK(exec.requests == 1);
}

TEST_CASE_FIXTURE(ones, "an algorithm without a route keeps its allocator") {
  CHECK(thrust::find(thrust::cuda::par(allocator), first, last, 1) == first);
  CHECK(requests > 0);
}

TEST_CASE_FIXTURE(ones, "the user's overloads, the host and device code stay as they were") {
  CHECK(thrust::reduce(user::named_policy{}, first, last, 0) == -1);
  CHECK(thrust::reduce(thrust::device, user::iterator(first), user::iterator(last)) == -2);
  const std::vector<int> on_host{1, 2};
  CHECK_FALSE(is_routed([&] { CHECK(thrust::reduce(thrust::host, on_host.begin(), on_host.end()) == 3); }));
  user::sum_in_a_thread<<<1, 1>>>(first, sums.get());
  CHECK(sums.read()[0] == 10);
}

// CTest also runs this alone, with ARCHPOLICY_LOG=1.
TEST_CASE_FIXTURE(ones, "the log has one line for each kind of call, if it is asked for") {
  std::FILE* const file = std::tmpfile();
  const int usual = dup(STDERR_FILENO);
  dup2(fileno(file), STDERR_FILENO);
  std::size_t bytes = 1 << 20;
  for (int i = 0; i < 3; ++i) {
    thrust::reduce(thrust::device, first, last - i);
    cub::DeviceScan::InclusiveSum(user::counting_allocator::arena(), bytes, first, sums.get(), count - i);
  }
  dup2(usual, STDERR_FILENO);
  close(usual);
  std::string log(4096, '\0');
  std::rewind(file);
  log.resize(std::fread(log.data(), 1, log.size(), file));
  std::fclose(file);

  INFO(log);
  const std::regex two_lines(
      "archpolicy: thrust::reduce: .*; route \\w+: reduce .*\n"
      "archpolicy: cub::DeviceScan::InclusiveSum: .*; route \\w+: scan .*\n");
  CHECK((std::getenv("ARCHPOLICY_LOG") != nullptr ? std::regex_match(log, two_lines) : log.empty()));
}

TEST_CASE_FIXTURE(ones, "CUB's classes take our routes however they are spelt") {
  using namespace cub;
  const buffer<char> scratch(1 << 20);
  std::size_t bytes = scratch.size();
  const auto scans = [&](auto call) {
    REQUIRE_OK(cudaMemset(sums.get(), 0, count * sizeof(int)));
    return is_routed([&] { REQUIRE_OK(call()); }) && sums.read().back() == count;
  };
  CHECK(scans([&] { return cub::DeviceScan::InclusiveSum(scratch.get(), bytes, first, sums.get(), count); }));
  CHECK(scans([&] { return DeviceScan::InclusiveSum(scratch.get(), bytes, first, sums.get(), count, 0); }));
  CHECK(scans([&] { return DeviceScan::InclusiveSum<int*, int*>(scratch.get(), bytes, first, sums.get(), count); }));
  CHECK(scans([&] { return tuned::DeviceScan::InclusiveSum(scratch.get(), bytes, first, sums.get(), count); }));
  REQUIRE_OK((DeviceScan::InclusiveSum<int*, int*>(NULL, bytes, NULL, NULL, count)));
  CHECK(bytes < scratch.size());
}

}  // namespace
