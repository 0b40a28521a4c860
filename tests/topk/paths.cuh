// Runs one problem on every path, and compares each result with the expected positions.
#pragma once

#include <archpolicy/topk.cuh>

#include <string>

#include "reference.cuh"
#include "support/gpu.cuh"

namespace test {

namespace paths = archpolicy::detail::topk;
using archpolicy::detail::path_overrides;
using positions = std::vector<std::int64_t>;

template <class T>
struct problem {
  std::vector<T> items;
  archpolicy::batch shape;
  std::int64_t k;
  bool smallest = false;
  bool sorted = false;
  std::int64_t offset = 0;  // Of the first row in `items`.
  std::vector<int> lengths = {};

  const T* row(std::int64_t r) const { return items.data() + offset + r * shape.stride; }
  std::int64_t length(std::int64_t r) const {
    return lengths.empty() ? shape.length : std::clamp<std::int64_t>(lengths[r], 0, shape.length);
  }

  positions expected() const {
    positions all;
    for (std::int64_t r = 0; r < shape.rows; ++r) {
      const positions best = best_positions(row(r), length(r), k, smallest);
      all.insert(all.end(), best.begin(), best.end());
    }
    return all;
  }
};

// `topk` on one path, or with `void` on the chosen one.
template <class Path, class T, class Indices>
static archpolicy::status topk_with(const path_overrides& overrides, void* data, std::size_t& bytes, const T* in,
                                    T* values, Indices indices, archpolicy::batch shape, std::int64_t k,
                                    const archpolicy::topk_options& options, cudaStream_t stream) {
  archpolicy::detail::scratch memory(data, bytes);
  return paths::enqueue<Path>({memory, stream, overrides}, in, values, indices, shape, k, options);
}

template <class T, class Index>
struct path {
  std::string name;
  decltype(&topk_with<void, T, Index*>) run;
  path_overrides overrides = {};
};

inline constexpr bool has_clusters =
    archpolicy::parse_target(ARCHPOLICY_TEST_TARGET)->has(archpolicy::feature::cluster_mapa);

inline constexpr bool has_small_blocks =
    paths::topk_block<float>::supports(*archpolicy::parse_target(ARCHPOLICY_TEST_TARGET));

// The usual choice, and each path that can take this k.
template <class T, class Index>
static std::vector<path<T, Index>> paths_for(std::int64_t k) {
  using namespace archpolicy;
  std::vector<path<T, Index>> all{{"chosen", topk_with<void, T, Index*>},
                                  {"wide block", topk_with<paths::topk_block<T, true>, T, Index*>}};
  if (has_small_blocks) all.push_back({"block", topk_with<paths::topk_block<T>, T, Index*>});
  if (k <= 32) all.push_back({"warp", topk_with<paths::topk_warp<T>, T, Index*>});
  for (const int parts : {0, 3, 8}) {
    all.push_back({"grid of " + std::to_string(parts), topk_with<paths::topk_grid<T, Index>, T, Index*>, {{}, parts}});
  }
  for (const int parts : {0, 2, 8}) {
    if (!has_clusters || (sms_of_part != 0 && parts > prepare<paths::topk_cluster<T>>().max_cluster_size())) break;
    all.push_back({"cluster of " + std::to_string(parts), topk_with<paths::topk_cluster<T>, T, Index*>, {{}, parts}});
  }
  return all;
}

template <class T, class Index>
static void check_result(const problem<T>& p, const positions& expected, const std::vector<T>& values,
                         const std::vector<Index>& indices) {
  for (std::int64_t r = 0; r < p.shape.rows; ++r) {
    positions want(expected.begin() + r * p.k, expected.begin() + (r + 1) * p.k);
    positions got(indices.begin() + r * p.k, indices.begin() + (r + 1) * p.k);
    if (!p.sorted) {
      const std::int64_t real = std::min(p.k, p.length(r));  // Padding is last in any case.
      std::sort(want.begin(), want.begin() + real);
      std::sort(got.begin(), got.begin() + real);
    }
    if (const auto [w, g] = std::mismatch(want.begin(), want.end(), got.begin()); w != want.end()) {
      FAIL_CHECK("row " << r << " has index " << *g << " where " << *w << " belongs");
      return;
    }
    for (std::int64_t slot = r * p.k; slot < (r + 1) * p.k; ++slot) {
      if (bits_of(values[slot]) != bits_of(indices[slot] < 0 ? padding<T>(p.smallest) : p.row(r)[indices[slot]])) {
        FAIL_CHECK("row " << r << " has the wrong bits for index " << indices[slot]);
        return;
      }
    }
  }
}

template <class T, class Index>
static void check_paths(const problem<T>& p, const positions& expected, const std::vector<path<T, Index>>& paths) {
  INFO(p.shape.rows << " x " << p.shape.length << ", stride " << p.shape.stride << ", offset " << p.offset << ", k "
                    << p.k << ", smallest " << p.smallest << ", sorted " << p.sorted << ", ragged "
                    << !p.lengths.empty());
  REQUIRE(expected.size() == static_cast<std::size_t>(p.shape.rows * p.k));
  const buffer<T> in(p.items);
  const buffer<int> lengths(p.lengths);
  archpolicy::topk_options options;
  options.smallest = p.smallest;
  options.sorted = p.sorted;
  if (!p.lengths.empty()) options.lengths = lengths.get();

  for (const auto& [name, run, overrides] : paths) {
    const std::string path_name = name;
    CAPTURE(path_name);
    const buffer<T> values(expected.size());
    const buffer<Index> indices(expected.size());
    std::size_t bytes = 0;
    REQUIRE_OK(run(overrides, nullptr, bytes, nullptr, nullptr, nullptr, p.shape, p.k, options, nullptr));
    const buffer<char> scratch(bytes + 1);
    REQUIRE_OK(run(overrides, scratch.get() + 1, bytes, in.get() + p.offset, values.get(), indices.get(), p.shape, p.k,
                   options, nullptr));
    check_result(p, expected, values.read(), indices.read());
  }
}

// On every path, unsorted and sorted.
template <class Index = int, class T>
static void check_everywhere(problem<T> p, const positions& expected) {
  for (const bool sorted : {false, true}) {
    p.sorted = sorted;
    check_paths(p, expected, paths_for<T, Index>(p.k));
  }
}

}  // namespace test
