// The sum, the reproducible sum and argmax of the type TUNING_ITEM.
#include "workloads/reduce.cuh"

#include "tune_workload.cuh"

namespace {

using namespace archpolicy;
using namespace tuning;
namespace paths = detail::reduce;

template <class Op>
struct jobs_for {
  using work = bench::reduce_workload<item, Op>;
  using rows = paths::reduce_rows<const item*, item*, Op>;
  using grid = paths::reduce_grid<const item*, item*, Op>;

  // `max_steps` moves with the tile, so that each path takes the same rows.
  static constexpr typename rows::policy of_rows[] = {{256, 4, 4}, {128, 2, 8}};
  static constexpr
      typename grid::policy of_grid[] = {{256, 4, 4, 4, 4, true}, {512, 4, 2, 4, 2, true}, {512, 4, 2, 1, 2, false}};

  static status tune_rows(tuner& to) {
    return tune_tiles<work, rows, of_rows>(to, {{500, within(800)}, {20'000, within(6000)}, {320'000, within(400)}});
  }
  static status tune_grid(tuner& to) {
    return tune_tiles<work, grid, of_grid>(to, {{1, within(1'500'000)},
                                                {1, within(12'000'000)},
                                                {1, within(80'000'000)},
                                                {300, within(400'008)},
                                                {1, within(600'000'000)}});
  }

  add_jobs jobs{tune_rows, tune_grid, tune_crossovers<work>};
};

const jobs_for<plus> sums;
const jobs_for<paths::largest<>> extremes;
// A sum of integers is reproducible as it is.
[[maybe_unused]] const std::conditional_t<std::is_integral_v<item>, std::true_type, jobs_for<paths::reproducible>>
    reproducible_sums;

}  // namespace
