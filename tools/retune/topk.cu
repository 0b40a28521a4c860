// The top-k of the type TUNING_ITEM.
#include "workloads/topk.cuh"

#include "tune_workload.cuh"

namespace {

using namespace archpolicy;
using namespace tuning;
namespace paths = detail::topk;

using work = bench::topk_workload<item>;
using warp = paths::topk_warp<item>;
using block = paths::topk_block<item>;
using wide_block = paths::topk_block<item, true>;
using cluster = paths::topk_cluster<item>;
using whole_grid = paths::topk_grid<item, int>;

constexpr int wide = sizeof(item) == 1 || sizeof(item) == 8 ? 2 : 4;
constexpr int other = sizeof(item) == 8 ? 4 : wide / 2;
constexpr int buffer = 32 * 1024;

constexpr warp::policy of_warp[] = {{256, 8}, {128, 4}};
constexpr block::policy of_block[] = {{256, wide, 16, 4, buffer}, {256, other, 8, 4, buffer}};
constexpr block::policy of_wide_block[] = {{512, wide, 12, 2, buffer}, {512, other, 8, 2, buffer}};
// No block takes more than half of an SM.
constexpr cluster::policy of_cluster[] = {
    {512, wide, 4, 2, buffer}, {512, wide, 8, 2, buffer}, {512, other, 4, 2, buffer}};
constexpr whole_grid::policy of_grid[] = {{512, other, 8, 2, 0}, {512, wide, 4, 2, 0}};

status tune_warp(tuner& to) {
  return tune_tiles<work, warp, of_warp>(to, {{{300, 384}, 4}, {{12'000, 160}, 6}, {{2000, 250}, 20}});
}

status tune_block(tuner& to) {
  return tune_tiles<work, block, of_block>(to, {{{3000, 13'000}, 64}, {{700, 150'000}, 40}, {{3500, 20'000}, 200}});
}

status tune_wide_block(tuner& to) {
  return tune_tiles<work, wide_block, of_wide_block>(to,
                                                     {{{40, 15'000}, 10}, {{200, 100'000}, 40}, {{900, 50'000}, 1500}});
}

// Each size class has several shapes, so that no row rests on one.
status tune_cluster(tuner& to) {
  return tune_tiles<work, cluster, of_cluster>(to, {{{1, 150'000}, 40},
                                                    {{2, 50'000}, 1500},
                                                    {{48, 100'000}, 64},
                                                    {{50, 80'000}, 1000},
                                                    {{90, 700'000}, 200},
                                                    {{120, 300'000}, 1500},
                                                    {{25, 1'500'000}, 30},
                                                    {{55, 900'000}, 100}});
}

status tune_grid(tuner& to) {
  return tune_tiles<work, whole_grid, of_grid>(
      to, {{{1, 3'000'000}, 100}, {{1, 20'000'000}, 1500}, {{2, 70'000'000}, 10}, {{20, 2'000'000}, 300}});
}

const add_jobs topk_jobs{tune_warp, tune_block, tune_wide_block, tune_cluster, tune_grid, tune_crossovers<work>};

}  // namespace
