// Compiled to PTX for check_ptx.cmake, and never run. The calls share types, and so kernels: any form that missed our
// policy would add one of CUB's own.
#include <archpolicy/thrust.cuh>

#include "witness.cuh"

using test::witnessed;

void cub_forms(void* t, std::size_t& b, int* x, long long n, cub::DoubleBuffer<int>& d, long* index) {
  const cuda::std::plus<> plus;
  witnessed::DeviceReduce::Sum(t, b, x, x, n);
  witnessed::DeviceReduce::Reduce(t, b, x, x, n, plus, 0, 0);
  witnessed::DeviceReduce::ArgMax(t, b, x, x, index, n);
  witnessed::DeviceReduce::ArgMax(t, b, x, x, index, n, cudaStreamPerThread);
  witnessed::DeviceReduce::ArgMax(t, b, x, x, index, n, nullptr);
  witnessed::DeviceReduce::ArgMax(t, b, x, x, index, n, 0);
  witnessed::DeviceScan::InclusiveSum(t, b, x, x, n);
  witnessed::DeviceScan::InclusiveSum(t, b, x, n, cudaStreamPerThread);
  witnessed::DeviceScan::InclusiveScan(t, b, x, plus, n);
  witnessed::DeviceScan::ExclusiveSum(t, b, x, x, n, 0);
  witnessed::DeviceScan::ExclusiveSum(t, b, x, n);
  witnessed::DeviceScan::ExclusiveScan(t, b, x, plus, 0, n);
  witnessed::DeviceScan::ExclusiveScan(t, b, x, x, plus, cub::FutureValue<int>(x), n);
  witnessed::DeviceRadixSort::SortKeys(t, b, x, x, n);
  witnessed::DeviceRadixSort::SortKeys<int, long long>(t, b, d, n, 0, 8, 0);
  witnessed::DeviceRadixSort::SortPairs(t, b, x, x, x, x, n);
  witnessed::DeviceRadixSort::SortPairs(t, b, d, d, n);
}

void thrust_arities(int* x, int* end) {
  const auto par = archpolicy::par.with<test::witness>();
  const cuda::std::plus<> plus;
  thrust::reduce(par, x, end);
  thrust::reduce(par, x, end, 0);
  thrust::reduce(par, x, end, 0, plus);
  thrust::transform_reduce(par, x, end, cuda::std::negate<>{}, 0, plus);
  thrust::inclusive_scan(par, x, end, x);
  thrust::inclusive_scan(par, x, end, x, plus);
  thrust::inclusive_scan(par, x, end, x, 0, plus);
  thrust::exclusive_scan(par, x, end, x);
  thrust::exclusive_scan(par, x, end, x, 0);
  thrust::exclusive_scan(par, x, end, x, 0, plus);
  thrust::sort(par, x, end);
  thrust::sort(par, x, end, test::thrust_functors::less<int>{});
  thrust::stable_sort(par, x, end);
  thrust::sort_by_key(par, x, end, x);
  thrust::sort_by_key(par, x, end, x, cuda::std::less<>{});
  thrust::stable_sort_by_key(par, x, end, x);
}

// Where nothing is measured, each of these pairs must get one policy. No row is for a maximum, or for these pairs.
void defaults(void* t, std::size_t& b, double* x, char* c, int n) {
  using cubs = archpolicy::tuned::with<archpolicy::tuned::cub_kernels>;
  cub::DeviceReduce::Max(t, b, x, x, n);
  cubs::DeviceReduce::Max(t, b, x, x, n);
  cub::DeviceScan::InclusiveScan(t, b, x, x, cuda::maximum<>{}, n);
  cubs::DeviceScan::InclusiveScan(t, b, x, x, cuda::maximum<>{}, n);
  cub::DeviceRadixSort::SortPairs(t, b, x, x, c, c, n);
  cubs::DeviceRadixSort::SortPairs(t, b, x, x, c, c, n);
}

// The rest of each class is still there.
struct point {
  int x;
};
struct decompose {
  __host__ __device__ cuda::std::tuple<int&> operator()(point& p) const { return {p.x}; }
};
template <class T>
T any();
using some = std::size_t&;
static_assert(sizeof(witnessed::DeviceRadixSort::SortKeys(nullptr, any<some>(), any<point*>(), any<point*>(), 1,
                                                          decompose{}, 0)) > 0);
static_assert(sizeof(witnessed::DeviceScan::InclusiveSumByKey(nullptr, any<some>(), any<int*>(), any<int*>(),
                                                              any<int*>(), 1)) > 0);
#if CCCL_VERSION >= 3004000
static_assert(sizeof(witnessed::DeviceReduce::Sum(any<int*>(), any<int*>(), 1)) > 0);
static_assert(sizeof(witnessed::DeviceReduce::ArgMax(nullptr, any<some>(), any<int*>(), any<int*>(), any<long*>(), 1,
                                                     cuda::std::less<>{})) > 0);
#endif

// The opt-in rules: only where CUB is not tuned, and within the limits there.
using archpolicy::tuned::rules;
static_assert(rules::scan<int>({{86}}).threads == 256 && rules::scan<int>({{89}}).items == 23);
static_assert(rules::scan<double>({{120}}).items == 11 && rules::reduce<double>({{120}}).items == 8);
static_assert(rules::scan<int>({{80}}).threads == 0 && rules::scan<int>({{90}}).threads == 0);
static_assert(rules::reduce<int>({{100}}).threads == 0 && rules::reduce<int>({{130}}).threads == 0);
