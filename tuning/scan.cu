// Each path of the prefix sum of the type TUNING_ITEM.
#include <archpolicy/scan.cuh>

#include "reduce_scan/checks.cuh"
#include "shapes.cuh"

namespace {

using namespace archpolicy;
namespace paths = kernels_detail;
using tuning::within;
using item = TUNING_ITEM;

template <class Family, const auto& Space>
status tune_path(tuner& to, const tuning::shapes& all) {
  const bench::array<item> in(all.most_items());
  bench::array<item> out(all.most_items());
  const bench::array<char> scratch(tuning::scratch_bytes);
  bench::fill(in.get(), in.size(), bench::level_step<item>{});
  const typename Family::scanner job{in.get(), out.get(), {}, Family::scanner::nothing(), false};

  return tune<Family, Space>(
      to, all.sizes(), [&](long long) { out.poison(); },
      [&](auto family, long long size) { return tuning::run_path<decltype(family)>(scratch, job, all.of(size)); },
      [&](long long size) {
        return bench::none_wrong(size, bench::wrong_scan<item>{out.get(), {all.of(size).rows, all.of(size).length, 0}});
      });
}

using rows = paths::scan_rows<const item*, item*>;
using cluster = paths::scan_cluster<const item*, item*>;
using tiles = paths::scan_tiles<const item*, item*>;
using whole_grid = paths::scan_grid<const item*, item*>;

constexpr int async = static_cast<int>(copy_method::async);
constexpr int bulk = static_cast<int>(copy_method::bulk);

constexpr rows::policy of_rows[] = {{64}, {256}};
constexpr cluster::policy of_cluster[] = {{384, 4}, {512, 3}};
constexpr tiles::policy of_tiles[] = {{512, 3, 2, true}, {256, 4, 5, true}, {256, 8, 2, true}};
constexpr whole_grid::policy of_grid[] = {{256, 7, 3, bulk, bulk, true},
                                          {256, 3, 5, bulk, bulk, true},
                                          {256, 5, 4, async, async, true},
                                          {128, 5, 4, async, async, true}};

const tuning::add_job short_rows(
    {"scan", [](tuner& to) {
       return tune_path<rows, of_rows>(to, {{500, within(400)}, {20'000, within(4000)}, {300'000, within(400)}});
     }});
const tuning::add_job clusters(
    {"scan", [](tuner& to) {
       return tune_path<cluster, of_cluster>(to, {{1, within(30'000)}, {1, within(280'000)}, {8, within(100'000)}});
     }});
const tuning::add_job tiled(
    {"scan", [](tuner& to) {
       return tune_path<tiles, of_tiles>(to, {{1, within(700'000)}, {1, within(6'000'000)}, {3000, within(12'000)}});
     }});
const tuning::add_job long_rows({"scan", [](tuner& to) {
                                   return tune_path<whole_grid, of_grid>(to, {{1, within(12'000'000)},
                                                                              {1, within(80'000'000)},
                                                                              {100, within(1'200'008)},
                                                                              {1, within(600'000'000)}});
                                 }});

}  // namespace
