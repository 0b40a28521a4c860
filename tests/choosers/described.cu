// The choosers on GPUs that are only described.
#include <doctest/doctest.h>

#include <archpolicy/algorithms.cuh>

#include <random>
#include <set>
#include <string>

// A user's row, which outranks the rule for this type and target.
ARCHPOLICY_TUNING_V1("reduce_paths", "T4", "", "", {"sm_75", "f64", "any", "warp_bytes=1000000", 1.5})

namespace {

using namespace archpolicy;

struct card {
  device gpu;
  target code;

  bool has_clusters() const { return code.has(feature::cluster_mapa); }
};

constexpr int mib = 1 << 20;
constexpr card t4{described_device({75}, 40, 4 * mib, "T4"), {{75}}};
constexpr card a100{described_device({80}, 108, 40 * mib, "A100"), {{80}}};
constexpr card rtx4090{described_device({89}, 128, 72 * mib, "RTX 4090"), {{89}}};
constexpr card h100{described_device({90}, 132, 50 * mib, "H100"), {{90}, suffix::a}};
constexpr card b200{described_device({100}, 148, 126 * mib, "B200"), {{100}}};
constexpr card rtx5090{described_device({120}, 170, 96 * mib, "RTX 5090"), {{120}}};
constexpr card cards[] = {t4, a100, rtx4090, h100, b200, rtx5090};

std::string path_in(const path_choice& found) { return *found.path != '\0' ? found.path : found.line.c_str(); }

template <class T = float>
std::string sum_path(const card& on, batch shape) {
  return path_in(explain_reduce<const T*, T*>(on.gpu, on.code, shape));
}
template <class T = float>
std::string scan_path(const card& on, batch shape) {
  return path_in(explain_scan<const T*, T*>(on.gpu, on.code, shape));
}
template <class T = float>
std::string topk_path(const card& on, batch shape, std::int64_t k) {
  return path_in(explain_topk<T>(on.gpu, on.code, shape, k));
}

std::string sort_path(const card& on, batch shape) { return path_in(explain_sort<float, int>(on.gpu, on.code, shape)); }

// Each card's path, in the order of `cards`, without the algorithm's name.
template <class Path>
std::string on_each(Path path) {
  std::string all;
  for (const card& each : cards) all += (all.empty() ? "" : " ") + path(each).substr(path(each).find('_') + 1);
  return all;
}
#define ON_EACH(path, ...) on_each([](const card& on) { return path(on, __VA_ARGS__); })

TEST_CASE("reduce") {
  CHECK(ON_EACH(sum_path, {100'000, 64}) == "rows rows rows rows rows rows");
  CHECK(ON_EACH(sum_path, 1 << 28) == "grid grid grid grid grid grid");
  CHECK(ON_EACH(sum_path, 50'000) == "grid grid grid grid grid grid");
  // Only the T4 has so few SMs that 1,000 warps fill it.
  CHECK(ON_EACH(sum_path, {1000, 5000}) == "rows grid grid grid grid grid");
}

TEST_CASE("scan") {
  CHECK(ON_EACH(scan_path, {100'000, 64}) == "rows rows rows rows rows rows");
  CHECK(ON_EACH(scan_path, 1 << 28) == "grid grid grid grid grid grid");
  CHECK(ON_EACH(scan_path, {10, 2000}) == "tiles tiles tiles tiles tiles tiles");
  CHECK(ON_EACH(scan_path, 60'000) == "grid grid grid tiles tiles tiles");
  // Two launches need dependent launch, and 12 MB is too much of the H100's L2.
  CHECK(ON_EACH(scan_path, 3'000'000) == "grid grid grid grid tiles tiles");
  // A warp would spend its time on the ends of rows that are not whole vectors.
  CHECK(ON_EACH(scan_path<std::int8_t>, {400'000, 121}) == "lanes lanes lanes lanes lanes lanes");
}

TEST_CASE("top-k") {
  CHECK(ON_EACH(topk_path, {100, 64}, 4) == "warp warp warp warp warp warp");
  CHECK(ON_EACH(topk_path, {1, 64}, 16) == "warp warp warp warp warp warp");
  CHECK(ON_EACH(topk_path<double>, {1, 64}, 16) == "lanes lanes lanes lanes lanes lanes");
  CHECK(ON_EACH(topk_path, {100'000, 64}, 4) == "lanes lanes lanes lanes lanes lanes");
  CHECK(ON_EACH(topk_path, {4000, 5000}, 1000) == "held held held held held held");
  CHECK(ON_EACH(topk_path, {4000, 5000}, 5000) == "copy copy copy copy copy copy");
  CHECK(ON_EACH(topk_path, 1 << 28, 50) == "grid grid grid grid grid grid");
  CHECK(ON_EACH(topk_path, 1 << 18, 50) == "grid grid grid cluster cluster cluster");
  // Small blocks need shared memory for three of their buffers.
  CHECK(ON_EACH(topk_path, {4000, 16'000}, 100) == "wide_block block wide_block block block wide_block");
  // The ties among so many bytes would overflow the buffers of a cluster.
  CHECK(topk_path<std::int8_t>(h100, {7, 26'000'000}, 50) == "topk_grid");
  CHECK(topk_path<std::int8_t>(h100, {7, 1'000'000}, 50) == "topk_cluster");
}

TEST_CASE("sort") {
  CHECK(ON_EACH(sort_path, {100'000, 20}) == "lanes lanes lanes lanes lanes lanes");
  CHECK(ON_EACH(sort_path, {1000, 2000}) == "teams teams teams teams teams teams");
  CHECK(ON_EACH(sort_path, 1 << 24) == "radix radix radix radix radix radix");
  // The T4 has too few SMs to rank so many items.
  CHECK(ON_EACH(sort_path, 20'000) == "radix ranks ranks ranks ranks ranks");
}

TEST_CASE("a long array of 64-bit keys is sampled, where that was timed") {
  const auto path_for = [](const card& on, batch shape, int end_bit) {
    sort_options options;
    options.end_bit = end_bit;
    return path_in(explain_sort<std::uint64_t, int>(on.gpu, on.code, shape, options));
  };
  for (const card& on : cards)
    CHECK(path_for(on, 1 << 23, 41) == (on.code.sm == sm{90} ? "sort_sample" : "sort_radix"));
  CHECK(path_for(h100, (3 << 20) - 1, 64) == "sort_radix");
  CHECK(path_for(h100, 1 << 23, 32) == "sort_radix");
  CHECK(path_for(h100, {2, 1 << 23}, 64) == "sort_radix");
}

TEST_CASE("bytes decide where they are what costs") {
  for (const card& on : cards) {
    for (std::int64_t bytes = 64; bytes < 1 << 28; bytes *= 2) {
      CAPTURE(bytes);
      if (on.code.sm == sm{90}) continue;  // Its measured rows may differ by type.
      CHECK(sum_path<std::int8_t>(on, {3, bytes}) == sum_path<std::int64_t>(on, {3, bytes / 8}));
      CHECK(scan_path<std::int8_t>(on, {3, bytes}) == scan_path<std::int64_t>(on, {3, bytes / 8}));
    }
  }
}

TEST_CASE("every problem has a path that the target can run, and every such path has a problem") {
  std::mt19937_64 random(1);
  for (const card& on : cards) {
    std::set<std::string> seen;
    for (int trial = 0; trial < 3000; ++trial) {
      const int bits = random() % 36;
      const int row_bits = random() % (bits + 1);
      const batch shape{1 + random() % (1LL << row_bits % 25), 1 + random() % (1LL << std::min(bits - row_bits, 31))};
      const std::int64_t k =
          trial % 50 == 0 ? shape.length : 1 + random() % std::min<std::int64_t>(shape.length, 1LL << random() % 17);
      seen.insert({sum_path(on, shape), sum_path<std::int8_t>(on, shape), scan_path(on, shape),
                   scan_path<double>(on, shape), topk_path(on, shape, k), topk_path<__half>(on, shape, k),
                   topk_path<std::int64_t>(on, shape, k),
                   sort_path(on, {shape.rows % 100'000 + 1, shape.length % (1 << 22) + 1})});
    }
    std::set<std::string> expected{"reduce_rows", "reduce_grid", "scan_lanes", "scan_rows",
                                   "scan_tiles",  "scan_grid",   "topk_warp",  "topk_wide_block",
                                   "topk_grid",   "sort_lanes",  "topk_lanes", "topk_held",
                                   "topk_copy",   "sort_teams",  "sort_ranks", "sort_radix"};
    if (on.has_clusters()) expected.insert("topk_cluster");
    if (on.gpu.smem_per_sm > 128 * 1024) expected.insert("topk_block");
    INFO(std::string(on.gpu.name));
    CHECK(seen == expected);
  }
}

TEST_CASE("the image decides the instructions, and the card the capacities") {
  CHECK(scan_path({h100.gpu, a100.code}, 60'000) == "scan_grid");
  CHECK(scan_path({rtx4090.gpu, a100.code}, 1 << 28) == "scan_grid");
  CHECK(sum_path({t4.gpu, a100.code}, 1) == "T4 (sm_75): image sm_80, which this GPU cannot run");
}

TEST_CASE("the explanation shows the thresholds, and a stored row moves them") {
  CHECK(sum_path<double>(t4, 100'000) == "reduce_rows");
  CHECK(sum_path<float>(t4, 200'000) == "reduce_grid");
  const path_choice moved = explain_reduce<const double*, double*>(t4.gpu, t4.code, 100'000);
  CHECK(std::string(moved.line.c_str()).find("T4 (sm_75): image sm_75, path reduce_rows, policy {threads=128,") == 0);
  CHECK(std::string(moved.thresholds.c_str()).find("{warp_bytes=1000000, warp_bytes_per_row=1024, ") == 0);
  const std::string longest = explain_topk<float>(h100.gpu, h100.code, 1 << 20, 50).thresholds.c_str();
  CHECK(longest.find("}, derived", longest.find("waves_idle_bytes=")) != std::string::npos);
  CHECK(longest.size() < text::capacity);
}

TEST_CASE("every algorithm has a path for every problem, also on a device with one SM") {
  std::set<std::string> seen;
  for (const card& each : cards) {
    for (const device& gpu : {each.gpu, described_device(each.gpu.sm, 1, 1 << 20)}) {
      for (const batch shape : {batch(100), batch(1 << 20), batch(1 << 28), batch(3, 50'000), batch(10'000, 5000)}) {
        const auto check = [&](const char* name, const path_choice& found) {
          CHECK_MESSAGE(*found.path != '\0', std::string(name), ": ", std::string(found.line.c_str()));
          seen.insert(found.path);
        };
        explain_algorithms<float>(gpu, each.code, shape, check);
        explain_algorithms<std::int8_t>(gpu, each.code, shape, check);
      }
    }
  }
  for (const char* path : {"select_block", "select_grid", "by_key_block", "by_key_grid", "reduce_segments",
                           "scan_segments", "sort_segments"}) {
    CHECK_MESSAGE(seen.count(path) == 1, std::string(path));
  }
}

TEST_CASE("with the scratch of its own query, a sort of segments has the lists that the query planned") {
  using path = detail::algorithms::segment_sort_entry::route<int>;
  detail::resources<path::policy> at{};
  REQUIRE(detail::describe_resources<path>(h100.gpu, h100.code, at));
  for (const batch shape : {batch(1, 20'000), batch(1, 200'000), batch(4, 50'000), batch(100'000, 10)}) {
    auto problem = detail::algorithms::segment_sort_entry::problem<int>(shape);
    const auto asked = path::schedule_for(at, problem);
    problem.room = asked.scratch.bytes();
    const auto given = path::schedule_for(at, problem).sizes;
    CHECK((asked.sizes.tiles_room > 0 && given.tiles_room == asked.sizes.tiles_room));
    CHECK(given.warps_room == asked.sizes.warps_room);
  }
}

TEST_CASE("a bad problem is named") {
  CHECK(sum_path(h100, -1) == "reduce: length is -1");
  CHECK(topk_path(h100, 10, 11) == "topk: k 11 is more than length 10");
  CHECK(scan_path({described_device({90}, 0, 0), h100.code}, 1) == "scan: the device has 0 SMs");
}

}  // namespace
