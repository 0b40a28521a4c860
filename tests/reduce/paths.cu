// Every path of reduce, on shapes that suit it and shapes that do not, against a sequential reference.
#include <archpolicy/reduce.cuh>

#include <cmath>
#include <limits>

#include "support/rows.cuh"

namespace {

using namespace archpolicy;
using namespace test;
namespace paths = detail::reduce;

// `check(run)` launches by `run(job, shape)`, and looks at the result if that returns true.
template <class... Families, class Check>
void on_families(path_runner& runner, Check check) {
  const auto on = [&](auto family) {
    using Family = decltype(family);
    INFO(doctest::String(prepare<Family>().explain()));
    check([&](const typename Family::reducer& job, const batch& shape) { return runner.run<Family>(job, shape); });
  };
  (on(Families{}), ...);
}

template <class T, class Result, class Op, class Check>
void on_paths(path_runner& runner, Check check) {
  on_families<paths::reduce_rows<const T*, Result*, Op>, paths::reduce_grid<const T*, Result*, Op>>(runner, check);
}

// The same under the smallest and the largest blocks, and other depths.
template <class T, class Result, class Op, class Check>
void on_policies(path_runner& runner, Check check) {
  using grid = paths::reduce_grid<const T*, Result*, Op>;
  on_paths<T, Result, Op>(runner, check);
  on_families<forced<paths::reduce_rows<const T*, Result*, Op>, 32, 1, 0>, forced<grid, 32, 1, 0, 1, 0, false>,
              forced<grid, 1024, 3, 1, 4, 1, true>, forced<grid, 512, 1, 1, 1, 2, true>>(runner, check);
}

// Holds a family to `expected(first, length)` for each row.
template <class T, class Result, class Op, class Init, class Expected>
auto folds_to(const layout& at, const std::vector<T>& items, const buffer<T>& in, Op op, Init init, Expected expected) {
  const auto rows =
      generate<Result>(at.shape.rows, [&](std::size_t row) { return expected(items.data() + at.at(row, 0)); });
  return [&at, &in, op, init, rows](auto run) {
    const buffer<Result> out(rows.size());
    if (run({in.get() + at.offset, out.get(), op, {}, init}, at.shape)) CHECK(first_difference(out.read(), rows) == -1);
  };
}

template <class T, class Result, bool EveryPolicy = false>
void check_sums(unsigned seed) {
  using wide = std::conditional_t<std::is_integral_v<Result>, std::uint64_t, double>;
  path_runner runner;
  for (const layout& at : layouts(seed)) {
    DESCRIBE(at);
    const auto items = generate<T>(at.size(), exact_item<T>);
    const buffer<T> in(items);
    const auto check =
        folds_to<T, Result>(at, items, in, plus{}, detail::accumulator_of<Result, plus>{5}, [&](const T* row) {
          wide total = 5;
          for (int i = 0; i < at.shape.length; ++i) total += convert<wide>(row[i]);
          return convert<Result>(total);
        });
    if constexpr (EveryPolicy) {
      on_policies<T, Result, plus>(runner, check);
    } else {
      on_paths<T, Result, plus>(runner, check);
    }
  }
}

TEST_CASE("sums of integers wrap in the output's type") {
  check_sums<std::int8_t, std::int8_t>(1);
  check_sums<std::uint8_t, std::uint64_t>(2);
  check_sums<std::int16_t, std::int64_t>(3);
  check_sums<std::int32_t, std::int32_t, true>(4);
}

TEST_CASE("sums of floats") {
  check_sums<__half, float>(5);
  check_sums<__nv_bfloat16, __nv_bfloat16>(6);
  check_sums<double, double>(7);
}

TEST_CASE("an operator that is not commutative gives the sequential result") {
  path_runner runner;
  for (const layout& at : layouts(8)) {
    DESCRIBE(at);
    const auto items = generate<std::uint32_t>(at.size(), compose::item);
    const buffer<std::uint32_t> in(items);
    on_paths<std::uint32_t, std::uint32_t, compose>(
        runner,
        folds_to<std::uint32_t, std::uint32_t>(at, items, in, compose{}, 0x30007u, [&](const std::uint32_t* row) {
          std::uint32_t total = 0x30007;
          for (int i = 0; i < at.shape.length; ++i) total = compose{}(total, row[i]);
          return total;
        }));
  }
}

TEST_CASE("sanitize: an operator on a struct sees only real neighbours") {
  path_runner runner;
  for (const layout& at : layouts(9, 16)) {
    DESCRIBE(at);
    const auto items = generate<interval>(at.size(), [&](std::size_t i) {
      return interval::item((i - at.offset) % std::max<std::int64_t>(at.shape.stride, 1));
    });
    const buffer<interval> in(items);
    on_paths<interval, interval, join>(
        runner, folds_to<interval, interval>(at, items, in, join{}, interval{-1, 0, 0}, [&](const interval*) {
          return interval{-1, static_cast<int>(at.shape.length), 0};
        }));
  }
}

float pairwise(const float* items, std::int64_t count) {
  if (count <= 1) return count == 0 ? 0 : items[0];
  const std::int64_t left = detail::ceil_power_of_two(count) / 2;
  return pairwise(items, left) + pairwise(items + left, count - left);
}

TEST_CASE("a reproducible sum is one tree under every path, policy, grid, batch and alignment") {
  path_runner runner;
  for (const layout& at : layouts(10, 22)) {
    DESCRIBE(at);
    const auto items = generate<float>(at.size(), mixed_magnitude);
    const buffer<float> in(items);
    on_policies<float, float, paths::reproducible>(
        runner, folds_to<float, float>(at, items, in, plus{}, 0.0f,
                                       [&](const float* row) { return 0.0f + pairwise(row, at.shape.length); }));
  }
}

// The order, written without keys.
template <class T>
bool ranks_below(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return a < b;
  } else {
    return !std::isnan(convert<double>(a)) && !(convert<double>(a) >= convert<double>(b));
  }
}

