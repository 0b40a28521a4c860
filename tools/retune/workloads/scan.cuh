// A prefix sum of `T`.
#pragma once

#include <archpolicy/scan.cuh>

#include "paths.cuh"
#include "row_checks.cuh"

namespace bench {
namespace {

template <class T>
class scan_workload {
 public:
  using route = archpolicy::detail::scan::chooser<const T*, T*>;
  using problem = archpolicy::batch;
  static constexpr int tuning_problems = bench::tuning_problems;
  static constexpr auto draw = draw_batches<T>;

  explicit scan_workload(std::int64_t most_bytes = most_drawn_bytes) : in_(most_bytes / sizeof(T)), out_(in_.size()) {
    fill(in_.get(), in_.size(), level_step<T>{});
  }

  // The last path gives a whole tile to even the shortest row.
  static bool is_hopeless(int path, const problem& p) {
    return (path == 1 && p.length * sizeof(T) > hopeless_warp_bytes) ||
           (path == route::paths::size - 1 && p.rows > 1 << 17 && p.length * sizeof(T) < 512);
  }

  void reset(const problem& p) { out_.poison(p.items()); }

  template <class Route>
  archpolicy::status run(const problem& p) {
    using job = typename route::scanner;
    return run_in<Route>(scratch_, p, job{in_.get(), out_.get(), {}, job::nothing(), false});
  }

  bool check(const problem& p) const {
    return none_wrong(p.items(), wrong_scan<T>{out_.get(), {static_cast<int>(p.rows), static_cast<int>(p.length), 0}});
  }

 private:
  array<T> in_;
  array<T> out_;
  array<char> scratch_{32 << 20};
};

}  // namespace
}  // namespace bench
