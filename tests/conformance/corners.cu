// Arguments that few programs pass, and for which stock has an answer.
#include <thrust/iterator/transform_output_iterator.h>

#include <archpolicy/cub.cuh>
#include <archpolicy/reduce.cuh>
#include <archpolicy/thrust.cuh>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "support/gpu.cuh"

// CuPy specialises this operator, so that a NaN wins. Later versions of CUB do not call it.
#if CCCL_VERSION < 3004000
template <>
__host__ __device__ inline cub::KeyValuePair<int, double> cub::ArgMin::operator()(
    const cub::KeyValuePair<int, double>& left, const cub::KeyValuePair<int, double>& right) const {
  const bool is_right_first = right.value < left.value || (right.value == left.value && right.key < left.key);
  return left.value == left.value && (right.value != right.value || is_right_first) ? right : left;
}
#endif

namespace corners {

using namespace test;
namespace tuned = archpolicy::tuned;

template <class Call>
void with_scratch(Call call) {
  std::size_t bytes = 0;
  REQUIRE_OK(call(nullptr, bytes));
  const buffer<char> temp(bytes);
  REQUIRE_OK(call(temp.get(), bytes));
  REQUIRE_OK(cudaDeviceSynchronize());
}

std::vector<int> even_offsets(int rows, int length) {
  std::vector<int> offsets(rows + 1);
  for (int row = 0; row <= rows; ++row) offsets[row] = row * length;
  return offsets;
}

// Each number below `count` once.
std::vector<float> shuffled(int count) {
  std::vector<float> items(count);
  std::iota(items.begin(), items.end(), 0.0F);
  std::shuffle(items.begin(), items.end(), std::mt19937(1));
  return items;
}

std::vector<float> with_rows_sorted(std::vector<float> items, int first_row, int length) {
  for (auto row = items.begin() + first_row * length; row != items.end(); row += length) std::sort(row, row + length);
  return items;
}

TEST_CASE("a segmented Reduce over an ArgIndexInputIterator counts from each segment's start") {
  using pair = cub::KeyValuePair<int, float>;
  std::vector<float> items(300);
  items[7] = items[107] = items[207] = 1;
  const buffer<float> in(items);
  const buffer<int> offsets(even_offsets(3, 100));
  const buffer<pair> out(3);
  with_scratch([&](void* temp, std::size_t& bytes) {
    return tuned::DeviceSegmentedReduce::Reduce(temp, bytes, cub::ArgIndexInputIterator<const float*, int>(in.get()),
                                                out.get(), 3, offsets.get(), offsets.get() + 1, cub::ArgMax(),
                                                pair(0, -1));
  });
  for (const pair& found : out.read()) CHECK(found.key == 7);
}

// On CUB's route the result is stock's, which a NaN among the first items does hide.
TEST_CASE("on our kernel, a NaN does not hide the greatest number") {
  using own = tuned::with<tuned::own_kernels>;
  for (const int count : {1000, 50'000, 1'000'000}) {
    for (const int at : {0, 1, count / 2, count - 1}) {
      std::vector<float> items = shuffled(count);
      items[at] = -1;
      const long long best = std::max_element(items.begin(), items.end()) - items.begin();
      items[at] = NAN;
      const buffer<float> in(items), value(1);
      const buffer<long long> index(1);
      with_scratch([&](void* temp, std::size_t& bytes) {
        return own::DeviceReduce::ArgMax(temp, bytes, in.get(), value.get(), index.get(), count);
      });
      CHECK(index.read()[0] == best);
      const buffer<int> offsets(even_offsets(1, count));
      const buffer<cub::KeyValuePair<int, float>> pair(1);
      with_scratch([&](void* temp, std::size_t& bytes) {
        return own::DeviceSegmentedReduce::ArgMax(temp, bytes, in.get(), pair.get(), 1, offsets.get(),
                                                  offsets.get() + 1);
      });
      CHECK(pair.read()[0].key == best);
      CHECK(thrust::max_element(archpolicy::par.with<tuned::own_kernels>(), in.get(), in.get() + count) - in.get() ==
            best);
    }
  }
}

#if CCCL_VERSION < 3004000
TEST_CASE("a specialisation of cub::ArgMin is called") {
  std::vector<double> items(10'000, 5);
  items[10] = 1;
  items[7777] = NAN;
  const buffer<double> in(items), value(1);
  const buffer<long long> index(1);
  with_scratch([&](void* temp, std::size_t& bytes) {
    return tuned::DeviceReduce::ArgMin(temp, bytes, in.get(), value.get(), index.get(), 10'000);
  });
  CHECK(index.read()[0] == 7777);

  const buffer<int> offsets(even_offsets(2, 5000));
  const buffer<cub::KeyValuePair<int, double>> pairs(2);
  with_scratch([&](void* temp, std::size_t& bytes) {
    return tuned::DeviceSegmentedReduce::ArgMin(temp, bytes, in.get(), pairs.get(), 2, offsets.get(),
                                                offsets.get() + 1);
  });
  CHECK((pairs.read()[0].key == 10 && pairs.read()[1].key == 2777));
}
#endif

struct as_float {
  __host__ __device__ float operator()(float total) const { return total; }
};

TEST_CASE("a sum of bytes into an output that cannot be read is not cut to a byte") {
  const buffer<unsigned char> in(std::vector<unsigned char>(300, 1));
  const buffer<float> out(1);
  REQUIRE_OK(archpolicy::sum(in.get(), thrust::make_transform_output_iterator(out.get(), as_float{}), 300));
  CHECK(out.read()[0] == 300);
}

TEST_CASE("scratch that was asked for 10 segments serves 100,000, and -1 segments are none") {
  const buffer<int> in(std::vector<int>(300'000, 1)), offsets(even_offsets(100'000, 3)), out(100'000);
  const auto sum = [&](void* temp, std::size_t& bytes, int segments) {
    return tuned::DeviceSegmentedReduce::Sum(temp, bytes, in.get(), out.get(), segments, offsets.get(),
                                             offsets.get() + 1);
  };
  const std::vector<int> before = out.read();
  with_scratch([&](void* temp, std::size_t& bytes) { return sum(temp, bytes, -1); });
  CHECK(out.read() == before);
  with_scratch([&](void* temp, std::size_t& bytes) { return sum(temp, bytes, temp == nullptr ? 10 : 100'000); });
  CHECK(out.read() == std::vector<int>(100'000, 3));
}

#if CCCL_VERSION >= 3006000
TEST_CASE("a query with no stream serves the call with a stream_ref") {
  for (const int count : {1000, 100'000, 1 << 24}) {
    const buffer<float> in(shuffled(count)), value(1);
    const buffer<long long> index(1);
    with_scratch([&](void* temp, std::size_t& bytes) {
      const auto call = [&](auto... stream) {
        return tuned::DeviceReduce::ArgMax(temp, bytes, in.get(), value.get(), index.get(), count, stream...);
      };
      return temp == nullptr ? call() : call(cuda::stream_ref(cudaStreamPerThread));
    });
    CHECK(value.read()[0] == count - 1);
  }
}
#endif

// Sorts the rows from `first_row` on, and is told of `items` in all.
void check_sort_of_rows(int rows, int length, int first_row, int items) {
  const std::vector<float> before = shuffled(rows * length);
  const buffer<float> keys(before), other(before), out(before);
  const buffer<int> offsets(even_offsets(rows, length));
  const int* const begins = offsets.get() + first_row;
  const std::vector<float> expected = with_rows_sorted(before, first_row, length);
  with_scratch([&](void* temp, std::size_t& bytes) {
    return tuned::DeviceSegmentedRadixSort::SortKeys(temp, bytes, keys.get(), out.get(), items, rows - first_row,
                                                     begins, begins + 1);
  });
  CHECK(out.read() == expected);
  cub::DoubleBuffer<float> both(keys.get(), other.get());
  with_scratch([&](void* temp, std::size_t& bytes) {
    return tuned::DeviceSegmentedRadixSort::SortKeys(temp, bytes, both, items, rows - first_row, begins, begins + 1);
  });
  CHECK((both.selector == 0 ? keys : other).read() == expected);
}

TEST_CASE("sanitize: a segmented sort whose count of items is less than its offsets reach") {
  for (const auto& [rows, length] : {std::pair{10'000, 100}, {200, 5000}, {64, 20'000}, {20, 50'000}}) {
    check_sort_of_rows(rows, length, 0, length);
    check_sort_of_rows(rows, length, rows / 2, rows / 2 * length);
  }
}

TEST_CASE("a segmented sort in a DoubleBuffer asks for less than 2% of its data") {
  cub::DoubleBuffer<float> both;
  const int* const offsets = nullptr;
  for (const int segments : {1, 1000, 1 << 20, 1 << 27}) {
    std::size_t bytes = 0;
    REQUIRE_OK(tuned::DeviceSegmentedRadixSort::SortKeys(nullptr, bytes, both, 1 << 28, segments, offsets, offsets));
    CHECK(bytes < (sizeof(float) << 28) / 50);
  }
}

}  // namespace corners
