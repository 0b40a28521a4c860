// `tuned::` gives CUB's results, by default and under a user's policies.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <numeric>
#include <string>

#include "data.cuh"
#include "support/gpu.cuh"
#include "witness.cuh"

namespace drop_in_test {

using namespace test;
namespace tuned = archpolicy::tuned;

// Asks for the size, then runs on dirty scratch of exactly that size, at an odd address.
template <class Call>
void with_scratch(Call call) {
  std::size_t bytes = 0;
  REQUIRE_OK(call(nullptr, bytes));
  buffer<char> temp(bytes + 1);
  REQUIRE_OK(call(temp.get() + 1, bytes));
  REQUIRE_OK(cudaDeviceSynchronize());
}

#define RUN(FUNCTION, ...) with_scratch([&](void* t, std::size_t& b) { return FUNCTION(t, b, __VA_ARGS__); })

bool explains(const char* part) { return std::string(tuned::explain().c_str()).find(part) != std::string::npos; }

TEST_CASE("reductions") {
  for (const int n : lengths) {
    CAPTURE(n);
    const auto items = random_items<int>(n, 2000);
    buffer<int> in(items), out(1);
    buffer<long long> wide(1);
    const int* const first = in.get();

    RUN(tuned::DeviceReduce::Sum, first, out.get(), n);
    CHECK(out.read()[0] == std::accumulate(items.begin(), items.end(), 0));
    constexpr archpolicy::target code = *archpolicy::parse_target(ARCHPOLICY_TEST_TARGET);
    const bool is_cubs = archpolicy::cub_detail::line_for("reduce", "pointer", sizeof(int), code).cub.has(n);
    CHECK((is_cubs || explains("image " ARCHPOLICY_TEST_TARGET ", path reduce_")));
    CHECK(explains(is_cubs ? "; route CUB: reduce (pointer), " : "; route archpolicy: reduce (pointer), "));
    RUN(witnessed::DeviceReduce::Min, first, out.get(), n, 0);
    CHECK(out.read()[0] == (n > 0 ? *std::min_element(items.begin(), items.end()) : INT_MAX));
    CHECK(explains("items=6, vector=2}, derived; route CUB: with<> gives a policy"));
    RUN(witnessed::DeviceReduce::Max, first, out.get(), n, nullptr);
    CHECK(out.read()[0] == (n > 0 ? *std::max_element(items.begin(), items.end()) : INT_MIN));
    RUN(witnessed::DeviceReduce::TransformReduce, first, wide.get(), n, cuda::std::plus<>{}, square{}, 7LL);
    CHECK(wide.read()[0] == std::transform_reduce(items.begin(), items.end(), 7LL, std::plus<>{}, square{}));
  }
}

TEST_CASE("a sum accumulates in the output's type") {
  buffer<std::uint8_t> in(std::vector<std::uint8_t>(300, 1));
  buffer<std::uint64_t> out(1);
  RUN(tuned::DeviceReduce::Sum, in.get(), out.get(), 300);
  CHECK(out.read()[0] == 300);
}

TEST_CASE("the arg forms agree with CUB, on ties and on empty input too") {
  for (const int n : lengths) {
    CAPTURE(n);
    const auto items = random_items<float>(n, 500);
    buffer<float> in(items), value(2);
    buffer<std::int64_t> index(2);
    RUN(cub::DeviceReduce::ArgMax, in.get(), value.get(), index.get(), n);
    RUN(tuned::DeviceReduce::ArgMax, in.get(), value.get() + 1, index.get() + 1, n, 0);
    CHECK(explains(CCCL_VERSION < 3004000 ? "route CUB: arg_reduce (by functor)" : ": arg_reduce (any)"));
    CHECK(value.read()[1] == value.read()[0]);
    CHECK(index.read()[1] == index.read()[0]);

    buffer<cub::KeyValuePair<int, float>> pair(2);
    RUN(witnessed::DeviceReduce::ArgMin, in.get(), pair.get(), n);
    RUN(tuned::DeviceReduce::ArgMin, in.get(), pair.get() + 1, n);
    const auto least = std::min_element(items.begin(), items.end());
    for (const auto& found : pair.read()) {
      CHECK(found.key == (n > 0 ? least - items.begin() : 1));
      CHECK(found.value == (n > 0 ? *least : std::numeric_limits<float>::max()));
    }
  }
}

// 1 at two places, and else 0.
struct peaks {
  long long first, second;
  __host__ __device__ int operator()(long long i) const { return i == first || i == second ? 1 : 0; }
};

// Stores only the last of a scan's outputs.
struct last_output {
  struct slot {
    int* to;
    __device__ void operator=(int value) const {
      if (to != nullptr) *to = value;
    }
  };
  using iterator_category = std::random_access_iterator_tag;
  using value_type = int;
  using difference_type = long long;
  using pointer = void;
  using reference = slot;

