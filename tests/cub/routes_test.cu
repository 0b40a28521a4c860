// Each route against stock CUB, on seeded inputs. The inputs' sums are exact, so no order of operations shows.
#include <cuda_fp16.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include <archpolicy/cub.cuh>

#include <cmath>
#include <cstdint>
#include <random>
#include <string>

#include "data.cuh"
#include "support/gpu.cuh"

namespace routes_test {

using namespace test;
namespace tuned = archpolicy::tuned;
using cuda::std::plus;

struct stock {
  using DeviceReduce = cub::DeviceReduce;
  using DeviceScan = cub::DeviceScan;
};
using own = tuned::with<tuned::own_kernels>;
using cubs = tuned::with<tuned::cub_kernels>;

constexpr int longest = 3 << 20;

bool explains(const char* part) { return std::string(tuned::explain().c_str()).find(part) != std::string::npos; }

// Nothing, one item, the longest, and lengths that are spread evenly over the powers of two between.
std::vector<int> seeded_lengths() {
  std::mt19937 random(13);
  std::vector<int> all = {0, 1, longest};
  for (int bits = 1; bits <= 21; bits += 2) all.push_back((1 << bits) + static_cast<int>(random() % (1 << bits)) / 2);
  return all;
}

// `call(library, temp, bytes, in, out, n)` must leave the same `out` by stock CUB and by each of `Routes`. All the
// calls of a route share the dirty scratch that it asked for once, for the longest input. `out` starts as a copy of the
// input, so a call may work in place, and `in` is at any offset from a vector.
template <class Out, class... Routes, class In, class Call>
void agree(const std::vector<In>& items, const char* route, Call call) {
  const buffer<In> in(items);
  const buffer<unsigned char> out((items.size() + 4) * std::max(sizeof(Out), sizeof(In)));
  const auto results = [&](auto library, const buffer<char>& temp, int n) {
    const std::size_t used = (n + 4) * std::max(sizeof(Out), sizeof(In));
    REQUIRE_OK(cudaMemset(out.get(), 0x5A, used));
    REQUIRE_OK(cudaMemcpy(out.get(), in.get(), n * sizeof(In), cudaMemcpyDefault));
    std::size_t bytes = temp.size() - 1;
    REQUIRE_OK(call(library, temp.get() + 1, bytes, in.get() + n % 4, reinterpret_cast<Out*>(out.get()), n));
    std::vector<unsigned char> seen(used);
    REQUIRE_OK(cudaMemcpy(seen.data(), out.get(), used, cudaMemcpyDefault));
    return seen;
  };
  const int most = static_cast<int>(items.size()) - 4;
  const auto scratch_for = [&](auto library) {
    std::size_t bytes = 0;
    REQUIRE_OK(call(library, nullptr, bytes, static_cast<In*>(in.get()), static_cast<Out*>(nullptr), most));
    return bytes + 1;
  };
  const buffer<char> stock_temp(scratch_for(stock{}));
  const auto check = [&](auto library) {
    const buffer<char> temp(scratch_for(library));
    for (const int length : seeded_lengths()) {
      const int n = std::min(length, most);
      CAPTURE(n);
      const bool is_same = results(stock{}, stock_temp, n) == results(library, temp, n);
      CHECK(is_same);
      const bool is_forced_to_cub = std::is_same_v<decltype(library), cubs>;
      CHECK(explains(is_forced_to_cub ? "route CUB: forced" : route));
    }
  };
  (check(Routes{}), ...);
}

#define CALL(NAME, ...)                                                                            \
  [=](auto library, void* temp, std::size_t& bytes, [[maybe_unused]] auto* in, auto* out, int n) { \
    return decltype(library)::NAME(temp, bytes, __VA_ARGS__);                                      \
  }

constexpr const char* ours = "route archpolicy";

template <class T>
std::vector<T> small_items(int below) {
  return random_items<T>(longest + 4, below);
}

// Each is the step from one random level to the next, so the sum of any run is small.
template <class T>
std::vector<T> steps() {
  const std::vector<int> levels = random_items<int>(longest + 5, 8);
  std::vector<T> items(longest + 4);
  for (std::size_t i = 0; i < items.size(); ++i)
    items[i] = static_cast<T>(static_cast<float>(levels[i + 1] - levels[i]));
  return items;
}

struct triple {
  int parts[3];

  __host__ __device__ triple operator+(const triple& other) const {
    return {{parts[0] + other.parts[0], parts[1] ^ other.parts[1], parts[2] | other.parts[2]}};
  }
};

struct block {
  unsigned words[32];

