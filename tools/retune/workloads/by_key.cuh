// A sum or a prefix sum of `T` by keys of the same size.
#pragma once

#include <archpolicy/by_key/enqueue.cuh>

#include "paths.cuh"
#include "row_checks.cuh"

namespace bench {
namespace {

// Each 64 items are two runs, which meet at a random place.
struct run_at {
  std::int64_t index;
  std::int64_t begin;

  __device__ explicit run_at(std::int64_t i) {
    const std::int64_t middle = i / 64 * 64 + 1 + random_bits(i / 64) % 63;
    index = i / 64 * 2 + (i >= middle ? 1 : 0);
    begin = i >= middle ? middle : i / 64 * 64;
  }
};

template <class Key>
struct key_of_run {
  __device__ Key operator()(std::int64_t i) const { return static_cast<Key>(run_at(i).index); }
};

template <class Key, class T, bool IsScan>
struct wrong_sum_by_key {
  const Key* keys;
  const T* out;
  const int* count;
  std::int64_t length;

  __device__ bool operator()(std::int64_t i) const {
    const run_at run(i);
    const int sum = small_level(i) - small_level(run.begin - 1);
    if (IsScan) return static_cast<double>(out[i]) != sum;
    if (i + 1 < length && run_at(i + 1).index == run.index) return false;
    return static_cast<double>(out[run.index]) != sum || keys[run.index] != static_cast<Key>(run.index) ||
           *count != run_at(length - 1).index + 1;
  }
};

template <class T, bool IsScan>
class by_key_workload : public one_array_workload {
  using key = archpolicy::detail::unsigned_of<sizeof(T)>;
  using to = std::conditional_t<IsScan, archpolicy::detail::by_key::to_items<T*>,
                                archpolicy::detail::by_key::to_runs<key*, T*, int*>>;
  using job =
      archpolicy::detail::by_key::keyed<const key*, const T*, to, archpolicy::detail::is_equal, archpolicy::plus, T>;

 public:
  using route = archpolicy::detail::by_key::chooser<job>;

  explicit by_key_workload(std::int64_t most_bytes = most_drawn_bytes)
      : keys_(most_bytes / sizeof(T)), keys_out_(keys_.size()), in_(keys_.size()), out_(keys_.size()) {
    fill(keys_.get(), keys_.size(), key_of_run<key>{});
    fill(in_.get(), in_.size(), small_step<T>{});
  }

  void reset(const problem& p) { keys_out_.poison(p.length), out_.poison(p.length), count_.poison(); }

  template <class Route>
  archpolicy::status run(const problem& p) {
    to outputs{};
    outputs.values = out_.get();
    if constexpr (!IsScan) outputs = {keys_out_.get(), out_.get(), count_.get()};
    const auto scan = archpolicy::detail::make_segmented_scan<T>(archpolicy::plus{});
    return run_in<Route>(scratch_, p, job{keys_.get(), in_.get(), outputs, p.length, {}, scan});
  }

  bool check(const problem& p) const {
    return none_wrong(p.length, wrong_sum_by_key<key, T, IsScan>{keys_out_.get(), out_.get(), count_.get(), p.length});
  }

 private:
  array<key> keys_;
  array<key> keys_out_;
  array<T> in_;
  array<T> out_;
  array<int> count_{1};
  array<char> scratch_{32 << 20};
};

}  // namespace
}  // namespace bench
