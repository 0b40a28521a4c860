// Targets, their names and limits, and the model of the driver.
#include <doctest/doctest.h>

#include <archpolicy/arch.hpp>

#include <string>

#include "dispatch/fatbins.hpp"

namespace {

using archpolicy::feature;
using archpolicy::parse_target;
using archpolicy::sm;
using test::predict;

static_assert(parse_target("sm_100f")->has(feature::tcgen05));
static_assert(!parse_target("sm_120a")->has(feature::wgmma));
static_assert(!parse_target("sm_90f"));
static_assert(archpolicy::limits_of(sm{120}).max_threads_per_sm == 1536);

std::string parsed(const char* text) { return parse_target(text) ? parse_target(text)->name().c_str() : "nothing"; }

// The known GPUs that can load the image.
std::string loaders(const archpolicy::image& image) {
  std::string list;
  for (int row = 0; row < archpolicy::known_sm_count; ++row) {
    const sm gpu = archpolicy::known_sm(row);
    if (can_load(gpu, image)) list += (list.empty() ? "" : " ") + std::to_string(gpu.number);
  }
  return list;
}

}  // namespace

TEST_CASE("names as people type them") {
  for (const char* text : {"sm_90a", "compute_90a", "sm90a", "90a", "9.0a", " SM_90A\r\n", "\tCompute_9.0a"}) {
    CHECK(parsed(text) == "sm_90a");
  }
  CHECK(parsed("12.1f") == "sm_121f");
  for (const char* text : {"", " ", "sm_", "8", "3a5", "7.0foo", "90f", "80a", "85", "090", "9.", "9.00", "sm_9 0",
                           "-90", "100af", "256", "99999999999999999999"}) {
    INFO(std::string(text));
    CHECK(parsed(text) == "nothing");
  }
  CHECK(parsed(nullptr) == "nothing");
}

TEST_CASE("the rows ascend, and every known target's name reads back") {
  int targets = 0;
  for (int row = 0; row < archpolicy::known_sm_count; ++row) {
    if (row > 0) CHECK(archpolicy::known_sm(row - 1).number < archpolicy::known_sm(row).number);
    for (const auto suffix : {archpolicy::suffix::none, archpolicy::suffix::f, archpolicy::suffix::a}) {
      const archpolicy::target t{archpolicy::known_sm(row), suffix};
      CHECK(parsed(t.name().c_str()) == (t.known() ? t.name().c_str() : "nothing"));
      targets += t.known() ? 1 : 0;
    }
  }
  CHECK(targets == 37);
}

TEST_CASE("an SM newer than the table gets what is promised, and says that it is unknown") {
  for (const char* name : {"sm_130", "sm_130f", "sm_130a"}) {
    const archpolicy::target t = *parse_target(name);
    CHECK(!t.known());
    CHECK(t.has(feature::cluster_mapa));
    CHECK(!t.has(feature::tcgen05));
    CHECK(!t.has(feature::mma_block_scale));
    CHECK(t.limits().smem_per_block_optin == 49152);
    CHECK(blocks_per_sm(t.portable_limits(), 512) == 2);
  }
  CHECK(predict(130, "120 ptx80 ptx120 ptx120f ptx120a") == "sm_120");
  CHECK(predict(130, "120 120f") == "no image");
  CHECK(predict(122, "120f ptx120") == "sm_120f");
}

TEST_CASE("a target's own and portable limits") {
  CHECK(parse_target("80")->limits().smem_per_block_optin == 166912);
  CHECK(parse_target("80")->portable_limits().smem_per_block_optin == 101376);
  CHECK(parse_target("90")->portable_limits().smem_per_block_optin == 101376);
  CHECK(parse_target("90a")->portable_limits().smem_per_block_optin == 232448);
  CHECK(parse_target("100f")->portable_limits().smem_per_block_optin == 232448);
  CHECK(parse_target("100f")->portable_limits().max_threads_per_sm == 1024);
  CHECK(parse_target("75")->portable_limits().smem_per_block_optin == 65536);
  CHECK(parse_target("75")->portable_limits().reserved_smem_per_block == 1024);
}

TEST_CASE("blocks of 512 threads, and blocks that cannot launch") {
  CHECK(blocks_per_sm(limits_of(sm{75}), 512) == 2);
  for (const int number : {86, 89, 110, 120, 121}) CHECK(blocks_per_sm(limits_of(sm{number}), 512) == 3);
  for (const int number : {80, 90, 100, 103}) CHECK(blocks_per_sm(limits_of(sm{number}), 512) == 4);

  const archpolicy::limits hopper = limits_of(sm{90});
  CHECK(blocks_per_sm(hopper, 32, 232448) == 1);
  CHECK(blocks_per_sm(hopper, 32, 232449) == 0);
  CHECK(blocks_per_sm(hopper, 32, -1) == 0);
  CHECK(blocks_per_sm(hopper, 0) == 0);
  CHECK(blocks_per_sm(hopper, 1025) == 0);
  CHECK(blocks_per_sm(hopper, 1024, 0, 65) == 0);
  CHECK(blocks_per_sm(hopper, 32, 0, 256) == 0);
}

TEST_CASE("the model gives what a Hopper card was seen to run") {
  for (const test::fatbin_case& each : test::fatbin_cases) {
    INFO(std::string(each.images));
    CHECK(predict(90, each.images, each.jit) == each.on_hopper);
  }
}

TEST_CASE("the model on other cards") {
  constexpr archpolicy::image images[] = {cubin(*parse_target("89")), ptx(*parse_target("89")),
                                          cubin(*parse_target("90a")), ptx(*parse_target("90a"))};
  constexpr archpolicy::load_result on_120 = image_for(sm{120}, images);
  CHECK(on_120.outcome == archpolicy::load_outcome::jit);
  CHECK(on_120.index == 1);
  CHECK(image_for(sm{90}, images).outcome == archpolicy::load_outcome::native);
  CHECK(image_for(sm{86}, images).index == -1);
  CHECK(!image_for(sm{90}, nullptr, 0));

  CHECK(predict(86, "75 80 89 ptx86") == "sm_80");
  CHECK(predict(89, "86 80") == "sm_86");
  CHECK(predict(87, "80 86 ptx80") == "sm_80");
  CHECK(predict(103, "100a 100f") == "sm_100f");
  CHECK(predict(100, "100f 100a") == "sm_100a");
  CHECK(predict(90, "90", archpolicy::jit_mode::forced) == "no image");
}

TEST_CASE("which GPUs load an image") {
  CHECK(loaders(cubin(*parse_target("70"))) == "70 75");
  CHECK(loaders(cubin(*parse_target("80"))) == "80 86 89");
  CHECK(loaders(cubin(*parse_target("87"))) == "87");
  CHECK(loaders(cubin(*parse_target("100"))) == "100 103 107");
  CHECK(loaders(ptx(*parse_target("100f"))) == "100 103 107");
  CHECK(loaders(ptx(*parse_target("103f"))) == "103 107");
  CHECK(loaders(ptx(*parse_target("120a"))) == "120");
  CHECK(loaders(cubin(*parse_target("120f"))) == "120 121");
  CHECK(loaders(cubin(*parse_target("101a"))) == "101 110");
  CHECK(loaders(ptx(*parse_target("110"))) == "110 120 121");
}