  __host__ __device__ block operator+(block other) const {
    for (int i = 0; i < 32; ++i) other.words[i] += words[i];
    return other;
  }
};

template <class T>
std::vector<T> random_structs(int count) {
  const auto words = random_items<int>(count * static_cast<int>(sizeof(T) / sizeof(int)), 1 << 9);
  std::vector<T> items(count);
  std::memcpy(items.data(), words.data(), count * sizeof(T));
  return items;
}

TEST_CASE("sums have CUB's accumulators") {
  agree<std::int8_t, own, cubs>(small_items<std::int8_t>(256), ours, CALL(DeviceReduce::Sum, in, out, n));
  // An int wraps before it is widened.
  agree<std::int64_t, own>(small_items<int>(1 << 30), ours, CALL(DeviceReduce::Reduce, in, out, n, plus<>{}, 5));
  agree<std::int64_t, own>(small_items<int>(1 << 30), ours, CALL(DeviceReduce::Sum, in, out, n));
  agree<int, own>(small_items<float>(3), ours,
                  CALL(DeviceReduce::TransformReduce, in, out, n, plus<>{}, square{}, 7LL));
  agree<double, own>(small_items<float>(1 << 20), ours, CALL(DeviceReduce::Sum, in, out, n));
}

TEST_CASE("other operators, structs, and a result that replaces the first item") {
  agree<float, own, cubs>(small_items<float>(1 << 22), ours, CALL(DeviceReduce::Min, in, out, n));
  agree<short, own>(small_items<short>(1 << 15), ours, CALL(DeviceReduce::Max, out, out, n));
  agree<triple, own>(random_structs<triple>(longest + 4), ours, CALL(DeviceReduce::Sum, in, out, n));
  agree<int, own>(small_items<int>(1 << 30), ours,
                  CALL(DeviceReduce::Reduce, thrust::make_reverse_iterator(in + n), out, n, cuda::std::bit_xor<>{}, 9));
}

TEST_CASE("the smallest of infinities is the largest finite number, as in CUB") {
  const std::vector<float> infinities(5000, INFINITY);
  agree<float, own>(infinities, ours, CALL(DeviceReduce::Min, in, out, n));
}

TEST_CASE("argmin and argmax take the first of ties, and -0 ties with +0") {
  auto items = small_items<float>(3);
  for (std::size_t i = 0; i < items.size(); i += 3) items[i] = -items[i];
  for (float& item : items) item = item > 0 ? -0.0F : item;
  agree<float, own, cubs>(items, ours,
                          CALL(DeviceReduce::ArgMax, in, out, reinterpret_cast<std::int64_t*>(out) + 1, n));
  agree<std::int8_t, own>(small_items<std::int8_t>(256), ours,
                          CALL(DeviceReduce::ArgMin, in, out, reinterpret_cast<unsigned*>(out) + 1, n));
}

TEST_CASE("scans have CUB's accumulators") {
  agree<std::int8_t, own, cubs>(small_items<std::int8_t>(256), ours, CALL(DeviceScan::InclusiveSum, in, out, n));
  agree<int, own>(small_items<std::uint8_t>(256), ours, CALL(DeviceScan::ExclusiveSum, in, out, n));
  // An int wraps before it is widened.
  agree<std::int64_t, own>(small_items<int>(1 << 30), ours, CALL(DeviceScan::InclusiveSum, in, out, n));
  agree<std::int64_t, own>(small_items<int>(1 << 30), ours,
                           CALL(DeviceScan::ExclusiveScan, in, out, plus<>{}, 1LL << 40, n));
  agree<int, own>(steps<float>(), ours, CALL(DeviceScan::InclusiveScanInit, in, out, plus<>{}, 0.5, n));
  agree<__half, own>(steps<__half>(), ours, CALL(DeviceScan::InclusiveSum, in, out, n));
}

TEST_CASE("scans in place, by an operator that does not commute, and of structs") {
  agree<unsigned, own, cubs>(random_maps(longest + 4), ours,
                             CALL(DeviceScan::ExclusiveScan, out, compose{}, 0x30005U, n));
  agree<triple, own>(random_structs<triple>(longest + 4), ours, CALL(DeviceScan::InclusiveSum, in, out, n));
  agree<block, own>(random_structs<block>(100000), ours, CALL(DeviceScan::InclusiveSum, out, n));
}

TEST_CASE("a scan's output may start ahead of its input, as it may in CUB's kernel") {
  agree<std::int64_t, own>(small_items<std::int64_t>(1 << 30), ours, CALL(DeviceScan::InclusiveSum, out + 1, out, n));
}

struct last_and_sum {
  using pair = cuda::std::iterator_traits<decltype(thrust::make_zip_iterator(static_cast<int*>(nullptr),
                                                                             static_cast<int*>(nullptr)))>::value_type;
  __host__ __device__ pair operator()(const pair& a, const pair& b) const {
    return {cuda::std::get<0>(b), cuda::std::get<1>(a) + cuda::std::get<1>(b)};
  }
};

TEST_CASE("scans through iterators") {
  const auto items = small_items<int>(1000);
  agree<long long, own>(items, ours,
                        CALL(DeviceScan::ExclusiveSum, thrust::make_transform_iterator(in, square{}),
                             thrust::make_reverse_iterator(out + n), n));
  agree<int, own>(items, ours,
                  CALL(DeviceScan::InclusiveScan, thrust::make_zip_iterator(in, in),
                       thrust::make_zip_iterator(thrust::make_discard_iterator(), out), last_and_sum{}, n));
}

TEST_CASE("a FutureValue takes CUB's kernel, and says so") {
  agree<int, own>(small_items<int>(1000), "route CUB: archpolicy's scan takes no FutureValue",
                  CALL(DeviceScan::ExclusiveScan, in, out, plus<>{}, cub::FutureValue<int>(in), n));
}

struct made_on_host {
  int value;
  made_on_host() : value(0) {}
};
struct value_of {
  __host__ __device__ int operator()(const made_on_host& item) const { return item.value; }
};
struct made_on_device {
  int value;
  __device__ made_on_device() : value(0) {}
  __device__ made_on_device operator+(made_on_device other) const {
    other.value += value;
    return other;
  }
};

TEST_CASE("a type's constructor runs only where CUB would run it") {
  const auto items = small_items<int>(100);
#if CUB_VERSION < 300100  // CUB 3.6 constructs such an item in its kernel, and so does not compile.
  agree<int, own>(
      items, "route CUB",
      CALL(DeviceReduce::TransformReduce, reinterpret_cast<made_on_host*>(in), out, n, plus<>{}, value_of{}, 0));
#endif
  agree<int, own>(items, ours, CALL(DeviceScan::InclusiveScan, reinterpret_cast<made_on_device*>(out), plus<>{}, n));
}

TEST_CASE("a NaN spoils the same sums by either route") {
  auto items = steps<float>();
  items.resize(600004);
  items[70001] = NAN;
  const buffer<float> in(items), out(items.size());
  std::size_t bytes = 1 << 20;
  const buffer<char> temp(bytes);
  const auto check = [&](auto library) {
    REQUIRE_OK(decltype(library)::DeviceScan::InclusiveSum(temp.get(), bytes, in.get(), out.get(), 600000));
    const auto sums = out.read();
    const auto is_nan = [](float x) { return std::isnan(x); };
    CHECK(std::find_if(sums.begin(), sums.end(), is_nan) - sums.begin() == 70001);
    CHECK(std::count_if(sums.begin(), sums.end(), is_nan) == 600000 - 70001);
    for (const int n : {70001, 70002}) {
      REQUIRE_OK(decltype(library)::DeviceReduce::Sum(temp.get(), bytes, in.get(), out.get(), n));
      CHECK(std::isnan(out.read()[0]) == (n == 70002));
    }
  };
  check(stock{});
  check(own{});
}

// It adds 1 to each item that it sees.
struct counts_visits {
  int* visits;
  __device__ int operator()(int index) const { return atomicAdd(visits + index, 1), 1; }
};

TEST_CASE("an iterator is read once for each item") {
  std::size_t bytes = 1 << 20;
  const buffer<char> temp(bytes);
  for (const int n : seeded_lengths()) {
    CAPTURE(n);
    const buffer<int> visits(std::vector<int>(n + 1, 0)), out(n + 1);
    const thrust::transform_iterator<counts_visits, thrust::counting_iterator<int>, int, int> in(
        thrust::counting_iterator<int>(0), {visits.get()});
    REQUIRE_OK(own::DeviceReduce::Sum(temp.get(), bytes, in, out.get(), n));
    REQUIRE_OK(own::DeviceScan::InclusiveSum(temp.get(), bytes, in, out.get(), n));
    const auto seen = visits.read();
    CHECK((std::count(seen.begin(), seen.end(), 2) == n && seen[n] == 0));
  }
}

}  // namespace routes_test
