// Every path of scan, on shapes that suit it and shapes that do not, against a sequential reference.
#include <archpolicy/scan.cuh>

#include "support/rows.cuh"

namespace {

using namespace archpolicy;
using namespace test;
namespace paths = detail::scan;

// Each layout takes the next of: inclusive, inclusive from `init`, exclusive; in place, apart, apart at another offset.
// The gaps between rows must keep what they held.
template <class T, class Result, class Op, class... Families, class Make>
void check_families(const std::vector<layout>& all, Make make, Result init, shared_cap cap = {}) {
  using partial = detail::accumulator_of<Result, Op>;
  path_runner runner;
  int turn = 0;
  for (const layout& at : all) {
    ++turn;
    const bool is_exclusive = turn % 3 == 2;
    const bool in_place = std::is_same_v<T, Result> && turn / 3 % 3 == 0;
    const layout to{at.shape, in_place || turn / 3 % 3 == 1 ? at.offset : turn % 13};
    // The front door gives every sum a start.
    const detail::optional_total<partial> start{convert<partial>(init), turn % 3 != 0 || std::is_same_v<Op, plus>};
    DESCRIBE(at);
    CAPTURE(turn);

    const auto items = generate<T>(at.size(), [&](std::size_t i) { return make(at, i); });
    std::vector<Result> before(to.size(), init);
    if constexpr (std::is_same_v<T, Result>) {
      if (in_place) before = items;
    }
    std::vector<Result> expected = before;
    for (std::int64_t row = 0; row < at.shape.rows; ++row) {
      partial total = start.value;
      for (std::int64_t i = 0; i < at.shape.length; ++i) {
        const auto item = convert<partial>(items[at.at(row, i)]);
        const partial earlier = std::exchange(total, i > 0 || start.exists ? Op{}(total, item) : item);
        expected[to.at(row, i)] = convert<Result>(is_exclusive ? earlier : total);
      }
    }

    const buffer<T> in(items);
    const auto on = [&](auto family) {
      using Family = decltype(family);
      INFO(doctest::String(prepare<Family>().explain()));
      const buffer<Result> out(before);
      const T* from = in_place ? reinterpret_cast<const T*>(out.get()) : in.get();
      const typename Family::scanner job{from + at.offset, out.get() + to.offset, {}, start, is_exclusive};
      if (runner.run<Family>(job, at.shape, cap)) CHECK(first_difference(out.read(), expected) == -1);
    };
    (on(Families{}), ...);
  }
}

template <class T, class Result, class Op, class Make>
void check_paths(const std::vector<layout>& all, Make make, Result init, shared_cap cap = {}) {
  check_families<T, Result, Op, paths::scan_rows<const T*, Result*, Op>, paths::scan_tiles<const T*, Result*, Op>,
                 paths::scan_grid<const T*, Result*, Op>>(all, make, init, cap);
}

template <class T, class Result>
void check_sums(const std::vector<layout>& all, shared_cap cap = {}) {
  check_paths<T, Result, plus>(
      all, [](const layout&, std::size_t i) { return exact_item<T>(i); }, convert<Result>(5), cap);
}

std::uint32_t function_item(const layout&, std::size_t i) { return compose::item(i); }

TEST_CASE("sums of integers wrap in the output's type") {
  check_sums<std::int8_t, std::int8_t>(layouts(1, 22));
  check_sums<std::uint8_t, std::uint64_t>(layouts(2));
  check_sums<std::int8_t, std::int32_t>(layouts(3));
  check_sums<std::int64_t, std::int16_t>(layouts(4));
}

TEST_CASE("sums of floats") {
  check_sums<__half, __half>(layouts(5));
  check_sums<__nv_bfloat16, float>(layouts(6));
  check_sums<double, double>(layouts(7));
}

TEST_CASE("every path fits the least GPU that can load the code") {
  check_sums<double, double>({{{1, 1500001}, 1}, {{3, 10000}, 0}}, {code.portable_limits().smem_per_block_optin});
}

TEST_CASE("an operator that is not commutative gives the sequential result under every policy") {
  using T = std::uint32_t;
  using grid = paths::scan_grid<const T*, T*, compose>;
  constexpr int async = static_cast<int>(std::min(copy_method::async, best_copy_method(code)));
  check_paths<T, T, compose>(layouts(8), function_item, 0x30007);
  // Small tiles make thousands of blocks, each with many groups of totals to catch up on.
  auto all = layouts(9, 18);
  all.push_back({3000001, 2});
  check_families<T, T, compose, forced<grid, 32, 1, 3, 0, 0, false>, forced<grid, 96, 3, 7, async, 0, true>,
                 forced<grid, 1024, 1, 3, async, 0, true>,
                 forced<paths::scan_tiles<const T*, T*, compose>, 64, 3, 0, false>,
                 forced<paths::scan_rows<const T*, T*, compose>, 32>>(all, function_item, 0x30007);
}

TEST_CASE("sanitize: rows of a few items, a lane for each") {
  std::vector<layout> all;
  for (const int length : {0, 1, 2, 3, 7, 10, 16, 17, 31}) {
    for (const int rows : {1, 33, 20011}) all.push_back({{rows, length}, (rows + length) % 16});
  }
  const auto exact = [](const layout&, std::size_t i) { return exact_item<std::int8_t>(i); };
  using T = std::uint32_t;
  check_families<std::int8_t, std::int8_t, plus, paths::scan_lanes<const std::int8_t*, std::int8_t*>>(all, exact, 5);
  check_families<std::int8_t, double, plus, paths::scan_lanes<const std::int8_t*, double*>>(all, exact, 5.0);
  check_families<T, T, compose, paths::scan_lanes<const T*, T*, compose>>(all, function_item, 0x30007);
}

TEST_CASE("sanitize: an operator on a struct sees only real neighbours") {
  const auto item = [](const layout& at, std::size_t i) {
    return interval::item((i - at.offset) % std::max<std::int64_t>(at.shape.stride, 1));
  };
  check_paths<interval, interval, join>(layouts(10, 15), item, {-1, 0, 0});
}

TEST_CASE("sanitize: copies stay inside the rows") {
  const std::vector<layout> all = {
      {{5, 77, 78}, 3}, {{2, 70001, 70002}, 1}, {300001, 15}, {65536, 0}, {{3, 9000}, 5}, {200000, 7}, {200001, 0},
      {20001, 9},       {{2, 30000, 30001}, 3}, {33000, 1}};
  check_sums<std::int8_t, std::int8_t>(all);
  check_sums<std::uint8_t, std::uint64_t>(all);
}

}  // namespace