// Kind 0 is any bits. The others are few values, so that ties decide: zeros, infinities and NaNs of both signs among
// them.
template <class T>
T ranked_item(int kind, std::size_t i) {
  using bits = detail::unsigned_of<sizeof(T)>;
  constexpr bits sign = bits{1} << (8 * sizeof(T) - 1);
  constexpr auto top = static_cast<bits>(std::is_integral_v<T> ? sign - 2 : detail::infinity_bits<T>);
  const bits magnitudes[] = {static_cast<bits>(mix(i)), 0, static_cast<bits>(top - mix(i) % 2),
                             static_cast<bits>(top + 1 + mix(i) % 2),
                             static_cast<bits>(mix(i) % 1000 == 0 ? top + 1 : mix(i) % 3)};
  const auto word = static_cast<bits>(magnitudes[kind] ^ (mix(~i) % 2 == 0 ? sign : 0));
  T item;
  std::memcpy(static_cast<void*>(&item), &word, sizeof(T));
  return item;
}

template <class T, bool Largest>
void check_extremes(unsigned seed, int most_bits = 19) {
  using kind = std::conditional_t<Largest, paths::largest<int>, paths::smallest<int>>;
  path_runner runner;
  for (const layout& at : layouts(seed, most_bits)) {
    if (at.shape.length == 0) continue;
    DESCRIBE(at);
    const auto items = generate<T>(at.size(), [&](std::size_t i) { return ranked_item<T>(seed % 5, i); });
    ++seed;
    const buffer<T> in(items);
    const auto winners = generate<int>(at.shape.rows, [&](std::size_t row) {
      const T* first = items.data() + at.at(row, 0);
      const auto beats = [](T a, T b) { return Largest ? ranks_below(b, a) : ranks_below(a, b); };
      return static_cast<int>(std::min_element(first, first + at.shape.length, beats) - first);
    });
    const auto best = generate<T>(winners.size(), [&](std::size_t row) { return items[at.at(row, winners[row])]; });
    on_paths<T, T, kind>(runner, [&](auto run) {
      const buffer<T> values(best.size());
      const buffer<int> indices(best.size());
      if (!run({in.get() + at.offset, values.get(), indices.get(), {}}, at.shape)) return;
      CHECK(first_difference(indices.read(), winners) == -1);
      CHECK(first_difference(values.read(), best) == -1);
    });
  }
}

TEST_CASE("argmax and argmin give the first of the best, with its bits") {
  check_extremes<std::int8_t, true>(11);
  check_extremes<std::uint16_t, false>(12);
  check_extremes<__half, true>(13);
  check_extremes<__nv_bfloat16, false>(14);
  check_extremes<float, true>(15);
  check_extremes<double, false>(16);
}

TEST_CASE("sanitize: vector loads stay inside the rows") {
  check_extremes<std::int8_t, true>(17, 17);
  path_runner runner;
  const layout at{{2, 40001, 40002}, 1};
  const auto items = generate<float>(at.size(), mixed_magnitude);
  const buffer<float> in(items);
  on_paths<float, float, paths::reproducible>(
      runner, folds_to<float, float>(at, items, in, plus{}, 0.0f,
                                     [&](const float* row) { return pairwise(row, at.shape.length); }));
}

}  // namespace
