// Scan as a user calls it.
#include <archpolicy/scan.cuh>

#include <cmath>
#include <numeric>

#include "support/replays.cuh"

// These are not local to the file, where nvcc would warn of the members that only a trait looks at.
struct anything {
  template <class T>
  __host__ __device__ anything(const T&) {}
};
template <class First, class Second>
struct both {
  First first;
  Second second;
};
// It has the shape of Thrust's `zip(discard_iterator, out)`.
struct keeps_second {
  using value_type = both<anything, int>;
  struct slot {
    int* to;
    __device__ void operator=(const both<int, int>& result) const { *to = result.second; }
    __device__ operator value_type() const { return {0, *to}; }
  };

  int* out;
  __device__ slot operator[](std::int64_t i) const { return {out + i}; }
};

namespace {

using namespace test;
using archpolicy::status;

TEST_CASE("the five forms") {
  const buffer<float> in({-0.0f, 3, 1, 4, 2, 5});
  const buffer<float> out(6);
  const batch shape{2, 3};
  const auto gives = [&](const status& outcome, const std::vector<float>& expected) {
    REQUIRE_OK(outcome);
    return first_difference(out.read(), expected) == -1;
  };
  const archpolicy::maximum greater;
  CHECK(gives(archpolicy::inclusive_sum(in.get(), out.get(), shape), {-0.0f, 3, 4, 4, 6, 11}));
  CHECK(gives(archpolicy::exclusive_sum(in.get(), out.get(), shape), {0, 0, 3, 0, 4, 6}));
  CHECK(gives(archpolicy::inclusive_scan(in.get(), out.get(), shape, greater), {-0.0f, 3, 3, 4, 4, 5}));
  CHECK(gives(archpolicy::inclusive_scan_init(in.get(), out.get(), shape, greater, 2), {2, 3, 3, 4, 4, 5}));
  CHECK(gives(archpolicy::exclusive_scan(in.get(), out.get(), shape, greater, 2), {2, 2, 3, 2, 4, 4}));
}

TEST_CASE("the accumulator follows the output") {
  const buffer<std::uint8_t> bytes(std::vector<std::uint8_t>(300, 1));
  const buffer<std::uint64_t> counts(300);
  REQUIRE_OK(archpolicy::inclusive_sum(bytes.get(), counts.get(), 300));
  CHECK(counts.read().back() == 300);

  const buffer<__half> halves(std::vector<__half>(1 << 20, __float2half(1)));
  const buffer<float> totals(1 << 20);
  REQUIRE_OK(archpolicy::inclusive_sum(halves.get(), totals.get(), 1 << 20));
  CHECK(totals.read().back() == 1048576);
}

TEST_CASE("each shape takes its path, and says so") {
  const buffer<float> in(std::vector<float>(1 << 24, 1));
  const buffer<float> out(1 << 24);
  const auto takes = [&](batch shape, const char* path) {
    const status ran = with_scratch([&](void* scratch, std::size_t& bytes) {
      // The size may be asked for before there are pointers, and then serves any alignment.
      const float* from = scratch == nullptr ? nullptr : in.get() + 3;
      return archpolicy::inclusive_sum(scratch, bytes, from, out.get(), shape);
    });
    REQUIRE_OK(ran);
    CHECK(out.read()[shape.rows * shape.length - 1] == shape.length);
    return contains(ran.explain(), path);
  };
  CHECK(takes({1 << 20, 3}, "scan_lanes"));
  CHECK(takes({1 << 15, 64}, "scan_rows"));
  CHECK(takes(1 << 13, code.has(archpolicy::feature::griddepcontrol) ? "scan_tiles" : "scan_grid"));
  archpolicy::device gpu;
  REQUIRE_OK(archpolicy::current_device(gpu));
  const int rows = 8 * gpu.sm_count;
  CHECK(takes({rows, 2500}, "scan_tiles"));
  if (code.limits().max_threads_per_sm > 1024) CHECK(takes({rows, 4000}, "scan_tiles"));  // Turing's tile is smaller.
  CHECK(takes(1 << 18, code.has(archpolicy::feature::griddepcontrol) ? "scan_tiles" : "scan_grid"));
  CHECK(takes(1 << 23, "scan_grid"));
}

TEST_CASE("iterators") {
  for (const std::int64_t n : {1, 50, 20001, 1000001}) {
    const buffer<std::int64_t> out(n);
    REQUIRE_OK(
        archpolicy::exclusive_scan(counter{1}, backwards{out.get() + n - 1}, n, archpolicy::plus{}, std::int64_t{7}));
    const auto expected = generate<std::int64_t>(n, [&](std::int64_t i) { return 7 + (n - 1 - i) * (n - i) / 2; });
    CHECK(first_difference(out.read(), expected) == -1);
  }
}

struct add_both {
  __device__ both<int, int> operator()(both<int, int> a, both<int, int> b) const {
    return {a.first + b.first, a.second + b.second};
  }
};

TEST_CASE("an output that discards a part of each result accumulates in the input's type") {
  const buffer<both<int, int>> in(std::vector<both<int, int>>(100000, {1, 2}));
  const buffer<int> out(100000);
  REQUIRE_OK(archpolicy::inclusive_scan(in.get(), keeps_second{out.get()}, 100000, add_both{}));
  CHECK(first_difference(out.read(),
                         generate<int>(100000, [](std::size_t i) { return 2 * static_cast<int>(i) + 2; })) == -1);
}

TEST_CASE("bad arguments are named, and nothing is written") {
  const std::vector<float> ones(1 << 22, 1);
  const buffer<float> items(ones);
  const auto says = [](const status& outcome, const char* words) {
    INFO(doctest::String(outcome.message()));
    CHECK(outcome.code() == cudaErrorInvalidValue);
    CHECK(contains(outcome.message(), words));
  };
  float* const null = nullptr;
  says(archpolicy::inclusive_sum(items.get(), items.get(), {-2, 1}), "inclusive_sum: rows is -2");
  says(archpolicy::inclusive_sum(null, items.get(), 1), "in is null");
  says(archpolicy::inclusive_sum(items.get(), null, 1), "out is null");
  says(archpolicy::inclusive_sum(items.get(), items.get() + 1, 2), "overlap");
  says(archpolicy::inclusive_sum(items.get() + 5, items.get(), {2, 3}), "overlap");
  says(archpolicy::inclusive_sum(items.get(), items.get() + 1024, {100, 1000, 1024}), "overlap");
  says(archpolicy::inclusive_sum(items.get() + 13, items.get(), {3, 4, 8}), "overlap");
  says(archpolicy::inclusive_sum(reinterpret_cast<__half*>(items.get()), items.get(), 2), "overlap");
  std::size_t bytes = 8;
  says(archpolicy::inclusive_sum(items.get(), bytes, items.get(), items.get(), 1 << 22), "scratch_bytes is 8");
  REQUIRE_OK(archpolicy::inclusive_sum(null, null, 0));
  CHECK(first_difference(items.read(), ones) == -1);
}

TEST_CASE("the output's rows may lie in the gaps of the input's") {
  const buffer<int> items({1, 2, 0, 0, 3, 4, 0, 0});
  REQUIRE_OK(archpolicy::inclusive_sum(items.get(), items.get() + 2, {2, 2, 4}));
  CHECK(items.read() == std::vector<int>{1, 2, 1, 3, 3, 4, 3, 7});
}

TEST_CASE("each of many scans in a row sees what the last one wrote") {
  for (const int n : {3000, 60001, 1 << 20, 5000001}) {
    auto expected = generate<unsigned>(n, exact_item<unsigned>);
    const buffer<unsigned> items(expected);
    const buffer<char> scratch(1 << 20);
    std::size_t bytes = scratch.size();
    constexpr int scans = 30;
    for (int i = 0; i < scans; ++i)
      REQUIRE_OK(archpolicy::inclusive_sum(scratch.get(), bytes, items.get(), items.get(), n));
    for (int i = 0; i < scans; ++i) std::partial_sum(expected.begin(), expected.end(), expected.begin());
    CHECK(first_difference(items.read(), expected) == -1);
  }
}

// Not periodic in any power of two, so that an index that wrapped shows.
__device__ std::uint8_t wanted(std::int64_t i) { return static_cast<std::uint8_t>((i + 1) % 251); }

__global__ void write_steps(std::uint8_t* items, std::int64_t n) {
  for (std::int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    items[i] = wanted(i) - wanted(i - 1);
  }
}

__global__ void find_unwanted(const std::uint8_t* items, std::int64_t n, int* found) {
  for (std::int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    if (items[i] != wanted(i)) *found = 1;
  }
}

TEST_CASE("a row past 2^32 items") {
  const std::int64_t n = (1LL << 32) + 1001;
  const buffer<std::uint8_t> items(n + 1);
  const buffer<int> found(std::vector<int>{0});
  write_steps<<<1024, 512>>>(items.get() + 1, n);
  REQUIRE_OK(archpolicy::inclusive_sum(items.get() + 1, items.get() + 1, n));
  find_unwanted<<<1024, 512>>>(items.get() + 1, n, found.get());
  CHECK(found.read()[0] == 0);
}

TEST_CASE("floats of mixed magnitude give the same bits on every replay under load") {
  const auto items = generate<float>(1 << 24, mixed_magnitude);
  const buffer<float> in(items);
  for (const int n : {1 << 24, 1 << 22, 1 << 18, 1 << 16}) {
    const int replays = n > 1 << 22 ? 20 : 1000;
    CAPTURE(n);
    const buffer<float> out(n);
    check_replays(out, replays, [&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
      return archpolicy::inclusive_sum(scratch, bytes, in.get(), out.get(), n, stream);
    });
    double total = 0;
    double squares = 0;
    for (int i = 0; i < n; ++i) total += items[i], squares += double{items[i]} * items[i];
    CHECK(std::abs(out.read().back() - total) < 1e-5 * std::sqrt(squares));
  }
}

}  // namespace
