// The sorts by a comparator and those with zips, through CUB's and Thrust's names, against stock.
#include <thrust/device_vector.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include <archpolicy/thrust.cuh>
#include <array>

#include "against_stock.cuh"

namespace merge_sort_test {

using namespace test;
namespace tuned = archpolicy::tuned;
using sorts = class_pair<tuned::with<tuned::own_kernels>::DeviceMergeSort, cub::DeviceMergeSort>;

constexpr int lengths[] = {0, 1, 1000, 20011, (1 << 20) + 3};

// CUB takes one that is not const, and that returns a number.
struct by_tens {
  __device__ int operator()(const int& left, const int& right) { return left / 10 < right / 10 ? 2 : 0; }
};

std::vector<int> numbers(int count) {
  return generate<int>(count, [](std::size_t i) { return static_cast<int>(mix(i) % 100'000) - 30'000; });
}

bool took_ours() { return contains(tuned::explain().c_str(), "route archpolicy"); }

TEST_CASE("each form of DeviceMergeSort gives CUB's result") {
  for (const int count : lengths) {
    const std::vector<int> items = numbers(2 * count + 1);
    const buffer<int> in(items);
    const int* const from = in.get();
    SAME_AS_STOCK(sorts, items, count, SortKeys, out, n, by_tens{});
    SAME_AS_STOCK(sorts, items, count, StableSortKeys, out + 1, n, by_tens{}, cudaStream_t{});
    SAME_AS_STOCK(sorts, items, count, SortKeysCopy, from + 1, out, n, by_tens{});
    SAME_AS_STOCK(sorts, items, count, StableSortKeysCopy, from + 1, out, n, by_tens{});
    SAME_AS_STOCK(sorts, items, count, SortPairs, out, out + count, n, by_tens{});
    SAME_AS_STOCK(sorts, items, count, StableSortPairs, out, out + count, n, by_tens{});
    SAME_AS_STOCK(sorts, items, count, SortPairsCopy, from + 1, from, out, out + count, n, by_tens{});
    SAME_AS_STOCK(sorts, items, count, SortKeys, out, n, cuda::std::greater<>{});
  }
}

// `sort(policy, columns)` leaves the same under `ours` and under Thrust's policy. The columns are `count` apart.
template <class Policy, class Sort>
void check_as_thrust(Policy ours, int count, Sort sort) {
  CAPTURE(count);
  const std::vector<int> items = numbers(6 * count + 1);
  const buffer<int> expected(items), out(items);
  sort(thrust::cuda::par, expected.get());
  sort(ours, out.get());
  CHECK(first_difference(out.read(), expected.read()) == -1);
}

auto five_columns(int* first, int count) {
  return thrust::make_zip_iterator(first, first + count, first + 2 * count, first + 3 * count, first + 4 * count);
}

TEST_CASE("Thrust's sorts take a lambda, zipped keys and zipped values") {
  const auto ours = archpolicy::par.with<tuned::own_kernels>();
  const auto by_parity = [] __device__(int left, int right) { return (left & 1) < (right & 1); };
  for (const int count : {1, 20011, (1 << 20) + 3}) {
    check_as_thrust(ours, count, [&](auto par, int* x) { thrust::stable_sort(par, x, x + count, by_parity); });
    CHECK(took_ours());
    check_as_thrust(ours, count, [&](auto par, int* x) {
      const auto keys = thrust::make_zip_iterator(x, x + count);
      thrust::sort(par, keys, keys + count, cuda::std::greater<>{});
    });
    CHECK(took_ours());
    check_as_thrust(ours, count, [&](auto par, int* x) {
      thrust::stable_sort_by_key(par, x, x + count, five_columns(x + count, count));
    });
    CHECK(contains(tuned::explain().c_str(), "route archpolicy: zipped_sort (any)"));
    check_as_thrust(ours, count, [&](auto par, int* x) {
      thrust::stable_sort_by_key(par, x, x + count, five_columns(x + count, count), by_tens{});
    });
    CHECK(took_ours());
  }
}

struct at_most {
  __device__ bool operator()(int left, int right) & { return left <= right; }
};

TEST_CASE("what Thrust sorts against its own rules, we sort too") {
  const auto ours = archpolicy::par.with<tuned::own_kernels>();
  constexpr int count = 4 << 20;
  check_as_thrust(ours, count, [](auto par, int* x) {
    REQUIRE_OK(cudaMemset(x + count / 3, 0, count / 10 * sizeof(int)));
    thrust::sort(par, x, x + count, at_most{});
  });
  // The values include the keys.
  check_as_thrust(ours, count,
                  [](auto par, int* x) { thrust::stable_sort_by_key(par, x, x + count, five_columns(x, count)); });
  check_as_thrust(ours, count, [](auto par, int* x) {
    thrust::stable_sort_by_key(par, x, x + count, five_columns(x, count), by_tens{});
  });
}

template <class T, class Tag>
struct tagged {
  T number;
};
static_assert(std::is_same_v<archpolicy::detail::item_of<tagged<int, struct undefined>*>, tagged<int, undefined>>);
static_assert(std::is_same_v<archpolicy::detail::item_of<tagged<int, void>*>, tagged<int, void>>);
static_assert(!archpolicy::cub_detail::is_sortable<
              thrust::zip_iterator<thrust::tuple<int*, thrust::discard_iterator<>>>,
              thrust::zip_iterator<thrust::tuple<int*, thrust::discard_iterator<>>>::value_type>);

// It has `limit` bytes for any one request, and remembers the largest. A failure leaves its error pending.
struct small_allocator {
  using value_type = char;
  std::size_t limit;
  std::size_t largest = 0;

  char* allocate(std::size_t bytes) {
    char* data = nullptr;
    if (cudaMalloc(&data, bytes > limit ? std::size_t{1} << 50 : bytes) != cudaSuccess) throw std::bad_alloc();
    largest = std::max(largest, bytes);
    return data;
  }
  void deallocate(char* data, std::size_t) { cudaFree(data); }
};

TEST_CASE("an allocator that has only what Thrust asks for still gets its sort") {
  constexpr int count = 4 << 20;
  const auto check_with_least = [](auto sort) {
    small_allocator memory{~std::size_t{0}};
    const buffer<int> items(numbers(6 * count));
    sort(thrust::cuda::par(memory), items.get());
    memory.limit = memory.largest + 1024;  // We align an allocator's memory ourselves.
    CAPTURE(memory.limit);
    check_as_thrust(archpolicy::par(memory), count, sort);
  };
  check_with_least([](auto par, int* x) { thrust::stable_sort_by_key(par, x, x + count, x + count, by_tens{}); });
  check_with_least(
      [](auto par, int* x) { thrust::stable_sort_by_key(par, x, x + count, five_columns(x + count, count)); });
  check_with_least([](auto par, int* x) {
    auto* const keys = reinterpret_cast<long long*>(x);
    thrust::sort(par, keys, keys + count);
  });
  check_with_least([](auto par, int* x) { thrust::stable_sort_by_key(par, x, x + count, x + count); });
}

struct no_memory {
  using value_type = char;

  char* allocate(std::size_t) { throw std::bad_alloc(); }
  void deallocate(char*, std::size_t) {}
};

// No kernel runs, so the arrays need not exist.
TEST_CASE("a sort of more items than positions can number is stock's, or refused if our kernel is forced") {
  constexpr long long count = (1LL << 32) + 1;
  const buffer<int> items(numbers(1));
  int* const x = items.get();
  const auto values = thrust::make_zip_iterator(x, x, x, x, x);
  const auto says = [](const char* text) { return contains(tuned::explain().c_str(), text); };
  const auto check_limit = [&](auto... less) {
    no_memory none;
    CHECK_THROWS_AS(thrust::stable_sort_by_key(archpolicy::par(none), x, x + count, values, less...), std::bad_alloc);
    CHECK(says("route CUB"));
    const auto forced = archpolicy::par(none).with<tuned::own_kernels>();
    CHECK_THROWS_AS(thrust::stable_sort_by_key(forced, x, x + count, values, less...), thrust::system_error);
    CHECK(says("limited to 2^32 items"));
  };
  check_limit();
  check_limit(by_tens{});
}

struct by_table {
  const int* table;
  __device__ bool operator()(int left, int right) const { return table[left] < table[right]; }
};
struct two_numbers {
  double weight;
  int id;
};
struct with_text {
  int size;
  const char* text;
};

template <class Key, class Less, class Value = cub::NullType>
std::string class_of() {
  namespace detail = archpolicy::cub_detail;
  return detail::native<detail::merge_sort_call<Key*, Key*, Value*, Value*, Less>>::call_class;
}

// Its constructor compiles only for a number.
struct fixed_point {
  long long scaled;

  fixed_point() = default;
  template <class Number>
  constexpr fixed_point(Number number) : scaled(number * 256) {}
};

template <class Key>
long long routed_length_of_9() {
  namespace detail = archpolicy::cub_detail;
  Key* const keys = nullptr;
  return detail::route_length(
      detail::make_merge_sort(keys, keys, detail::no_values, detail::no_values, 9, by_tens{}, nullptr));
}

TEST_CASE("a comparator that may follow a pointer is routed apart") {
  CHECK(routed_length_of_9<with_text>() == 0);
  CHECK(routed_length_of_9<thrust::tuple<int, const char*>>() == 0);
  CHECK(routed_length_of_9<thrust::tuple<int, two_numbers>>() == 9);
  CHECK(routed_length_of_9<tagged<fixed_point, void>>() == 9);
  CHECK(class_of<int, by_table>() == "with a pointer");
  CHECK(class_of<const char*, by_tens>() == "with a pointer");
  CHECK(class_of<two_numbers, by_tens>() == "compared");
}

TEST_CASE("so are items of under 8 bytes, and large values") {
  CHECK(class_of<int, cuda::std::less<>>() == "narrow");
  CHECK(class_of<int, by_tens, short>() == "narrow");
  CHECK(class_of<int, by_tens, int>() == "compared");
  CHECK(class_of<long long, cuda::std::less<>>() == "integers");
  CHECK(class_of<int, by_tens, std::array<int, 5>>() == "large values");
}

}  // namespace merge_sort_test
