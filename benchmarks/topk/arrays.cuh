// What the top-k benchmarks share: their arrays, and the timing of a call whose result is then checked.
#pragma once

#include <archpolicy/topk.cuh>

#include "harness/report.cuh"
#include "harness/timer.cuh"
#include "inputs.cuh"
#include "peers.cuh"

namespace bench {
namespace {

class topk_arrays {
 protected:
  topk_arrays(std::size_t items, std::size_t results) : in_(items), out_(2 * results) {}

  template <class T = float>
  topk_task<T> task_for(topk_shape shape, bool sorted) const {
    return {reinterpret_cast<const T*>(in_.get()),
            reinterpret_cast<T*>(out_.get() + out_.size() / 2),
            out_.get(),
            shape.rows,
            shape.length,
            shape.k,
            sorted};
  }

  // `in` stands for the task's input.
  template <class T, class In>
  static ready_call our_call(const topk_task<T>& t, In in, archpolicy::topk_options options = {}) {
    options.sorted = t.sorted;
    return with_scratch([=](void* scratch, std::size_t& bytes) {
      return archpolicy::topk(scratch, bytes, in, t.values, t.indices, {t.rows, t.length}, t.k, options);
    });
  }
  template <class T>
  static ready_call our_call(const topk_task<T>& t) {
    return our_call(t, t.in);
  }

  template <class T>
  double time_and_check(const char* name, const ready_call& call, const topk_task<T>& t, bool tie_rule = true,
                        row_bounds bounds = {}, long long items = 0) {
    check(cudaMemset(t.indices, 0xA5, t.rows * t.k * sizeof(int)));
    if (t.values != nullptr) check(cudaMemset(t.values, 0xA5, t.rows * t.k * sizeof(T)));
    const double microseconds = timer_.time(call, repeats_);
    if (!is_exact(t, tie_rule, bounds, items)) {
      std::fprintf(stderr, "%s is wrong on %lld x %d, k = %d\n", name, t.rows, t.length, t.k);
      std::exit(1);
    }
    return microseconds;
  }

  timer timer_;
  int repeats_ = 31;
  array<float> in_;
  array<int> out_;  // The indices, and in its second half the values.
};

}  // namespace
}  // namespace bench
