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
ARCHPOLICY_TUNING_V1("route", "a card", "a driver", "a compiler",
  {"sm_90", "scan (wide)", "any", "cub_below=100 cub_from=5000 cub_to=70000", 1.10},
  {"sm_120", "scan (direct)", "any", "cub_below=0 cub_from=100000 cub_to=2147483647", 1.10})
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

template <class Call>
route_line line_of(int sm) {
  return line_for(native<Call>::name, native<Call>::call_class, sizeof(typename Call::item), {{sm}});
}

template <class T, class Out = T*>
using sum_scan = scan_call<false, T, T*, Out, cuda::std::plus<>, ::cub::NullType>;

TEST_CASE("a call takes the route of its line, whatever rows ship for CUB's kernel") {
  for (const int sm : {75, 80, 86, 89, 90, 100, 120}) {
    for (long long count = 1; count <= 1LL << 44; count *= 2) {
      CHECK(takes_own<double>(sm, count - 1) != line_of<sum_scan<double>>(sm).cub.has(count - 1));
      CHECK(takes_own<double>(sm, count) != line_of<sum_scan<double>>(sm).cub.has(count));
    }
  }
  CHECK((takes_own<double>(90, 1000) && takes_own<double>(90, large) && !takes_own<double>(100, large)));
  CHECK_FALSE(takes_own<double>(61, 1000));
}

template <class Call>
bool has_class(std::string_view call_class) {
  return native<Call>::call_class == call_class && find_line(native<Call>::name, call_class, 90) >= 0;
}

TEST_CASE("a call's types give its class") {
  CHECK((has_class<sum_scan<char>>("narrow direct") && has_class<sum_scan<int>>("direct")));
  CHECK((has_class<sum_scan<double>>("wide direct") && has_class<sum_scan<int, long long*>>("wide")));
  CHECK(has_class<reduce_call<int, int*, int*, cuda::std::plus<>, cuda::std::negate<>, int>>("computed"));
  CHECK((has_class<sort_call<unsigned, int>>("pairs") && has_class<sort_call<long long, int>>("i64 pairs")));
  CHECK(has_class<sort_call<double, int>>("f64 pairs"));
  CHECK((has_class<sort_call<int, cub::NullType>>("keys") && has_class<sort_call<double, cub::NullType>>("f64 keys")));
  CHECK(has_class<select_call<select_tag, thrust::counting_iterator<int>, int*, int*, int*, absent>>(
      "iterator by flags"));
  CHECK(has_class<select_call<select_tag, int*, int*, int*, int*, absent>>("plain"));
  CHECK(has_class<segments_call<sum_scan<float>, int*, int*>>("float"));
  CHECK(has_class<segments_call<sum_scan<int>, int*, int*>>("int"));
}

TEST_CASE("a call without a line is CUB's, and no two lines have the same key") {
  CHECK(line_for("scan", "no such class", 4, {{90}}).cub.is_all());
  for (const route_line& line : route_table)
    CHECK(&route_table[find_line(line.call, line.call_class, line.sm)] == &line);
}

TEST_CASE("only the lines of sm_90 are measured, and a class that rounds has one route") {
  for (const route_line& line : route_table) {
    const std::string origin = line.origin;
    CHECK((line.sm == any_sm || origin.rfind(line.sm == 90 ? "measured" : "emulated", 0) == 0));
    if (std::string(line.call_class).rfind("float", 0) == 0) CHECK((line.cub.is_none() || line.cub.is_all()));
  }
}

TEST_CASE("a derived line is ours only where every timed target's is, and past one block only for segments") {
  int own_lengths = 0;
  for (const route_line& line : route_table) {
    for (const int sm : {70, 87, 100, 120}) {
      const cub_lengths derived = line_for(line.call, line.call_class, 4, {{sm}}).cub;
      for (long long count = 1; count <= 1LL << 40; count += count / 2 + 1) {
        if (derived.has(count)) continue;
        ++own_lengths;
        CHECK((!line.cub.has(count) && (count < 4096 || std::string(line.call).rfind("segment_", 0) == 0)));
      }
    }
  }
  CHECK(own_lengths > 0);
}

TEST_CASE("a call of Thrust's that fetches a result is ours at the lengths of either line") {
  using call = select_call<select_tag, int*, int*, int*, int*, absent>;
  using family = stock_family_for<no_policies, call>;
  for (const int sm : {75, 80, 86, 89, 90, 100}) {
    const cub_lengths both = route_of<family, family, fetched<call>>({{sm}}).cub;
    for (long long count = 1; count <= large; count += count / 2 + 1)
      CHECK(both.has(count) ==
            (line_of<call>(sm).cub.has(count) && line_for("fetch", "any", 4, {{sm}}).cub.has(count)));
  }
  const cub_lengths middle = cub_lengths{no_end, no_end, 900}.without_those_below(100);
  CHECK((!middle.has(99) && middle.has(100) && middle.has(899) && !middle.has(900)));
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

TEST_CASE("a stored line replaces the table's, and yields to a row for the type") {
  const auto widens = [](long long count) { return takes_own<int, no_policies, long long*>(90, count); };
  CHECK((!widens(99) && widens(100) && widens(4999) && !widens(5000) && !widens(69999) && widens(70000)));
  CHECK((takes_own<int>(120, 99999) && !takes_own<int>(120, 100000) && !takes_own<int>(120, 1LL << 44)));
  CHECK(takes_own<float>(120, 100000));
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
