// Seeded problems against the CPU: on every path, under other policies, and on both sides of each switch between paths.
#pragma once

#include "inputs.cuh"

namespace test {

// Policies whose buffer overflows and whose sample is thin, so that small inputs reach the later rounds.
static std::vector<path<float, int>> cramped_paths(std::int64_t k) {
  using namespace archpolicy;
  std::vector<path<float, int>> all{
      {"small block", topk_with<forced<paths::topk_block<float, true>, 64, 1, 1, 0, 512>, float, int*>, {{16 * 1024}}},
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

TEST_CASE("drawn problems") { check_drawn_problems<float>(3, 180, 17, all_paths); }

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

TEST_CASE("sanitize: small drawn problems") { check_drawn_problems<float>(4, kind_count, 14, lean_paths); }

TEST_CASE("an input that defeats the sample, in both directions") {
  std::mt19937_64 random(5);
  for (const std::int64_t k : {20, 3000, 20000}) {
    for (const bool smallest : {false, true}) {
      const problem<float> p{make_items<float>(kind::combed, 1 << 18, random), 1 << 18, k, smallest};
      check_paths(p, p.expected(), all_paths(k));
    }
  }
}

TEST_CASE("both sides of each switch between paths") {
  archpolicy::device gpu;
  REQUIRE_OK(archpolicy::current_device(gpu));
  const std::int64_t sms = gpu.sm_count;
  struct side {
    std::int64_t rows, length, k;
    std::string with_clusters, without;
  };
  const std::string block = has_small_blocks ? "block" : "wide_block";
  const side sides[] = {
      {3, 512, 32, "warp", "warp"},
      {3, 513, 32, "wide_block", "wide_block"},
      {3, 512, 33, "wide_block", "wide_block"},
      {16 * sms, 4096, 8, "warp", "warp"},
      {16 * sms, 4097, 8, block, block},
      {16 * sms - 1, 513, 8, block, block},
      {2 * sms, 1100, 50, "wide_block", "wide_block"},
      {2 * sms + 1, 1100, 1023, block, block},
      {2 * sms + 1, 1100, 1024, "wide_block", "wide_block"},
      {2, 8192, 50, "wide_block", "wide_block"},
      {2, 8193, 50, "cluster", "wide_block"},
      {sms, 8193, 50, "cluster", "wide_block"},
      {sms + 1, 8193, 50, "wide_block", "wide_block"},
      {2, 65536, 50, "cluster", "wide_block"},
      {sms / 2, 65537, 50, "cluster", "grid"},
      {sms / 2 + 1, 65537, 50, "cluster", "wide_block"},
      {1, 1 << 20, 50, "cluster", "grid"},
      {std::max<std::int64_t>(sms / 32 - 1, 1), (1 << 20) + 1, 50, sms >= 64 ? "grid" : "cluster", "grid"},
      {std::max<std::int64_t>(sms / 32, 1), 1 << 22, 50, "cluster", "grid"},
      {std::max<std::int64_t>(sms / 32, 1), (1 << 22) + 1, 50, "grid", "grid"},
  };
  std::mt19937_64 random(6);
  for (const side& s : sides) {
    const problem<float> p{make_items<float>(kind::any_bits, s.rows * s.length, random), {s.rows, s.length}, s.k};
    const buffer<float> in(p.items);
    const buffer<float> values(s.rows * s.k);
    const buffer<int> indices(s.rows * s.k);
    const archpolicy::status status = archpolicy::topk(in.get(), values.get(), indices.get(), p.shape, p.k);
    REQUIRE_OK(status);
    const std::string explanation = status.explain();
    INFO(s.rows << " x " << s.length << ": " << explanation);
    CHECK(explanation.find("path topk_" + (has_clusters ? s.with_clusters : s.without)) != std::string::npos);
    CHECK(explanation.find("image " ARCHPOLICY_TEST_TARGET ",") != std::string::npos);
    check_result(p, p.expected(), values.read(), indices.read());
  }
}

}  // namespace test
