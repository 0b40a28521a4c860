// The prefix sum of the type TUNING_ITEM.
#include "workloads/scan.cuh"

#include "tune_workload.cuh"

namespace {

using namespace archpolicy;
using namespace tuning;
namespace paths = detail::scan;

using work = bench::scan_workload<item>;
using lanes = paths::scan_lanes<const item*, item*>;
using rows = paths::scan_rows<const item*, item*>;
using tiles = paths::scan_tiles<const item*, item*>;
using whole_grid = paths::scan_grid<const item*, item*>;

constexpr int async = static_cast<int>(copy_method::async);
constexpr int bulk = static_cast<int>(copy_method::bulk);

constexpr lanes::policy of_lanes[] = {{128, 8}, {256, 2}, {256, 4}};
constexpr rows::policy of_rows[] = {{64}, {256}};
constexpr tiles::policy of_tiles[] = {{512, 3, 2, true}, {256, 4, 5, true}, {256, 8, 2, true}};
constexpr whole_grid::policy of_grid[] = {{256, 7, 3, bulk, bulk, true},
                                          {256, 3, 5, bulk, bulk, true},
                                          {256, 5, 4, async, async, true},
                                          {128, 5, 4, async, async, true}};

status tune_lanes(tuner& to) {
  return tune_tiles<work, lanes, of_lanes>(to, {{200'000, 3}, {3'000'000, 5}, {20'000'000, 3}});
}

status tune_rows(tuner& to) {
  return tune_tiles<work, rows, of_rows>(to, {{500, within(400)}, {20'000, within(4000)}, {300'000, within(400)}});
}

status tune_tiled(tuner& to) {
  return tune_tiles<work, tiles, of_tiles>(to, {{1, within(700'000)}, {1, within(3'000'000)}, {3000, within(12'000)}});
}

status tune_grid(tuner& to) {
  return tune_tiles<work, whole_grid, of_grid>(
      to, {{1, within(12'000'000)}, {1, within(80'000'000)}, {100, within(1'200'008)}, {1, within(600'000'000)}});
}

const add_jobs scan_jobs{tune_lanes, tune_rows, tune_tiled, tune_grid, tune_crossovers<work>};

}  // namespace
