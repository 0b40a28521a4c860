// Sums and scans of integers through each kind of iterator. The floor is that of the bytes that a pointer would move.
#include <thrust/device_ptr.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include "cases.cuh"
#include "comparison.cuh"

namespace bench {
namespace {

struct low_bits {
  __host__ __device__ int operator()(int x) const { return x & 0xff; }
};

struct widened {
  __host__ __device__ long long operator()(int x) const { return x; }
};

struct is_odd {
  __host__ __device__ int operator()(signed char x) const { return x & 1; }
};

// It takes far more arithmetic than its load takes time.
struct costly {
  __host__ __device__ int operator()(int x) const { return static_cast<int>(100 * log(2.0 + sin(x * 1e-6))); }
};

struct doubled {
  __host__ __device__ long long operator()(int i) const { return 2LL * i; }
};

template <class T>
struct add_pairs {
  using pair = cuda::std::tuple<T, T>;
  __host__ __device__ pair operator()(const pair& a, const pair& b) const {
    return {cuda::std::get<0>(a) + cuda::std::get<0>(b), cuda::std::get<1>(a) ^ cuda::std::get<1>(b)};
  }
};

}  // namespace

void run_iterator_cases(report& results) {
  comparison both(results, sizeof(long long) << 28);
  array<int> items(std::size_t{2} << 28);
  fill(items.get(), items.size());
  int* const in = items.get();
  int* const out = both.output<int>();
  const thrust::counting_iterator<int> counting(0);

  for (const int n : lengths) {
    const auto scan = [&](const char* kind, std::size_t read_bytes, std::size_t out_bytes, auto from, auto to,
                          auto op) {
      const double floor = both.clock.copy_floor(in, out, n * (read_bytes + out_bytes) / 2);
      both.compare({"cub_scan", "i32", kind, n, floor}, n * out_bytes, [&](auto library, void* t, std::size_t& b) {
        return decltype(library)::scan::InclusiveScan(t, b, from, to, op, n);
      });
    };
    const auto sum_and_scan = [&](const char* kind, std::size_t read_bytes, auto from, auto* to) {
      both.compare(
          {"cub_sum", "i32", kind, n, both.clock.read_floor(in, n * read_bytes)}, sizeof(*to),
          [&](auto library, void* t, std::size_t& b) { return decltype(library)::reduce::Sum(t, b, from, to, n); });
      scan(kind, read_bytes, sizeof(*to), from, to, cuda::std::plus<>{});
    };
    sum_and_scan("device_ptr", 4, thrust::device_pointer_cast(in), out);
    sum_and_scan("transform", 4, thrust::make_transform_iterator(in, low_bits{}), out);
    sum_and_scan("widening", 4, thrust::make_transform_iterator(in, widened{}), both.output<long long>());
    sum_and_scan("flags", 1, thrust::make_transform_iterator(reinterpret_cast<signed char*>(in), is_odd{}), out);
    sum_and_scan("costly", 4, thrust::make_transform_iterator(in, costly{}), out);
    sum_and_scan("counting", 0, counting, out);
    sum_and_scan("strided", 8,
                 thrust::make_permutation_iterator(in, thrust::make_transform_iterator(counting, doubled{})), out);
    sum_and_scan("reverse", 4, thrust::make_reverse_iterator(in + n), out);
    scan("reverse_out", 4, 4, in, thrust::make_reverse_iterator(out + n), cuda::std::plus<>{});
    scan("wide_out", 4, 8, in, both.output<long long>(), cuda::std::plus<>{});
    scan("maximum", 4, 4, in, out, cuda::maximum<>{});
    scan("zip", 8, 8, thrust::make_zip_iterator(in, in + n), thrust::make_zip_iterator(out, out + n), add_pairs<int>{});
    scan("zip_discard", 8, 4, thrust::make_zip_iterator(in, in + n),
         thrust::make_zip_iterator(thrust::make_discard_iterator(), out), add_pairs<int>{});
    if (n > 1 << 27) continue;
    auto* const wide_in = reinterpret_cast<long long*>(in);
    auto* const wide_out = both.output<long long>();
    scan("zip_wide", 16, 16, thrust::make_zip_iterator(wide_in, wide_in + n),
         thrust::make_zip_iterator(wide_out, wide_out + n), add_pairs<long long>{});
  }
}

}  // namespace bench
