// Which route a call takes, for any target and with no GPU, and the NVTX ranges of the calls.
#include <doctest/doctest.h>

#include <string>

// CCCL calls these before it opens a range.
inline std::string ranges;
#define _CCCL_BEFORE_NVTX_RANGE_SCOPE(NAME) NV_IF_TARGET(NV_IS_HOST, (ranges += std::string(NAME) + ";";))
#define CUB_DETAIL_BEFORE_NVTX_RANGE_SCOPE(NAME) _CCCL_BEFORE_NVTX_RANGE_SCOPE(NAME)

#include <archpolicy/dispatch.cuh>

// clang-format off
ARCHPOLICY_TUNING_V1("cub_scan", "a card", "a driver", "a compiler",
  {"sm_90", "i16", "any", "threads=0 items=0", 1.00},
  {"sm_90", "i32", "large", "threads=128 items=9", 1.10},
  {"sm_90", "f32", "any", "threads=128 items=9", 1.10})
ARCHPOLICY_TUNING_V1("scan_route", "a card", "a driver", "a compiler",
  {"sm_90", "f32", "any", "own_below_kib=64 own_from_kib=4096", 1.10},
  {"sm_120", "f32", "any", "own_below_kib=0 own_from_kib=0", 1.10})
// clang-format on

#include <thrust/iterator/counting_iterator.h>

#include "witness.cuh"

