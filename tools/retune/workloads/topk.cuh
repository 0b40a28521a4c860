// The top-k of random items of `T`.
#pragma once

#include <archpolicy/topk.cuh>

#include <string_view>

#include "paths.cuh"
#include "topk_check.cuh"

namespace bench {
namespace {

template <class T>
class topk_workload {
 public:
  using route = archpolicy::detail::topk::chooser<T, int>;
  using problem = archpolicy::detail::topk::problem;
  static constexpr int tuning_problems = bench::tuning_problems;

  explicit topk_workload(std::int64_t most_bytes = most_drawn_bytes) : in_(most_bytes / sizeof(T)) {
    fill(in_.get(), in_.size());
  }

  // Any k up to 65,536, and sorted output for a quarter.
  static std::vector<problem> draw(std::uint64_t seed, int count) {
    shape_source source(seed);
    std::vector<problem> all;
    while (static_cast<int>(all.size()) < count) {
      const archpolicy::batch shape = source.next(sizeof(T));
      const std::int64_t k =
          source.log_uniform(1, std::min({shape.length, std::int64_t{1} << 16, most_results / shape.rows}));
      all.push_back({shape, k, source.one_in(4)});
    }
    return all;
  }

  // The hopeless cases are a block for each of very many tiny rows, one warp or block for a huge row, and the grid
  // path's tens of kilobytes of scratch for each of many rows.
  static bool is_hopeless(int path, const problem& p) {
    const std::string_view name = route::paths::names[path];
    if (name == "topk_warp") return p.k <= 32 && p.length * sizeof(T) > hopeless_warp_bytes / 4;
    if (name == "topk_copy" || name == "topk_ragged" || name == "topk_lanes") return false;
    if (p.rows > 1 << 15 && p.length <= 256) return true;
    if (name == "topk_block" || name == "topk_wide_block") return p.length > 1 << 22;
    return name == "topk_grid" && p.rows > 4096;
  }

  void reset(const problem& p) {
    values_.poison(p.rows * p.k);
    indices_.poison(p.rows * p.k);
  }

  template <class Route>
  archpolicy::status run(const problem& p, archpolicy::integer_array lengths = nullptr) {
    std::size_t bytes = scratch_.size();
    archpolicy::detail::scratch memory(scratch_.get(), bytes);
    archpolicy::topk_options options;
    options.sorted = p.sorted;
    options.lengths = lengths;
    return archpolicy::detail::topk::enqueue<Route>({memory, nullptr}, in_.get(), values_.get(), indices_.get(), p, p.k,
                                                    options);
  }

  bool check(const problem& p, row_bounds bounds = {}) const {
    return is_exact<T>(
        {in_.get(), values_.get(), indices_.get(), p.rows, static_cast<int>(p.length), static_cast<int>(p.k), p.sorted},
        true, bounds, p.items());
  }

 private:
  static constexpr std::int64_t most_results = 1 << 22;

  array<T> in_;
  array<T> values_{most_results};
  array<int> indices_{most_results};
  array<char> scratch_{640 << 20};
};

// For row i of a ragged problem, with a cube for its share of the longest: its begin, its length or its end.
struct row_extent {
  std::int64_t longest;
  bool with_begin;
  bool with_length;

  __device__ long long operator()(std::int64_t i) const {
    const double share = static_cast<double>(random_bits(i) >> 11) * 0x1p-53;
    return (with_begin ? i * longest : 0) + (with_length ? llround(share * share * share * longest) : 0);
  }
};

// The same, with rows of their own lengths in a problem that `is_ragged`.
template <class T>
class ragged_topk_workload : public topk_workload<T> {
  using base = topk_workload<T>;

 public:
  using base::base;
  using typename base::problem;

  static std::vector<problem> draw(std::uint64_t seed, int count) {
    std::vector<problem> all = base::draw(seed, count);
    for (std::size_t i = 0; i < all.size(); i += 8) all[i].is_ragged = true;
    return all;
  }

  void reset(const problem& p) {
    base::reset(p);
    fill(begins_.get(), p.rows, row_extent{p.length, true, false});
    fill(lengths_.get(), p.rows, row_extent{p.length, false, true});
    fill(ends_.get(), p.rows, row_extent{p.length, true, true});
  }

  template <class Route>
  archpolicy::status run(const problem& p) {
    return base::template run<Route>(p, p.is_ragged ? lengths_.get() : nullptr);
  }

  bool check(const problem& p) const {
    return base::check(p, p.is_ragged ? row_bounds{begins_.get(), ends_.get()} : row_bounds{});
  }

 private:
  array<long long> begins_{most_drawn_rows};
  array<long long> lengths_{most_drawn_rows};
  array<long long> ends_{most_drawn_rows};
};

}  // namespace
}  // namespace bench
