// Inputs that other top-k kernels have got wrong, with their known answers.
#pragma once

#include "inputs.cuh"

namespace test {

inline positions counting(std::int64_t first, std::int64_t count, std::int64_t step = 1, std::int64_t rows = 1) {
  positions all(count * rows);
  for (std::int64_t i = 0; i < count * rows; ++i) all[i] = first + i % count * step;
  return all;
}

TEST_CASE("consecutive floats give their last 2048 indices, around every capacity") {
  for (const std::int64_t length : {2048, 2049, 4095, 4096, 4097, 8191, 8192, 8193, 16383, 16385, 65537, 1 << 20}) {
    for (const std::int64_t rows : {1, 32, 33}) {
      std::vector<float> items(rows * length);
      for (std::size_t i = 0; i < items.size(); ++i) items[i] = 1 + static_cast<float>(i % length) * 0x1p-23f;
      check_everywhere<int, float>({items, {rows, length}, 2048}, counting(length - 1, 2048, -1, rows));
    }
  }
}

TEST_CASE("equal values give the first indices") {
  for (const std::int64_t rows : {1, 5}) {
    for (const bool smallest : {false, true}) {
      check_everywhere<int, float>({std::vector<float>(rows * 100000, 3.5f), {rows, 100000}, 2048, smallest},
                                   counting(0, 2048, 1, rows));
    }
  }
}

TEST_CASE("a row of NaNs gives its first indices and leaves other rows alone") {
  std::vector<float> items(3 * 128, NAN);
  for (int i = 0; i < 128; ++i) items[i] = items[256 + i] = static_cast<float>(-i);
  check_everywhere<int, float>({items, {3, 128}, 8}, counting(0, 8, 1, 3));
}

TEST_CASE("NaNs of both signs tie above infinity") {
  for (const std::int64_t length : {32, 33, 129, 1 << 20}) {
    std::vector<float> items(length, 1.0f);
    items[0] = INFINITY;
    items[7] = from_bits<float>(0xffc00001);
    items[9] = from_bits<float>(0x7fffffff);
    items[20] = from_bits<float>(0xff800001);
    items[length - 1] = from_bits<float>(0x7f800001);
    check_everywhere<int, float>({items, length, 6}, {7, 9, 20, length - 1, 0, 1});
    check_everywhere<int, float>({items, length, 3, true}, {1, 2, 3});
  }
}

TEST_CASE("padding never outranks -inf, and the zeros tie with their bits kept") {
  check_everywhere<int, float>({{-INFINITY, 2, -INFINITY, -INFINITY}, 4, 3}, {1, 0, 2});
  check_everywhere<int, float>({{-INFINITY, 2, -INFINITY, 9}, 4, 5, false, false, 0, {3}}, {1, 0, 2, -1, -1});
  check_everywhere<int, float>({{NAN, 2, INFINITY, 0}, 4, 4, true, false, 0, {3}}, {1, 2, 0, -1});
  check_everywhere<int, float>({{-0.0f, 0.0f, -0.0f, -1}, 4, 2}, {0, 1});
}

TEST_CASE("any k from 0 to the whole row") {
  std::mt19937_64 random(1);
  problem<float> p{make_items<float>(kind::normal, 2 * 70001, random), {2, 70001}, 0};
  for (const std::int64_t k : {0, 1, 2049, 50000, 70001}) {
    p.k = k;
    check_everywhere(p, p.expected());
  }
}

TEST_CASE("sorted output, on both sides of each switch in the sort") {
  std::mt19937_64 random(4);
  int turn = 0;
  for (const std::int64_t k : {64, 65, 128, 129, 256, 257, 512, 513, 1025, 2048, 2049, 4097, 11'000}) {
    for (const std::int64_t rows : {std::int64_t{1}, std::int64_t{9}, 200'000 / k}) {
      auto p = draw_problem<float>(rows, 2 * k + 5, k, static_cast<kind>(++turn % kind_count), random);
      p.sorted = true;
      check_paths<float, int>(p, p.expected(), {{"chosen", topk_with<void, float, int*>, {}}});
    }
  }
}

TEST_CASE("a large sorted selection is merged, with an odd run left over and ragged rows") {
  std::mt19937_64 random(16);
  for (const kind of : {kind::normal, kind::few_distinct, kind::descending}) {
    problem<float> p{make_items<float>(of, 4 * 200'000, random), {4, 200'000}, 150'001, false, true};
    if (of == kind::normal) p.lengths = {200'000, 2049, 0, 131'073};
    check_paths<float, int>(p, p.expected(), {{"chosen", topk_with<void, float, int*>, {}}});
  }
}

TEST_CASE("a sorted selection of millions takes the sample sort, where the target has that") {
  std::mt19937_64 random(17);
  for (const kind of : {kind::normal, kind::few_distinct}) {
    problem<float> p{make_items<float>(of, 2 * 2'200'000, random), {2, 2'200'000}, 2'100'001, of == kind::normal, true};
    check_paths<float, int>(p, p.expected(), {{"chosen", topk_with<void, float, int*>, {}}});
  }
}

TEST_CASE("sanitize: each way of sorting the output") {
  std::mt19937_64 random(6);
  for (const auto& [rows, k] : {std::pair{3, 200}, std::pair{1, 5000}, std::pair{40, 2100}, std::pair{9, 62000}}) {
    problem<float> p{make_items<float>(kind::normal, rows * 2 * k, random), {rows, 2 * k}, k, false, true};
    check_paths<float, int>(p, p.expected(), {{"chosen", topk_with<void, float, int*>, {}}});
  }
}

TEST_CASE("less shared memory gives the same answer") {
  std::mt19937_64 random(2);
  for (const std::int64_t k : {50, 6000, 12000}) {
    const problem<float> p{make_items<float>(kind::normal, 2 << 17, random), {2, 1 << 17}, k};
    const positions expected = p.expected();
    for (const int kibibytes : {99, 64, 48}) {
      auto paths = paths_for<float, int>(k);
      for (auto& path : paths) path.overrides.cap = {kibibytes * 1024};
      check_paths(p, expected, paths);
    }
    // Too little for the buffer of the block and cluster paths, so the choice falls to the grid.
    check_paths<float, int>(p, expected, {{"chosen", topk_with<void, float, int*>, {{24 * 1024}}}});
  }
}

}  // namespace test