  int* to;
  long long left;
  __host__ __device__ last_output operator+(long long step) const { return {to, left - step}; }
  __host__ __device__ slot operator[](long long i) const { return {i == left - 1 ? to : nullptr}; }
  __host__ __device__ slot operator*() const { return (*this)[0]; }
};

TEST_CASE("64-bit lengths") {
  const long long n = (1LL << 32) + 1000;
  buffer<int> out(1);
  buffer<std::int64_t> index(1);
  for (const peaks at : {peaks{n - 2, n - 1}, peaks{5, n - 1}, peaks{3LL << 30, n - 1}}) {
    const auto in = thrust::make_transform_iterator(thrust::counting_iterator<long long>(0), at);
    RUN(witnessed::DeviceReduce::ArgMax, in, out.get(), index.get(), n);
    CHECK(out.read()[0] == 1);
    CHECK(index.read()[0] == at.first);
    RUN(witnessed::DeviceReduce::Reduce, in, out.get(), n, cuda::std::plus<>{}, 10);
    CHECK(out.read()[0] == 12);
  }
  const auto in = thrust::make_transform_iterator(thrust::counting_iterator<long long>(0), peaks{5, n - 1});
  RUN(witnessed::DeviceScan::InclusiveSum, in, last_output{out.get(), n}, n);
  CHECK(out.read()[0] == 2);
  RUN(tuned::DeviceScan::ExclusiveSum, in, last_output{out.get(), n}, n);
  CHECK(out.read()[0] == 1);
}

TEST_CASE("prefix sums of a narrow type, apart and in place") {
  for (const int n : lengths) {
    CAPTURE(n);
    const auto items = random_items<std::uint8_t>(n, 256);
    std::vector<std::uint8_t> expected(n);
    buffer<std::uint8_t> in(items), out(n);

    RUN(tuned::DeviceScan::InclusiveSum, in.get(), out.get(), n);
    std::inclusive_scan(items.begin(), items.end(), expected.begin());
    CHECK(out.read() == expected);
    RUN(witnessed::DeviceScan::ExclusiveScan, in.get(), out.get(), cuda::std::plus<>{}, 1000, n);
    std::exclusive_scan(items.begin(), items.end(), expected.begin(), 1000);
    CHECK(out.read() == expected);
    RUN(witnessed::DeviceScan::ExclusiveSum, in.get(), n);
    std::exclusive_scan(items.begin(), items.end(), expected.begin(), 0);
    CHECK(in.read() == expected);
  }
}

TEST_CASE("scans with an operator that does not commute") {
  for (const int n : lengths) {
    CAPTURE(n);
    const auto maps = random_maps(n);
    const unsigned init = 0x00030005;
    std::vector<unsigned> expected(n);
    buffer<unsigned> in(maps), out(n), later(std::vector<unsigned>{init});

    RUN(witnessed::DeviceScan::InclusiveScan, in.get(), out.get(), compose{}, n);
    std::inclusive_scan(maps.begin(), maps.end(), expected.begin(), compose{});
    CHECK(out.read() == expected);
    RUN(witnessed::DeviceScan::InclusiveScanInit, in.get(), out.get(), compose{}, init, n);
    std::inclusive_scan(maps.begin(), maps.end(), expected.begin(), compose{}, init);
    CHECK(out.read() == expected);

    std::exclusive_scan(maps.begin(), maps.end(), expected.begin(), init, compose{});
    RUN(witnessed::DeviceScan::ExclusiveScan, in.get(), out.get(), compose{}, init, n);
    CHECK(out.read() == expected);
    RUN(witnessed::DeviceScan::ExclusiveScan, in.get(), compose{}, cub::FutureValue<unsigned>(later.get()), n);
    CHECK(in.read() == expected);
  }
}

TEST_CASE("scratch for a long input serves every shorter one") {
  std::uint8_t* const none = nullptr;
  std::size_t before = 0;
  for (const int n : {(1 << 20) - 1, 1 << 20, (1 << 25) - 1, 1 << 25}) {
    std::size_t bytes = 0;
    REQUIRE_OK(tuned::DeviceScan::InclusiveSum(nullptr, bytes, none, none, n));
    CHECK(bytes >= before);
    before = bytes;
  }
}

TEST_CASE("too little scratch is an error") {
  constexpr int count = 1 << 22;  // A short input needs none on our route.
  buffer<float> in(count), value(1);
  buffer<std::int64_t> index(1);
  for (std::size_t bytes : {1, 100}) {
    CHECK(tuned::DeviceReduce::ArgMax(in.get(), bytes, in.get(), value.get(), index.get(), count) ==
          cudaErrorInvalidValue);
  }
}

// Of all block sizes, CUB's look-back over the digits hangs with 96 alone.
constexpr bool sorts_with(int threads) {
  return archpolicy::cub_detail::sort_family<witness, int, int, false>::accepts({threads, 3}, {});
}
static_assert(!sorts_with(96) && sorts_with(32) && sorts_with(64) && sorts_with(128) && sorts_with(224) &&
              sorts_with(352));

TEST_CASE("sorts") {
  for (const int n : lengths) {
    CAPTURE(n);
    const auto items = random_items<short>(n, 40000);
    buffer<short> keys(items), other_keys(n);

    auto expected = items;
    std::sort(expected.begin(), expected.end());
    RUN(tuned::DeviceRadixSort::SortKeys, keys.get(), other_keys.get(), n);
    CHECK(other_keys.read() == expected);
    CHECK(keys.read() == items);

    // Stable, and on bits 2 to 12 alone.
    std::vector<int> order(n);
    std::iota(order.begin(), order.end(), 0);
    buffer<int> values(order), other_values(n);
    cub::DoubleBuffer<short> key_buffers(keys.get(), other_keys.get());
    cub::DoubleBuffer<int> value_buffers(values.get(), other_values.get());
    RUN(witnessed::DeviceRadixSort::SortPairsDescending, key_buffers, value_buffers, n, 2, 13, 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](int a, int b) { return (items[a] & 0x1ffc) > (items[b] & 0x1ffc); });
    std::transform(order.begin(), order.end(), expected.begin(), [&](int i) { return items[i]; });
    CHECK((value_buffers.selector == 0 ? values : other_values).read() == order);
    CHECK((key_buffers.selector == 0 ? keys : other_keys).read() == expected);
  }
}

}  // namespace drop_in_test
