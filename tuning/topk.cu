// Each path of top-k of the type TUNING_ITEM.
#include <archpolicy/topk.cuh>

#include "harness/inputs.cuh"
#include "shapes.cuh"
#include "topk/task.cuh"

namespace {

using namespace archpolicy;
namespace paths = kernels_detail::topk;
using item = TUNING_ITEM;

template <class Family, const auto& Space>
status tune_path(tuner& to, const tuning::shapes& all) {
  const bench::array<item> in(all.most_items());
  bench::array<item> values(1 << 22);
  bench::array<int> indices(values.size());
  const bench::array<char> scratch(tuning::scratch_bytes);
  bench::fill(in.get(), in.size());

  return tune<Family, Space>(
      to, all.sizes(),
      [&](long long) {
        values.poison();
        indices.poison();
      },
      [&](auto family, long long size) {
        const tuning::shape at = all.of(size);
        std::size_t bytes = scratch.size();
        return paths::topk_with<decltype(family)>({}, scratch.get(), bytes, in.get(), values.get(), indices.get(),
                                                  {at.rows, at.length}, at.k);
      },
      [&](long long size) {
        const tuning::shape at = all.of(size);
        return bench::is_exact<item>({in.get(), values.get(), indices.get(), at.rows, at.length, at.k, false}, true);
      });
}

using warp = paths::topk_warp<item>;
using block = paths::topk_block<item>;
using wide_block = paths::topk_block<item, true>;
using cluster = paths::topk_cluster<item>;
using whole_grid = paths::topk_grid<item, int>;

constexpr int wide = sizeof(item) == 1 || sizeof(item) == 8 ? 2 : 4;
constexpr int other = sizeof(item) == 8 ? 4 : wide / 2;  // Than the default.
constexpr int buffer = 32 * 1024;

constexpr warp::policy of_warp[] = {{256, 8}, {128, 4}};
constexpr block::policy of_block[] = {{256, wide, 16, 4, buffer}, {256, other, 8, 4, buffer}};
constexpr block::policy of_wide_block[] = {{512, wide, 12, 2, buffer}, {512, other, 8, 2, buffer}};
constexpr cluster::policy of_cluster[] = {{1024,
                                           sizeof(item) == 2   ? 4
                                           : sizeof(item) == 1 ? 2
                                                               : other,
                                           4, 1, buffer},
                                          {512, wide, 8, 2, buffer}};
constexpr whole_grid::policy of_grid[] = {{512, other, 8, 2, 0}, {1024, wide, 4, 1, 0}};

const tuning::add_job short_rows(
    {"topk", [](tuner& to) {
       return tune_path<warp, of_warp>(to, {{300, 384, 4}, {30'000, 160, 6}, {5000, 2000, 20}});
     }});
const tuning::add_job many_rows(
    {"topk", [](tuner& to) {
       return tune_path<block, of_block>(to, {{3000, 9000, 64}, {700, 150'000, 40}, {3500, 20'000, 200}});
     }});
const tuning::add_job wide_rows(
    {"topk", [](tuner& to) {
       return tune_path<wide_block, of_wide_block>(to, {{40, 5000, 10}, {200, 100'000, 40}, {900, 50'000, 1500}});
     }});
const tuning::add_job few_rows(
    {"topk", [](tuner& to) {
       return tune_path<cluster, of_cluster>(
           to, {{1, 150'000, 40}, {2, 50'000, 1500}, {48, 100'000, 64}, {50, 80'000, 1000}, {90, 700'000, 200}});
     }});
const tuning::add_job huge_rows(
    {"topk", [](tuner& to) {
       return tune_path<whole_grid, of_grid>(to, {{1, 3'000'000, 100}, {1, 20'000'000, 1500}, {2, 70'000'000, 10}});
     }});

}  // namespace
