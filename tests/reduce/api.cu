// Reduce as a user calls it.
#include <archpolicy/reduce.cuh>

#include <limits>

#include "support/replays.cuh"

namespace {

using namespace test;
using archpolicy::status;

TEST_CASE("the accumulator follows the output") {
  const buffer<std::uint8_t> bytes(std::vector<std::uint8_t>(300, 1));
  const buffer<std::uint64_t> count(1);
  REQUIRE_OK(archpolicy::sum(bytes.get(), count.get(), 300));
  CHECK(count.read()[0] == 300);

  const buffer<__half> halves(std::vector<__half>(1 << 20, __float2half(1)));
  const buffer<float> total(1);
  REQUIRE_OK(archpolicy::sum(halves.get(), total.get(), 1 << 20));
  CHECK(total.read()[0] == 1048576);
}

// As thrust::transform_output_iterator: it declares the type that it stores, and cannot be read.
struct in_thousandths {
  using value_type = int;
  int* out;

  __device__ in_thousandths operator[](std::int64_t i) const { return {out + i}; }
  __device__ void operator=(float total) const { *out = static_cast<int>(1000 * total); }
};

TEST_CASE("an output that transforms does not narrow the accumulator") {
  const buffer<float> in(std::vector<float>(10, 0.25f));
  const buffer<int> out(2);
  const std::size_t rows = 2;
  REQUIRE_OK(archpolicy::sum(in.get(), in_thousandths{out.get()}, {rows, in.size() / rows}));
  CHECK(out.read() == std::vector<int>{1250, 1250});
}

TEST_CASE("each shape takes its path, and says so") {
  const buffer<float> in(std::vector<float>(1 << 22, 1));
  const buffer<float> out(1 << 16);
  const auto takes = [&](batch shape, const char* path) {
    const status ran = with_scratch(
        [&](void* scratch, std::size_t& bytes) { return archpolicy::sum(scratch, bytes, in.get(), out.get(), shape); });
    REQUIRE_OK(ran);
    CHECK(out.read()[shape.rows - 1] == shape.length);
    return contains(ran.explain(), path);
  };
  CHECK(takes({1 << 16, 64}, "reduce_rows"));
  CHECK(takes(1 << 16, "reduce_grid"));
  CHECK(takes(1 << 22, "reduce_grid"));
}

struct is_odd {
  __device__ bool operator()(std::int64_t item) const { return item % 2 != 0; }
};

TEST_CASE("iterators, a transform and an initial value") {
  const buffer<std::int64_t> out(2);
  const backwards results{out.get() + 1};
  for (const std::int64_t n : {0, 1, 100, 20001, 3000001}) {
    REQUIRE_OK(
        archpolicy::transform_reduce(counter{1}, results, {2, n}, archpolicy::plus{}, is_odd{}, std::int64_t{7}));
    CHECK(out.read() == std::vector<std::int64_t>{7 + n / 2, 7 + (n + 1) / 2});
    REQUIRE_OK(archpolicy::reduce(counter{1}, results, {2, n}, archpolicy::maximum{}, std::int64_t{50}));
    CHECK(out.read() == std::vector<std::int64_t>{std::max<std::int64_t>(2 * n, 50), std::max<std::int64_t>(n, 50)});
  }
}

TEST_CASE("NaN, zeros, ties and empty rows") {
  const float inf = std::numeric_limits<float>::infinity();
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const buffer<float> in({1, inf, -nan, nan, -0.0f, 0.0f, -0.0f, 0.0f, nan, nan, nan, nan, -inf, 2, -inf, 2});
  const buffer<float> values(4);
  const buffer<std::int64_t> indices(4);
  const batch shape{4, 4};

  REQUIRE_OK(archpolicy::argmax(in.get(), nullptr, indices.get(), shape));
  CHECK(indices.read() == std::vector<std::int64_t>{2, 0, 0, 1});
  REQUIRE_OK(archpolicy::max(in.get(), values.get(), shape));
  CHECK(first_difference(values.read(), {-nan, -0.0f, nan, 2}) == -1);
  REQUIRE_OK(archpolicy::argmin(in.get(), values.get(), indices.get(), shape));
  CHECK(indices.read() == std::vector<std::int64_t>{0, 0, 0, 0});
  CHECK(first_difference(values.read(), {1, -0.0f, nan, -inf}) == -1);

  REQUIRE_OK(archpolicy::argmax(in.get(), values.get(), indices.get(), {4, 0}));
  CHECK(indices.read() == std::vector<std::int64_t>(4, -1));
  CHECK(values.read() == std::vector<float>(4, -inf));
  REQUIRE_OK(archpolicy::min(in.get(), values.get(), {4, 0}));
  CHECK(values.read() == std::vector<float>(4, inf));
}

TEST_CASE("bad arguments are named, and nothing is written") {
  const buffer<float> in(1 << 22);
  const buffer<float> out(std::vector<float>{42});
  const auto says = [](const status& outcome, const char* words) {
    INFO(doctest::String(outcome.message()));
    CHECK(outcome.code() == cudaErrorInvalidValue);
    CHECK(contains(outcome.message(), words));
  };
  float* const null = nullptr;
  says(archpolicy::sum(in.get(), out.get(), -1), "sum: length is -1");
  says(archpolicy::sum(in.get(), out.get(), {2, 8, 7}), "stride 7");
  says(archpolicy::sum(null, out.get(), 1), "in is null");
  says(archpolicy::sum(in.get(), null, 1), "out is null");
  says(archpolicy::max(in.get(), null, 1), "values is null");
  says(archpolicy::sum(reinterpret_cast<float*>(reinterpret_cast<char*>(in.get()) + 2), out.get(), 1), "not aligned");
  std::size_t bytes = 8;
  says(archpolicy::sum(in.get(), bytes, in.get(), out.get(), 1 << 22), "scratch_bytes is 8");
  says(archpolicy::argmax(in.get(), out.get(), reinterpret_cast<int*>(in.get()), (1LL << 31) + 1), "32 bits");
  CHECK(out.read()[0] == 42);
}

TEST_CASE("a row past 2^32 items") {
  const std::int64_t n = (1LL << 32) + 1001;
  buffer<std::uint8_t> in(n + 1);
  in.write({0xff, 0xff}, n - 5);
  const buffer<std::uint64_t> total(1);
  REQUIRE_OK(archpolicy::sum(in.get() + 1, total.get(), n));
  CHECK(total.read()[0] == (n - 2) * in.dirt + 2 * 0xff);
  const buffer<std::int64_t> index(1);
  REQUIRE_OK(archpolicy::argmax(in.get() + 1, nullptr, index.get(), n));
  CHECK(index.read()[0] == n - 6);
  REQUIRE_OK(archpolicy::reduce(counter{0}, backwards{index.get()}, n, archpolicy::maximum{}, std::int64_t{0}));
  CHECK(index.read()[0] == n - 1);
}

TEST_CASE("floats of mixed magnitude give the same bits on every replay under load") {
  const buffer<float> in(generate<float>(1 << 24, mixed_magnitude));
  const buffer<float> out(1);
  for (const int n : {1 << 24, 1 << 20, 1 << 16}) {
    const int replays = n > 1 << 20 ? 50 : 1000;
    CAPTURE(n);
    check_replays(out, replays, [&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
      return archpolicy::sum(scratch, bytes, in.get(), out.get(), n, stream);
    });
  }
  check_replays(out, 100, [&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return archpolicy::reproducible_sum(scratch, bytes, in.get(), out.get(), 1 << 24, stream);
  });
}

}  // namespace
