// A select that keeps a random half of some items of `T`.
#pragma once

#include <archpolicy/select/enqueue.cuh>

#include "paths.cuh"
#include "verify.cuh"

namespace bench {
namespace {

// Of each 64 items, the second 32 are kept where the first are not. So an item's place in the output needs no scan.
__device__ inline std::uint64_t kept_mask(std::int64_t i) {
  const auto first = static_cast<std::uint32_t>(random_bits(i / 64));
  return std::uint64_t{~first} << 32 | first;
}
__device__ inline std::int64_t kept_before(std::int64_t i) {
  return i / 64 * 32 + __popcll(kept_mask(i) & ((std::uint64_t{1} << i % 64) - 1));
}

template <class T>
struct kept_or_zero {
  __device__ T operator()(std::int64_t i) const {
    return static_cast<T>(static_cast<int>((kept_mask(i) >> i % 64 & 1) * (1 + random_bits(~i) % 100)));
  }
};

struct is_not_zero {
  template <class T>
  __device__ bool operator()(T item) const {
    return item != T(0);
  }
};

template <class T>
struct wrong_selection {
  const T* in;
  const T* out;
  const int* count;
  std::int64_t length;

  __device__ bool operator()(std::int64_t i) const {
    return *count != kept_before(length) || (is_not_zero{}(in[i]) && out[kept_before(i)] != in[i]);
  }
};

template <class T>
class select_workload : public one_array_workload {
  using job = archpolicy::detail::select::selector<archpolicy::detail::select::kind::keep, const T*,
                                                   archpolicy::detail::ones, T*, int*, is_not_zero>;

 public:
  using route = archpolicy::detail::select::chooser<job>;

  explicit select_workload(std::int64_t most_bytes = most_drawn_bytes) : in_(most_bytes / sizeof(T)), out_(in_.size()) {
    fill(in_.get(), in_.size(), kept_or_zero<T>{});
  }

  void reset(const problem& p) { out_.poison(p.length), count_.poison(); }

  template <class Route>
  archpolicy::status run(const problem& p) {
    return run_in<Route>(scratch_, p, job{in_.get(), {}, out_.get(), count_.get(), p.length, {}});
  }

  bool check(const problem& p) const {
    return none_wrong(p.length, wrong_selection<T>{in_.get(), out_.get(), count_.get(), p.length});
  }

 private:
  array<T> in_;
  array<T> out_;
  array<int> count_{1};
  array<char> scratch_{32 << 20};
};

}  // namespace
}  // namespace bench