namespace route_rule_test {

using namespace archpolicy::cub_detail;
using archpolicy::size_class;
using archpolicy::target;
namespace tuned = archpolicy::tuned;

struct gives_nothing {
  template <class T>
  __host__ __device__ static constexpr tuned::scan_policy scan(target) {
    return {};
  }
};
struct witness_and_own : test::witness, tuned::own_kernels {};

template <class T, class Policies = no_policies, class Out = T*>
bool takes_own(int sm, long long count) {
  using family = scan_family<Policies, T, T, true>;
  using call = scan_call<false, T, T*, Out, cuda::std::plus<>, ::cub::NullType>;
  const auto under = [&](auto sized) { return !route_of<decltype(sized), family, call>({{sm}}).cub.has(count); };
  const size_class size = archpolicy::size_class_of(count);
  if (size == size_class::large) return under(archpolicy::detail::sized<family, size_class::large>{});
  return under(archpolicy::detail::sized<family, size_class::small>{});
}

constexpr long long large = 1 << 28;

TEST_CASE("the targets that were timed take our kernel, whatever rows ship for CUB's") {
  for (const int sm : {75, 80, 86, 89, 90}) {
    for (const long long count : {0LL, 1000LL, large, 1LL << 44}) CHECK(takes_own<double>(sm, count));
  }
  CHECK_FALSE(takes_own<double>(61, 1000));
}

TEST_CASE("later targets take it only for one launch") {
  for (const int sm : {100, 120}) {
    CHECK((takes_own<int>(sm, 4095) && !takes_own<int>(sm, 4096) && !takes_own<int>(sm, 1LL << 44)));
  }
}

TEST_CASE("a scan into another type is CUB's at middle lengths") {
  const auto widens = [](int sm, long long count) { return takes_own<int, no_policies, long long*>(sm, count); };
  CHECK((widens(80, 2048) && !widens(80, 2049) && !widens(80, (8 << 20) - 1) && widens(80, 8 << 20)));
  CHECK((widens(100, 2048) && !widens(100, 2049) && !widens(100, large)));
  CHECK(takes_own<int, tuned::own_kernels, long long*>(80, 20480));
}

TEST_CASE("a reduction of computed items is ours only at middle lengths") {
  using family = reduce_family<no_policies, int, int, false>;
  using call = reduce_call<int, int*, int*, cuda::std::plus<>, cuda::std::negate<>, int>;
  const auto is_own = [](long long count) { return !route_of<family, family, call>({{90}}).cub.has(count); };
  CHECK((!is_own(4096) && is_own(4097) && is_own((4 << 20) - 1) && !is_own(4 << 20)));
}

template <class Call>
bool is_ahead(long long count, int sm = 90) {
  return !line_for(native<Call>::name, native<Call>::call_class, sizeof(typename Call::item), {{sm}}).cub.has(count);
}

TEST_CASE("a call without a line is CUB's, and no two lines have the same key") {
  CHECK(line_for("scan", "no such class", 4, {{90}}).cub.is_all());
  for (const route_line& line : route_table)
    CHECK(&route_table[find_line(line.call, line.call_class, line.sm)] == &line);
}

TEST_CASE("a long sort is CUB's where an SM is small, and segments are ours everywhere") {
  using keys = sort_call<unsigned, cub::NullType>;
  for (const int sm : {75, 86, 89}) CHECK((is_ahead<keys>(2 << 20, sm) && !is_ahead<keys>(3 << 20, sm)));
  for (const int sm : {80, 90}) CHECK(is_ahead<keys>(large, sm));
  for (const int sm : {75, 90, 120}) CHECK(is_ahead<segment_sort_call<int, int, int*, int*>>(large, sm));
}

TEST_CASE("the sorts and selects on which CUB's kernel is the faster take it") {
  constexpr long long mi = 1 << 20;
  using pairs = sort_call<unsigned, int>;
  CHECK((is_ahead<pairs>(2 * mi) && !is_ahead<pairs>(4 * mi) && is_ahead<sort_call<long long, int>>(large)));
  using doubles = sort_call<double, cub::NullType>;
  CHECK((is_ahead<doubles>(2 * mi) && !is_ahead<doubles>(7 * mi) && is_ahead<doubles>(16 * mi)));
  using indices = select_call<select_tag, thrust::counting_iterator<int>, int*, int*, int*, absent>;
  CHECK((is_ahead<indices>(mi) && !is_ahead<indices>(4 * mi)));
  CHECK(is_ahead<select_call<select_tag, int*, int*, int*, int*, absent>>(large));
}

TEST_CASE("a policy of the user's pins CUB's kernel, but {} does not") {
  CHECK_FALSE(takes_own<double, test::witness>(90, 1000));
  CHECK_FALSE(takes_own<double, witness_and_own>(90, 1000));
  CHECK(takes_own<double, gives_nothing>(90, 1000));
  CHECK((!takes_own<double, tuned::rules>(86, 1000) && takes_own<double, tuned::rules>(90, large)));
}

TEST_CASE("so does a stored row, for its size class, but a tie does not") {
  CHECK((takes_own<int>(90, 1000) && !takes_own<int>(90, large) && takes_own<int>(80, large)));
  CHECK(takes_own<short>(90, large));
}

TEST_CASE("a stored route outranks that") {
  CHECK((takes_own<float>(90, 16383) && !takes_own<float>(90, 16384) && takes_own<float>(90, 1 << 20)));
  CHECK(takes_own<float>(120, large));
}

TEST_CASE("either route can be forced") {
  CHECK((takes_own<int, tuned::own_kernels>(120, large) && takes_own<int, tuned::own_kernels>(90, large)));
  CHECK_FALSE(takes_own<int, tuned::cub_kernels>(90, 1000));
}

template <class Reduce, class Scan>
std::string ranges_of_calls() {
  ranges.clear();
  std::size_t bytes = 0;
  double* const none = nullptr;
  static_cast<void>(Reduce::Sum(nullptr, bytes, none, none, 1));
  static_cast<void>(Scan::InclusiveSum(nullptr, bytes, none, 1));
  return ranges;
}

TEST_CASE("a call has CUB's NVTX range") {
  const std::string expected = "cub::DeviceReduce::Sum;cub::DeviceScan::InclusiveSum;";
  CHECK(ranges_of_calls<tuned::DeviceReduce, tuned::DeviceScan>() == expected);
}

}  // namespace route_rule_test
