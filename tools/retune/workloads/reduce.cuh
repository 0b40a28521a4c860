// A sum or an argmax of `T`. `Op` is that of the reduce paths.
#pragma once

#include <archpolicy/reduce.cuh>

#include "paths.cuh"
#include "row_checks.cuh"

namespace bench {
namespace {

template <class T, class Op = archpolicy::plus>
class reduce_workload {
 public:
  using route = archpolicy::detail::reduce::chooser<const T*, T*, Op>;
  using problem = archpolicy::batch;
  static constexpr int tuning_problems = bench::tuning_problems;
  static constexpr auto draw = draw_batches<T>;

  explicit reduce_workload(std::int64_t most_bytes = most_drawn_bytes) : in_(most_bytes / sizeof(T)) {
    fill(in_.get(), in_.size(), std::conditional_t<is_sum, small_step<T>, random_item<T>>{});
  }

  static bool is_hopeless(int path, const problem& p) {
    return path == 0 && p.length * sizeof(T) > hopeless_warp_bytes;
  }

  void reset(const problem& p) {
    out_.poison(p.rows);
    if (!is_sum) indices_.poison(p.rows);
  }

  template <class Route>
  archpolicy::status run(const problem& p) {
    using job = typename route::reducer;
    if constexpr (is_sum) {
      return run_in<Route>(scratch_, p, job{in_.get(), out_.get(), {}, {}, 0});
    } else {
      return run_in<Route>(scratch_, p, job{in_.get(), out_.get(), indices_.get(), {}});
    }
  }

  bool check(const problem& p) const {
    if constexpr (is_sum) {
      return none_wrong(p.rows, wrong_sum_of_small_steps<T>{out_.get(), p.length});
    } else {
      return none_wrong(p.items(), wrong_argmax<T>{in_.get(), out_.get(), indices_.get(), static_cast<int>(p.length)});
    }
  }

 private:
  static constexpr bool is_sum = !std::is_same_v<Op, archpolicy::detail::reduce::largest<>>;

  array<T> in_;
  array<T> out_{most_drawn_rows};
  array<std::int64_t> indices_{most_drawn_rows};
  array<char> scratch_{1 << 20};
};

}  // namespace
}  // namespace bench
