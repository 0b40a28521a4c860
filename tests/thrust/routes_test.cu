// Our policies against `thrust::cuda::par`, on seeded inputs.
#include <thrust/device_vector.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/reverse_iterator.h>

#include <archpolicy/thrust.cuh>

#include <cstdint>
#include <string>

#include "cub/data.cuh"
#include "support/gpu.cuh"

// This must not meet any function of ours.
inline void check(cudaError_t, const char*) {}

namespace routes_test {

using namespace test;
using cuda::std::plus;

constexpr int seeded_lengths[] = {0, 1, 33, 2500, 20011, 170003, (1 << 21) + 3};

// `call(policy, first, last, out)` returns and writes the same under Thrust's policy and on our kernel.
template <class In, class Out = In, class Call>
void agree(int below, Call call) {
  for (const int n : seeded_lengths) {
    CAPTURE(n);
    const buffer<In> in(random_items<In>(n, below));
    const buffer<Out> expected(n), out(n);
    const auto first = thrust::device_pointer_cast(in.get());
    CHECK(call(archpolicy::par_nosync.with<archpolicy::tuned::own_kernels>(), first, first + n, out.get()) ==
          call(thrust::cuda::par, first, first + n, expected.get()));
    const bool writes_the_same = out.read() == expected.read();
    CHECK(writes_the_same);
    CHECK((n == 0 || std::string(archpolicy::tuned::explain().c_str()).find("route archpolicy") != std::string::npos));
  }
}

#define CALL(...) [](auto par, auto first, auto last, [[maybe_unused]] auto* out) { return __VA_ARGS__; }

struct is_odd {
  __host__ __device__ bool operator()(int x) const { return (x & 1) != 0; }
};
struct by_low_bits {
  __host__ __device__ bool operator()(int a, int b) const { return (a & 0xfff) < (b & 0xfff); }
};

TEST_CASE("a reduction accumulates in its initial value's type") {
  agree<float>(5, CALL(thrust::reduce(par, first, last, std::int8_t{3})));
  agree<int>(1 << 30, CALL(thrust::reduce(par, first, last, 1LL << 40)));
  agree<int>(1 << 30,
             CALL(thrust::transform_reduce(par, first, last, is_odd{}, false, cuda::std::not_equal_to<bool>{})));
}

TEST_CASE("counts and inner products") {
  agree<int>(7, CALL(thrust::count(par, first, last, 2) * (1 << 22) + thrust::count_if(par, first, last, is_odd{})));
  agree<short>(1 << 15, CALL(thrust::inner_product(par, first, last, thrust::make_reverse_iterator(last), 5LL)));
}

TEST_CASE("the first of the smallest, and the first of the largest") {
  agree<float>(1000, CALL(thrust::min_element(par, first, last) - first));
  agree<std::uint8_t>(256, CALL(thrust::min_element(par, first, last, cuda::std::greater<>{}) - first));
  agree<int>(1 << 20, CALL(thrust::max_element(par, first, last, by_low_bits{}) - first));
  agree<int>(1000, [](auto par, auto first, auto last, int*) {
    const auto found = thrust::minmax_element(par, first, last);
    return (found.first - first) * (1LL << 32) + (found.second - first);
  });
}

TEST_CASE("a scan accumulates in its input's type, or in that of its initial value") {
  agree<std::uint8_t, int>(256, CALL(thrust::inclusive_scan(par, first, last, out) - out));
  agree<float>(1000, CALL(thrust::exclusive_scan(par, first, last, out, short{7}, plus<short>{}) - out));
  agree<int, long long>(1000, CALL(thrust::transform_inclusive_scan(par, first, last, out, square{}, plus<>{}) - out));
  agree<int>(1000, CALL(thrust::transform_exclusive_scan(par, first, last, out, is_odd{}, 4, plus<>{}) - out));
}

TEST_CASE("our own algorithms read a vector through its pointer, and take a zip that discards") {
  using vector = thrust::device_vector<int>;
  static_assert(std::is_same_v<archpolicy::detail::input_of<vector::const_iterator>, const int*>);
  static_assert(std::is_same_v<archpolicy::detail::unwrapped<vector::pointer>, int*>);
  static_assert(std::is_same_v<archpolicy::detail::unwrapped<vector::reverse_iterator>, vector::reverse_iterator>);
  using pairs = decltype(thrust::make_zip_iterator(vector::iterator(), vector::iterator()));
  using seconds = decltype(thrust::make_zip_iterator(thrust::make_discard_iterator(), vector::iterator()));
  CHECK(std::is_same_v<archpolicy::detail::result_of<pairs, seconds>, pairs::value_type>);
}

TEST_CASE("forced to CUB's route, a search is Thrust's own") {
  const buffer<int> in(std::vector<int>{0x1001, 0x0005, 0x2005, 0x3000});
  const auto par = archpolicy::par.with<archpolicy::tuned::cub_kernels>();
  CHECK(thrust::max_element(par, in.get(), in.get() + 4, by_low_bits{}) == in.get() + 1);
  CHECK(thrust::max_element(par, in.get(), in.get() + 4) == in.get() + 3);
  CHECK(std::string(archpolicy::tuned::explain().c_str()).find("route CUB: forced") != std::string::npos);
}

TEST_CASE("of a range that ends before it begins, a reduction throws and a scan does nothing") {
  const std::vector<std::uint8_t> items(100, 1);
  const buffer<std::uint8_t> in(items);
  const auto first = thrust::device_pointer_cast(in.get());
  const buffer<int> out(std::vector<int>(100, 9));
  CHECK_THROWS_AS(thrust::reduce(archpolicy::par, first + 50, first), thrust::system_error);
  CHECK(thrust::inclusive_scan(archpolicy::par, first + 50, first, out.get()) == out.get());
  CHECK(out.read() == std::vector<int>(100, 9));
}

}  // namespace routes_test
