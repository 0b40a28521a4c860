// Each path of the sum, the reproducible sum and argmax of the type TUNING_ITEM.
#include <archpolicy/reduce.cuh>

#include "reduce_scan/checks.cuh"
#include "shapes.cuh"

namespace {

using namespace archpolicy;
namespace paths = kernels_detail;
using tuning::within;
using item = TUNING_ITEM;

// Every order of addition is exact on these.
struct small_item {
  __device__ item operator()(std::uint64_t i) const { return static_cast<item>(bench::random_bits(i) % 3 - 1.0f); }
};

struct wrong_total {
  const item* out;
  const double* sums;

  __device__ bool operator()(int row) const { return !(out[row] == static_cast<item>(static_cast<int>(sums[row]))); }
};

template <class Family, const auto& Space>
status tune_path(tuner& to, const tuning::shapes& all) {
  constexpr bool is_sum = !std::is_same_v<typename Family::reducer,
                                          typename paths::reduce_grid<const item*, item*, paths::largest<>>::reducer>;
  constexpr int most_rows = 1 << 19;
  const bench::array<item> in(all.most_items());
  bench::array<item> out(most_rows);
  bench::array<std::int64_t> indices(most_rows);
  const bench::array<double> sums(most_rows);
  const bench::array<char> scratch(tuning::scratch_bytes);
  bench::fill(in.get(), in.size(), std::conditional_t<is_sum, small_item, bench::random_item<item>>{});

  return tune<Family, Space>(
      to, all.sizes(),
      [&](long long) {
        out.poison();
        indices.poison();
      },
      [&](auto family, long long size) {
        using job = typename Family::reducer;
        if constexpr (is_sum) {
          return tuning::run_path<decltype(family)>(scratch, job{in.get(), out.get(), {}, {}, 0}, all.of(size));
        } else {
          return tuning::run_path<decltype(family)>(scratch, job{in.get(), out.get(), indices.get(), {}}, all.of(size));
        }
      },
      [&](long long size) {
        const tuning::shape at = all.of(size);
        if constexpr (is_sum) {
          bench::reference_sums(in.get(), {at.rows, at.length, 0}, sums.get());
          return bench::none_wrong(at.rows, wrong_total{out.get(), sums.get()});
        } else {
          return bench::none_wrong(size, bench::wrong_argmax<item>{in.get(), out.get(), indices.get(), at.length});
        }
      });
}

template <class Op>
struct spaces {
  using rows = paths::reduce_rows<const item*, item*, Op>;
  using cluster = paths::reduce_cluster<const item*, item*, Op>;
  using grid = paths::reduce_grid<const item*, item*, Op>;

  // `max_steps` moves with the tile, so that the same rows come to each path.
  static constexpr typename rows::policy of_rows[] = {{256, 4, 4}, {128, 2, 8}};
  static constexpr typename cluster::policy of_cluster[] = {{256, 8, 1, 2}, {1024, 4, 1, 1}};
  static constexpr
      typename grid::policy of_grid[] = {{256, 4, 4, 4, 4, true}, {512, 4, 2, 4, 2, true}, {512, 4, 2, 1, 2, false}};

  static status tune_rows(tuner& to) {
    return tune_path<rows, of_rows>(to, {{500, within(800)}, {20'000, within(6000)}, {320'000, within(400)}});
  }
  static status tune_cluster(tuner& to) {
    return tune_path<cluster, of_cluster>(to, {{1, within(60'000)}, {1, within(700'000)}, {8, within(200'000)}});
  }
  static status tune_grid(tuner& to) {
    return tune_path<grid, of_grid>(to, {{1, within(1'500'000)},
                                         {1, within(12'000'000)},
                                         {1, within(80'000'000)},
                                         {300, within(400'008)},
                                         {1, within(600'000'000)}});
  }

  tuning::add_job jobs[3] = {tuning::add_job({"reduce", tune_rows}), tuning::add_job({"reduce", tune_cluster}),
                             tuning::add_job({"reduce", tune_grid})};
};

const spaces<plus> sums;
const spaces<paths::largest<>> extremes;
// A sum of integers is reproducible as it is.
[[maybe_unused]] const std::conditional_t<std::is_integral_v<item>, std::true_type, spaces<paths::reproducible>>
    reproducible_sums;

}  // namespace
