// Thrust's selections and calls by key under our policies, against Thrust's own on the host.
#include <thrust/device_ptr.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include <archpolicy/thrust.cuh>

#include "support/runs.cuh"

namespace {

using namespace test;

struct is_odd {
  __host__ __device__ bool operator()(int x) const { return x % 2 != 0; }
};
struct same_tens {
  __host__ __device__ bool operator()(int a, int b) const { return a / 10 == b / 10; }
};
struct larger {
  __host__ __device__ int operator()(int a, int b) const { return a < b ? b : a; }
};

// `call(policy, keys, values, out, n)` returns the end of what it wrote to `out`, which starts as a copy of the keys.
template <class Policy, class Call>
void compare(Policy policy, const char* route, Call call) {
  for (const int n : {1, 0, 1000, 300'007}) {
    CAPTURE(n);
    auto keys = runs_of<int>(n, 1), values = generate<int>(n, exact_item<std::int8_t>);
    const buffer<int> own_keys(keys), own_values(values), out(keys);
    auto expected = keys;
    expected.resize(call(thrust::seq, keys.data(), values.data(), expected.data(), n) - expected.data());
    const thrust::device_ptr<int> to(out.get());
    const auto length = call(policy, thrust::device_ptr<int>(own_keys.get()), own_values.get(), to, n) - to;
    CHECK(contains(archpolicy::tuned::explain().c_str(), route));
    REQUIRE(length == static_cast<std::ptrdiff_t>(expected.size()));
    auto found = out.read();
    found.resize(length);
    CHECK(first_difference(found, expected) == -1);
  }
}

#define SAME_UNDER(POLICY, ROUTE, ...)                                                                                \
  do {                                                                                                                \
    INFO(#__VA_ARGS__);                                                                                               \
    compare(POLICY, ROUTE, [](auto exec, [[maybe_unused]] auto keys, [[maybe_unused]] int* values, auto out, int n) { \
      return thrust::__VA_ARGS__;                                                                                     \
    });                                                                                                               \
  } while (false)
#define SAME(...) SAME_UNDER(archpolicy::par.with<archpolicy::tuned::own_kernels>(), "route archpolicy", __VA_ARGS__)

TEST_CASE("each selection gives Thrust's result") {
  SAME(copy_if(exec, keys, keys + n, out, is_odd{}));
  SAME(copy_if(exec, keys, keys + n, values, out, is_odd{}));
  SAME(remove_copy_if(exec, keys, keys + n, out, is_odd{}));
  SAME(remove_copy_if(exec, keys, keys + n, values, out, is_odd{}));
  SAME(remove_copy(exec, keys, keys + n, out, 3));
  SAME(remove_if(exec, out, out + n, is_odd{}));
  SAME(remove_if(exec, out, out + n, values, is_odd{}));
  SAME(remove(exec, out, out + n, 3));
  SAME(unique_copy(exec, keys, keys + n, out));
  SAME(unique_copy(exec, keys, keys + n, out, same_tens{}));
  SAME(unique(exec, out, out + n));
  SAME(unique(exec, out, out + n, same_tens{}));
  SAME_UNDER(archpolicy::par_nosync, "; route ", copy_if(exec, keys, keys + n, out, is_odd{}));
  SAME_UNDER(archpolicy::par.with<archpolicy::tuned::cub_kernels>(), "route CUB",
             remove_if(exec, out, out + n, is_odd{}));
}

TEST_CASE("each call by key gives Thrust's result") {
  using none = thrust::discard_iterator<>;
  SAME(reduce_by_key(exec, keys, keys + n, values, none(), out).second);
  SAME(reduce_by_key(exec, keys, keys + n, thrust::counting_iterator<int>(0), out, none(), cuda::std::equal_to<int>{})
           .first);
  SAME_UNDER(archpolicy::par, "; route ", reduce_by_key(exec, keys, keys + n, values, none(), out).second);
  SAME(reduce_by_key(exec, thrust::make_zip_iterator(keys, keys), thrust::make_zip_iterator(keys + n, keys + n), values,
                     none(), out, cuda::std::equal_to<>{}, larger{})
           .second);
  SAME(inclusive_scan_by_key(exec, out, out + n, values, out));
  SAME(inclusive_scan_by_key(exec, keys, keys + n, values, out, same_tens{}, larger{}));
  SAME(exclusive_scan_by_key(exec, keys, keys + n, values, out));
  SAME(exclusive_scan_by_key(exec, keys, keys + n, values, out, 5));
  SAME(exclusive_scan_by_key(exec, keys, keys + n, values, out, 5, same_tens{}, larger{}));
}

}  // namespace
