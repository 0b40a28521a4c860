// Seeded problems against the CPU: on every path, under other policies, and on both sides of each switch between paths.
#pragma once

#include <array>
#include <set>

#include "inputs.cuh"

namespace test {

// Policies whose buffer overflows and whose sample is thin, so that small inputs reach the later rounds.
static std::vector<path<float, int>> cramped_paths(std::int64_t k) {
  using namespace archpolicy;
  std::vector<path<float, int>> all{
      {"small block", topk_with<forced<paths::topk_block<float, true>, 64, 1, 1, 0, 0>, float, int*>, {{16 * 1024}}},
      {"thin block", topk_with<forced<paths::topk_block<float, true>, 288, 2, 1, 0, 512>, float, int*>, {{16 * 1024}}},
      {"small grid", topk_with<forced<paths::topk_grid<float, int>, 32, 2, 2, 0, 0>, float, int*>, {{}, 5}}};
  if (k <= 32) all.push_back({"small warp", topk_with<forced<paths::topk_warp<float>, 32, 1>, float, int*>});
  if (has_clusters) {
    all.push_back({"small cluster",
                   topk_with<forced<paths::topk_cluster<float>, 96, 1, 2, 0, 512>, float, int*>,
                   {{16 * 1024}, 4}});
  }
  return all;
}

static std::vector<path<float, int>> all_paths(std::int64_t k) {
  auto all = paths_for<float, int>(k);
  for (const auto& path : cramped_paths(k)) all.push_back(path);
  return all;
}

TEST_CASE("drawn problems") { check_drawn_problems<float>(3, 240, 17, all_paths); }

TEST_CASE("short rows of every width of team, and any k") {
  std::mt19937_64 random(11);
  int turn = 0;
  for (const std::int64_t length : {1, 8, 12, 13, 31, 32, 33, 64, 65, 128, 129, 256, 257, 512, 513, 1023, 1024, 1025}) {
    for (const std::int64_t k : {std::int64_t{1}, length / 3 + 1, length}) {
      const auto p = draw_problem<float>(37, length, k, static_cast<kind>(++turn % kind_count), random);
      check_paths(p, p.expected(), paths_for<float, int>(k));
    }
  }
}

TEST_CASE("enough short rows to fill each warp's lanes, and those of the sort") {
  std::mt19937_64 random(18);
  int turn = 0;
  for (const std::int64_t length : {7, 12, 30, 40, 100, 250}) {
    const std::int64_t rows = 2'000'000 / std::max<std::int64_t>(length, 48);
    for (const std::int64_t k : {length / 4, length - 1}) {
      auto p = draw_problem<float>(rows, length, k, static_cast<kind>(++turn % kind_count), random);
      p.sorted = k > length / 4;
      check_paths<float, int>(p, p.expected(), {{"lanes", topk_with<paths::topk_lanes<float>, float, int*>}});
    }
  }
}

TEST_CASE("a warp takes many ragged rows, in rounds of different widths") {
  std::mt19937_64 random(12);
  for (const std::int64_t k : {3, 20}) {
    problem<float> p{make_items<float>(kind::any_bits, 140'000 * 130, random), {140'000, 130}, k, false, k == 3};
    for (std::int64_t r = 0; r < p.shape.rows; ++r) p.lengths.push_back(random() % 131 >> random() % 5);
    check_paths<float, int>(p, p.expected(), {{"lanes", topk_with<paths::topk_lanes<float>, float, int*>}});
  }
}

TEST_CASE("sanitize: several blocks sort the rows into classes") {
  std::mt19937_64 random(17);
  problem<float> p{make_items<float>(kind::normal, 1100 * 2100, random), {1100, 2100}, 9};
  for (int r = 0; r < p.shape.rows; ++r) p.lengths.push_back(r % 50 == 0 ? 2100 - r : r % 20);
  check_paths<float, int>(p, p.expected(), {{"ragged", topk_with<paths::topk_ragged<float, int>, float, int*>}});
}

TEST_CASE("sanitize: rows of every class of the ragged path") {
  std::mt19937_64 random(13);
  for (const std::int64_t k : {7, 5000}) check_skewed_rows<float, int>(k, random);
}

// Each kernel once, since racecheck takes seconds over a large cluster.
static std::vector<path<float, int>> lean_paths(std::int64_t k) {
  auto all = all_paths(k);
  const auto repeats = [](const path<float, int>& p) {
    return p.name == "chosen" || p.name.back() == '0' || p.name.back() == '8';
  };
  all.erase(std::remove_if(all.begin(), all.end(), repeats), all.end());
  return all;
}

TEST_CASE("small drawn problems") { check_drawn_problems<float>(4, 2 * kind_count, 14, all_paths); }

TEST_CASE("sanitize: small drawn problems") { check_drawn_problems<float>(4, 14, 14, lean_paths); }

TEST_CASE("sanitize: a k past the buffer, which is emitted straight from the row") {
  std::mt19937_64 random(14);
  const problem<float> p{make_items<float>(kind::normal, 50'001, random), 50'001, 23'000};
  check_paths(p, p.expected(), lean_paths(p.k));
}

TEST_CASE("a large k in long rows of every kind") {
  std::mt19937_64 random(15);
  for (int of = 0; of < kind_count; ++of) {
    const std::int64_t length = 150'000 + random() % 100'000;
    const auto p = draw_problem<float>(2, length, 1 + random() % length, static_cast<kind>(of), random);
    check_paths(p, p.expected(), all_paths(p.k));
  }
}

TEST_CASE("an input that defeats the sample, in both directions") {
  std::mt19937_64 random(5);
  for (const std::int64_t k : {20, 3000, 20000}) {
    for (const bool smallest : {false, true}) {
      const problem<float> p{make_items<float>(kind::combed, 1 << 18, random), 1 << 18, k, smallest};
      check_paths(p, p.expected(), all_paths(k));
    }
  }
}

// Walks along each dimension from a few shapes, and runs the problem on either side of each change of path.
TEST_CASE("both sides of each switch between paths") {
  using sizes = std::array<std::int64_t, 3>;  // Rows, length and k.
  archpolicy::device gpu;
  REQUIRE_OK(archpolicy::current_device(gpu));
  const auto foretell = [&](const sizes& s) {
    return archpolicy::explain_topk<float>(gpu, test_target, {s[0], s[1]}, s[2]);
  };
  const auto foretold = [&](const sizes& s) { return std::string(foretell(s).path); };

  std::mt19937_64 random(6);
  std::set<std::string> seen;
  const auto run = [&](const sizes& s) {
    const problem<float> p{make_items<float>(kind::any_bits, s[0] * s[1], random), {s[0], s[1]}, s[2]};
    const buffer<float> in(p.items);
    const buffer<float> values(s[0] * s[2]);
    const buffer<int> indices(s[0] * s[2]);
    const archpolicy::status status = archpolicy::topk(in.get(), values.get(), indices.get(), p.shape, p.k);
    REQUIRE_OK(status);
    const std::string explanation = status.explain();
    INFO(s[0] << " x " << s[1] << ", k " << s[2] << ": " << explanation);
    CHECK(explanation == foretell(s).line.c_str());
    CHECK(explanation.find("image " ARCHPOLICY_TEST_TARGET ",") != std::string::npos);
    check_result(p, p.expected(), values.read(), indices.read());
    seen.insert(foretold(s));
  };

  for (const sizes& start :
       {sizes{1, 64, 8}, sizes{3, 300, 1}, sizes{1, 1100, 50}, sizes{2 * gpu.sm_count + 1, 9000, 100}}) {
    for (int along = 0; along < 3; ++along) {
      for (sizes low = start, high = start;; low = high) {
        high[along] *= 2;
        if (high[0] * high[1] > 1 << 22 || high[2] > high[1]) break;
        if (foretold(low) == foretold(high)) continue;
        sizes after = high;
        while (after[along] - low[along] > 1) {
          sizes middle = low;
          middle[along] = (low[along] + after[along]) / 2;
          (foretold(middle) == foretold(low) ? low : after) = middle;
        }
        run(low);
        run(after);
      }
    }
  }
  for (const sizes& s : {sizes{1, 1 << 23, 50}, sizes{3, 1001, 1001}, sizes{4 * gpu.sm_count, 20000, 100}}) run(s);
  CHECK(seen.size() == 6 + has_clusters + has_small_blocks);
}

}  // namespace test
