// Seeded rows of the kinds that break top-k kernels.
#pragma once

#include <random>

#include "paths.cuh"

namespace test {

enum class kind {
  normal,
  any_bits,
  ascending,
  descending,
  all_equal,
  few_distinct,
  extremes,
  mostly_lowest,
  some_nan,
  combed
};
inline constexpr int kind_count = static_cast<int>(kind::combed) + 1;

// For a floating-point type: both zeros, infinities and NaNs, and subnormals. For an integer: its limits.
template <class T>
T extreme(std::uint64_t choice) {
  const std::uint64_t sign = (choice & 1) << (8 * sizeof(T) - 1);
  const std::uint64_t largest = bits_of(padding<T>(true));
  const std::uint64_t magnitudes[] = {
      0, 1, 2, largest - 1, largest, largest + 1, ~std::uint64_t{0} >> (65 - 8 * sizeof(T))};
  return from_bits<T>(sign ^ magnitudes[choice / 2 % 7]);
}

template <class T>
std::vector<T> make_items(kind of, std::int64_t count, std::mt19937_64& random) {
  std::normal_distribution<float> normal;
  const auto near = [](float x) {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(static_cast<std::int64_t>(x * 1000));
    } else {
      return static_cast<T>(x);
    }
  };
  const T constant = extreme<T>(random());
  std::vector<T> items(count);
  for (std::int64_t i = 0; i < count; ++i) {
    const float along = static_cast<float>(i) / static_cast<float>(count);
    switch (of) {
      case kind::normal:
        items[i] = near(normal(random));
        break;
      case kind::any_bits:
        items[i] = from_bits<T>(random());
        break;
      case kind::ascending:
        items[i] = near(20 * along - 10);
        break;
      case kind::descending:
        items[i] = near(10 - 20 * along);
        break;
      case kind::all_equal:
        items[i] = constant;
        break;
      case kind::few_distinct:
        items[i] = near(static_cast<float>(random() % 5));
        break;
      case kind::extremes:
        items[i] = extreme<T>(random());
        break;
      case kind::mostly_lowest:
        items[i] = random() % 1000 == 0 ? near(normal(random)) : padding<T>(false);
        break;
      case kind::some_nan:
        items[i] = random() % 10 == 0 ? extreme<T>(12 + random() % 2) : near(normal(random));
        break;
      // In a row whose length is a power of two, the sample sees only outliers: too good one way, too bad the other.
      case kind::combed:
        items[i] = near(normal(random) + ((i + 16) % 256 < 32 ? 20 : 0));
        break;
    }
  }
  return items;
}

// A problem of this shape whose other properties are drawn.
template <class T>
problem<T> draw_problem(std::int64_t rows, std::int64_t length, std::int64_t k, kind of, std::mt19937_64& random) {
  const bool dense = of == kind::combed || random() % 2 == 0;
  const std::int64_t stride = length + (dense ? 0 : random() % 9);
  const std::int64_t offset = dense ? 0 : random() % 9;
  problem<T> p{make_items<T>(of, offset + (rows - 1) * stride + length, random), {rows, length, stride}, k};
  p.offset = offset;
  p.smallest = random() % 2 == 0;
  p.sorted = random() % 2 == 0;
  if (random() % 4 == 0) {
    for (std::int64_t r = 0; r < rows; ++r) {
      const std::int64_t most = random() % 2 == 0 ? 2 * k : length + length / 8;
      p.lengths.push_back(static_cast<int>(random() % (most + 3)) - 1);
    }
  }
  if (random() % 6 == 0) {
    for (std::int64_t r = 0; r < rows; ++r) p.starts.push_back((random() % (length + 3) >> random() % 4) - 1);
  }
  if (random() % 6 == 0) {
    for (std::int64_t r = 0; r < rows; ++r) p.ks.push_back(random() % 8 == 0 ? ~0u : random() % (k + 2));
  }
  return p;
}

// Gives the problem what a form of call passes. A mask admits none, some or all of the items.
template <class Form, class T>
void draw_form(problem<T>& p, std::mt19937_64& random) {
  p.is_segments = Form::is_segments;
  if (!Form::is_masked) return;
  const std::int64_t columns = Form::is_segments ? p.shape.rows * p.shape.stride : p.shape.length;
  const std::int64_t words = (columns + 31) / 32;
  p.mask_words = Form::is_segments || random() % 2 == 0 ? 0 : words + random() % 2;
  p.mask.resize((p.shape.rows - 1) * p.mask_words + words);
  const double near_k = 1.0 * p.k / p.shape.length;
  const double shares[] = {0, near_k / 2, near_k, 0.01, 0.5, 0.5, 0.99, 1};
  std::bernoulli_distribution admits(std::min(shares[random() % 8], 1.0));
  for (std::size_t bit = 0; bit < 32 * p.mask.size(); ++bit) p.mask[bit / 32] |= unsigned{admits(random)} << bit % 32;
}

// Draws problems with lengths up to 2^max_bits, of every kind, and checks each on the paths that `paths(k)` lists.
template <class T, class Form = plain_form, class Paths>
static void check_drawn_problems(std::uint64_t seed, int count, int max_bits, Paths paths) {
  std::mt19937_64 random(seed);
  runs_of_path.clear();
  for (int trial = 0; trial < count; ++trial) {
    const auto of = static_cast<kind>(trial % kind_count);
    const std::int64_t scale = std::int64_t{1} << std::max(random() % (max_bits + 1), random() % (max_bits + 1));
    const std::int64_t length = random() % 2 == 0 ? scale : scale / 2 + 1 + random() % ((scale + 1) / 2);
    const std::int64_t k_limits[] = {32, 32, 300, 5000, length};
    const std::int64_t k = trial % 31 == 3 ? length : 1 + random() % std::min(length, k_limits[random() % 5]);
    CAPTURE(trial);
    problem<T> p = draw_problem<T>(1 + random() % (length < 1024 ? 70 : 4), length, k, of, random);
    if (trial % 31 == 3) p.ks.clear();
    draw_form<Form>(p, random);
    check_paths(p, p.expected(), paths(k));
  }
  for (const auto& path : paths(1)) CHECK_MESSAGE(runs_of_path[path.name] > 0, path.name << " never ran");
}

// Rows of every class of the ragged path, in one call.
template <class T, class Index, class Form = plain_form>
static void check_skewed_rows(std::int64_t k, std::mt19937_64& random) {
  constexpr int longest = 280'000 / sizeof(T);
  problem<T> p = draw_problem<T>(14, longest, k, static_cast<kind>(random() % kind_count), random);
  p.starts.clear();
  p.lengths = {5, 0, longest, 1023, 1024, 33, 2048, 2049, 8193, 100, 20000, 32, 700, longest - 1};
  draw_form<Form>(p, random);
  auto paths = paths_for<T, Index, Form>(k);
  paths.erase(std::remove_if(paths.begin() + 1, paths.end(), [](const auto& path) { return !path.is_for_ragged; }),
              paths.end());
  check_paths(p, p.expected(), paths);
}

}  // namespace test
