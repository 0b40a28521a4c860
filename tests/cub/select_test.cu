// Each routed form of select, partition and the calls by key, against stock CUB.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>

#include <archpolicy/dispatch.cuh>

// clang-format off
ARCHPOLICY_TUNING_V1("route", "a card", "a driver", "a compiler",
  {ARCHPOLICY_TEST_TARGET, "reduce_by_key (narrow)", "any", "cub_below=0 cub_from=1048576 cub_to=2147483647", 1.10},
  {ARCHPOLICY_TEST_TARGET, "select (iterator by flags)", "any", "cub_below=0 cub_from=2097152 cub_to=2147483647", 1.10})
// clang-format on

#include "against_stock.cuh"

namespace {

using namespace test;
namespace tuned = archpolicy::tuned;
using own = tuned::with<tuned::own_kernels>;
using selects = class_pair<own::DeviceSelect, cub::DeviceSelect>;
using partitions = class_pair<own::DevicePartition, cub::DevicePartition>;
using encodes = class_pair<own::DeviceRunLengthEncode, cub::DeviceRunLengthEncode>;
using reduces = class_pair<own::DeviceReduce, cub::DeviceReduce>;
using scans = class_pair<own::DeviceScan, cub::DeviceScan>;

constexpr int lengths[] = {0, 1, 1000, 20011, (1 << 20) + 3};

struct is_odd {
  __device__ bool operator()(int x) const { return x % 2 != 0; }
};
struct same_tens {
  __device__ bool operator()(int a, int b) const { return a / 10 == b / 10; }
};

TEST_CASE("selects and partitions give CUB's results") {
  for (const int count : lengths) {
    const auto items = runs_of<int>(count + 1, count % 2 + 1);
    const buffer<int> in(items), flags(generate<int>(count, [](std::size_t i) { return mix(i) % 3 * 128; }));
    int* const from = in.get();
    SAME_AS_STOCK(selects, items, count, If, from, out + 1, out, n, is_odd{});
    SAME_AS_STOCK(selects, items, count, If, thrust::counting_iterator<int>(5), out + 1, out, n, is_odd{}, nullptr);
    SAME_AS_STOCK(selects, items, count, Flagged, from, flags.get(), out + 1, out, n);
    SAME_AS_STOCK(selects, items, count, FlaggedIf, from, from + 1, out + 1, out, n, is_odd{});
    SAME_AS_STOCK(selects, items, count, Unique, from, out + 1, out, n, cudaStream_t{});
    SAME_AS_STOCK(selects, items, count, If, out + 1, out, n, is_odd{});
    SAME_AS_STOCK(selects, items, count, Flagged, out + 1, flags.get(), out, n);
    SAME_AS_STOCK(selects, items, count, FlaggedIf, out + 1, from, out, n, is_odd{});
    SAME_AS_STOCK(partitions, items, count, If, from, out + 1, out, n, is_odd{});
    SAME_AS_STOCK(partitions, items, count, Flagged, from, flags.get(), out + 1, out, n);
  }
}

TEST_CASE("the calls by key give CUB's results, and keep the key that CUB does") {
  for (const int count : lengths) {
    // Zeros of both signs are one run, and each NaN is a run of its own.
    auto floats = runs_of<float>(count, count % 2 + 2);
    for (int i = 0; i < count; ++i)
      floats[i] = floats[i] > 90 ? NAN : floats[i] > 20 ? floats[i] : mix(i) % 2 == 0 ? 0.0f : -0.0f;
    const buffer<float> float_keys(floats);
    const buffer<int> keys(runs_of<int>(count, 2)), values(generate<int>(count, exact_item<short>));
    const std::vector<int> before(2 * count + 1, 7);
    const auto as_floats = [](int* out) { return reinterpret_cast<float*>(out); };
    SAME_AS_STOCK(encodes, before, count, Encode, float_keys.get(), as_floats(out + 1), out + 1 + count, out, n);
    SAME_AS_STOCK(reduces, before, count, ReduceByKey, float_keys.get(), as_floats(out + 1), values.get(),
                  out + 1 + count, out, cuda::maximum<>{}, n);
    SAME_AS_STOCK(scans, before, count, InclusiveSumByKey, keys.get(), values.get(), out, n);
    SAME_AS_STOCK(scans, before, count, ExclusiveSumByKey, keys.get(), values.get(), out, n, same_tens{});
    SAME_AS_STOCK(scans, before, count, InclusiveScanByKey, keys.get(), values.get(), out, cuda::maximum<>{}, n);
    SAME_AS_STOCK(scans, before, count, ExclusiveScanByKey, keys.get(), values.get(), out, cuda::maximum<>{}, 30000, n);
  }
}

TEST_CASE("a stored line gives CUB a long reduce by key, and its scratch serves ours") {
  constexpr int longest = 1 << 20;
  const buffer<int> keys(runs_of<int>(longest, 2));
  const auto with_count = [&](int n) {
    return [&, n](auto library, void* temp, std::size_t& bytes, int* out) {
      return decltype(library)::type::ReduceByKey(temp, bytes, keys.get(), out + 1, keys.get(), out + 1 + n, out,
                                                  cuda::maximum<>{}, n);
    };
  };
  for (const int n : {longest - 1, longest}) {
    class_pair<tuned::DeviceReduce, cub::DeviceReduce>::compare(std::vector<int>(2 * n + 1), with_count(n),
                                                                with_count(longest),
                                                                n < longest ? "route archpolicy" : "route CUB");
  }
}

TEST_CASE("so it is for a select of computed items by flags") {
  constexpr int longest = 2 << 20;
  const buffer<int> flags(generate<int>(longest, [](std::size_t i) { return mix(i) % 3; }));
  const auto with_count = [&](int n) {
    return [&, n](auto library, void* temp, std::size_t& bytes, int* out) {
      return decltype(library)::type::Flagged(temp, bytes, thrust::counting_iterator<int>(5), flags.get(), out + 1, out,
                                              n);
    };
  };
  for (const int n : {longest - 1, longest}) {
    class_pair<tuned::DeviceSelect, cub::DeviceSelect>::compare(
        std::vector<int>(n + 1), with_count(n), with_count(longest), n < longest ? "route archpolicy" : "route CUB");
  }
}

TEST_CASE("a 0 is a stream, CUB's route can be forced, and the other forms stay callable") {
  const buffer<int> in(std::vector<int>{1, 2, 3}), out(3), count(2);
  const buffer<char> temp(1 << 20);
  std::size_t bytes = temp.size();
  REQUIRE_OK(own::DeviceSelect::If(temp.get(), bytes, in.get(), out.get(), count.get(), 3, is_odd{}, 0));  // NOLINT
  CHECK(contains(tuned::explain().c_str(), "path select_block"));
  CHECK(count.read()[0] == 2);
  REQUIRE_OK(tuned::with<tuned::cub_kernels>::DeviceSelect::If(temp.get(), bytes, in.get(), out.get(), count.get(), 1,
                                                               is_odd{}));
  CHECK(contains(tuned::explain().c_str(), "route CUB: forced"));
  CHECK(count.read()[0] == 1);

  const thrust::discard_iterator<> none;
  using three_way = decltype(tuned::DevicePartition::If(nullptr, bytes, in.get(), none, none, none, count.get(), 3,
                                                        is_odd{}, is_odd{}, 0));  // NOLINT
  using by_key =
      decltype(tuned::DeviceSelect::UniqueByKey(nullptr, bytes, in.get(), in.get(), none, none, count.get(), 3));
  using runs =
      decltype(tuned::DeviceRunLengthEncode::NonTrivialRuns(nullptr, bytes, in.get(), none, none, count.get(), 3));
  static_assert(std::is_same_v<three_way, by_key> && std::is_same_v<runs, cudaError_t>);
#if CCCL_VERSION >= 3006000
  REQUIRE_OK(tuned::DeviceSelect::If(in.get(), out.get(), count.get(), 3, is_odd{}));
  CHECK(count.read()[0] == 2);
#endif
}

}  // namespace
