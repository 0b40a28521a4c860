// Runs one problem on every path, and compares each result with the expected positions.
#pragma once

#include <archpolicy/topk.cuh>

#include <map>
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
  std::vector<std::int64_t> starts = {};
  std::vector<unsigned> ks = {};
  std::vector<std::uint32_t> mask = {};
  std::int64_t mask_words = 0;  // From one row's mask to the next.
  bool is_segments = false;     // The rows are then passed as segments, and the mask is over `items`.

  std::int64_t start(std::int64_t r) const {
    return starts.empty() ? 0 : std::clamp<std::int64_t>(starts[r], 0, shape.length);
  }
  const T* row(std::int64_t r) const { return items.data() + offset + r * shape.stride + start(r); }
  std::int64_t length(std::int64_t r) const {
    return std::clamp<std::int64_t>(lengths.empty() ? shape.length : lengths[r], 0, shape.length - start(r));
  }

  bool admits(std::int64_t r, std::int64_t position) const {
    const std::int64_t bit = 32 * r * mask_words + (is_segments ? r * shape.stride : 0) + start(r) + position;
    return mask.empty() || (mask.at(bit / 32) >> bit % 32 & 1) != 0;
  }

  positions expected() const {
    positions all;
    for (std::int64_t r = 0; r < shape.rows; ++r) {
      std::vector<T> admitted;
      positions from;
      for (std::int64_t i = 0; i < length(r); ++i) {
        if (!admits(r, i)) continue;
        admitted.push_back(row(r)[i]);
        from.push_back(i);
      }
      const std::int64_t own_k = ks.empty() ? k : std::min<std::int64_t>(ks[r], k);
      for (const std::int64_t i : best_positions(admitted.data(), admitted.size(), own_k, smallest)) {
        all.push_back(i < 0 ? -1 : from[i]);
      }
      all.resize((r + 1) * k, -1);
    }
    return all;
  }
};

// A problem's input on the device.
template <class T>
struct device_input {
  const T* items;
  const std::uint32_t* mask = nullptr;
  std::int64_t mask_words = 0;
  const int* begins = nullptr;
  const std::int64_t* ends = nullptr;
};

// A form of call gives the input and the segments that it passes.
struct plain_form {
  static constexpr bool is_masked = false;
  static constexpr bool is_segments = false;

  template <class T>
  static const T* in(const device_input<T>& from, archpolicy::batch) {
    return from.items;
  }
};

template <class Form, class T>
auto segments_of(const device_input<T>& from, archpolicy::batch shape) {
  if constexpr (Form::is_segments) {
    return archpolicy::segments(shape.rows, from.begins, from.ends);
  } else {
    return paths::no_segments{};
  }
}

template <class T, class Form>
using source_of =
    paths::source_for<decltype(Form::in(device_input<T>{}, 0)), decltype(segments_of<Form>(device_input<T>{}, 0))>;

// `topk` on one path, or with `void` on the chosen one.
template <class Path, class T, class Indices, class Form = plain_form>
static archpolicy::status topk_with(const path_overrides& overrides, void* data, std::size_t& bytes,
                                    const device_input<T>& in, T* values, Indices indices, archpolicy::batch shape,
                                    std::int64_t k, const archpolicy::topk_options& options, cudaStream_t stream) {
  archpolicy::detail::scratch memory(data, bytes);
  return paths::enqueue<Path>({memory, stream, overrides}, Form::in(in, shape), values, indices, shape, k, options,
                              segments_of<Form>(in, shape));
}

template <class T, class Index>
struct path {
  std::string name;
  decltype(&topk_with<void, T, Index*>) run;
  path_overrides overrides = {};
  std::int64_t longest = std::numeric_limits<std::int64_t>::max();
  bool is_for_ragged = false;
  bool is_for_copies = false;

  bool takes(const problem<T>& p) const {
    const bool is_ragged = p.is_segments || !p.lengths.empty() || !p.starts.empty();
    if (is_for_copies) return p.k == p.shape.length && p.ks.empty();
    return p.shape.length <= longest && (!is_for_ragged || is_ragged);
  }
};

inline constexpr archpolicy::target test_target = *archpolicy::parse_target(ARCHPOLICY_TEST_TARGET);
inline constexpr bool has_clusters = test_target.has(archpolicy::feature::cluster_mapa);
inline constexpr bool has_small_blocks = paths::topk_block<float>::supports(test_target);

// The usual choice, and each path that can take this k.
template <class T, class Index, class Form = plain_form>
static std::vector<path<T, Index>> paths_for(std::int64_t k) {
  using source = source_of<T, Form>;
  using signed_index = std::make_signed_t<Index>;
  const auto on = [](auto path) { return &topk_with<decltype(path), T, Index*, Form>; };
  const std::int64_t most_held = paths::topk_held<source>::select(test_target).threads * paths::held_items;
  std::vector<path<T, Index>> all{{"chosen", topk_with<void, T, Index*, Form>},
                                  {"lanes", on(paths::topk_lanes<source>{}), {}, paths::max_lanes_length},
                                  {"held", on(paths::topk_held<source>{}), {}, most_held},
                                  {"wide block", on(paths::topk_block<source, true>{})}};
  if (!Form::is_masked) all.push_back({"copy", on(paths::topk_copy<source>{}), {}, 0, false, true});
  if (has_small_blocks) all.push_back({"block", on(paths::topk_block<source>{})});
  if (k <= 32) all.push_back({"warp", on(paths::topk_warp<source>{}), {}, paths::max_warp_length<T>});
  for (const int sms : {0, 1}) {
    all.push_back({"ragged on " + std::to_string(sms),
                   on(paths::topk_ragged<source, signed_index>{}),
                   {{}, sms},
                   paths::max_narrow_length,
                   true});
  }
  for (const int parts : {0, 3, 8}) {
    all.push_back({"grid of " + std::to_string(parts), on(paths::topk_grid<source, signed_index>{}), {{}, parts}});
  }
  using cluster = paths::topk_cluster<source>;
  for (const int parts : {0, 2, 8}) {
    if (!has_clusters || (sms_of_part != 0 && parts > archpolicy::prepare<cluster>().max_cluster_size())) break;
    all.push_back({"cluster of " + std::to_string(parts), on(cluster{}), {{}, parts}});
  }
  return all;
}

template <class T, class Index>
static void check_result(const problem<T>& p, const positions& expected, const std::vector<T>& values,
                         const std::vector<Index>& indices) {
  for (std::int64_t r = 0; r < p.shape.rows; ++r) {
    positions want(expected.begin() + r * p.k, expected.begin() + (r + 1) * p.k);
    positions got;
    for (std::int64_t slot = r * p.k; slot < (r + 1) * p.k; ++slot) {
      got.push_back(static_cast<std::make_signed_t<Index>>(indices[slot]));
    }
    const positions written = got;
    if (!p.sorted) {
      const std::int64_t real = std::find(want.begin(), want.end(), -1) - want.begin();  // Padding is last in any case.
      std::sort(want.begin(), want.begin() + real);
      std::sort(got.begin(), got.begin() + real);
    }
    if (const auto [w, g] = std::mismatch(want.begin(), want.end(), got.begin()); w != want.end()) {
      FAIL_CHECK("row " << r << " has index " << *g << " where " << *w << " belongs");
      return;
    }
    for (std::int64_t i = 0; i < p.k; ++i) {
      if (bits_of(values[r * p.k + i]) != bits_of(written[i] < 0 ? padding<T>(p.smallest) : p.row(r)[written[i]])) {
        FAIL_CHECK("row " << r << " has the wrong bits for index " << written[i]);
        return;
      }
    }
  }
}

// How many problems each path has run.
inline std::map<std::string, int> runs_of_path;

template <class T, class Index>
static void check_paths(const problem<T>& p, const positions& expected, const std::vector<path<T, Index>>& paths) {
  INFO(p.shape.rows << " x " << p.shape.length << ", stride " << p.shape.stride << ", offset " << p.offset << ", k "
                    << p.k << ", smallest " << p.smallest << ", sorted " << p.sorted << ", lengths "
                    << !p.lengths.empty() << ", starts " << !p.starts.empty() << ", ks " << !p.ks.empty());
  REQUIRE(expected.size() == static_cast<std::size_t>(p.shape.rows * p.k));
  std::vector<int> segment_begins;
  positions segment_ends;
  for (std::int64_t r = 0; p.is_segments && r < p.shape.rows; ++r) {
    segment_begins.push_back(static_cast<int>(r * p.shape.stride + p.start(r)));
    segment_ends.push_back(segment_begins[r] + (p.length(r) > 0 ? p.length(r) : -(r % 2)));
  }
  const buffer<T> items(p.items);
  const buffer<int> lengths(p.lengths), begins(segment_begins);
  const buffer<std::int64_t> starts(p.starts), ends(segment_ends);
  const buffer<unsigned> ks(p.ks), mask(p.mask);
  const device_input<T> in{items.get() + p.offset, mask.get(), p.mask_words, begins.get(), ends.get()};
  archpolicy::topk_options options;
  options.smallest = p.smallest;
  options.sorted = p.sorted;
  if (!p.lengths.empty() && !p.is_segments) options.lengths = lengths.get();
  if (!p.starts.empty() && !p.is_segments) options.starts = starts.get();
  if (!p.ks.empty()) options.ks = ks.get();

  for (const auto& path : paths) {
    if (!path.takes(p)) continue;
    CAPTURE(path.name);
    const buffer<T> values(expected.size());
    const buffer<Index> indices(expected.size());
    std::size_t bytes = 0;
    const device_input<T> none{nullptr, nullptr, p.mask_words};
    REQUIRE_OK(path.run(path.overrides, nullptr, bytes, none, nullptr, nullptr, p.shape, p.k, options, nullptr));
    const buffer<char> scratch(bytes + 1);
    REQUIRE_OK(path.run(path.overrides, scratch.get() + 1, bytes, in, values.get(), indices.get(), p.shape, p.k,
                        options, nullptr));
    check_result(p, expected, values.read(), indices.read());
    ++runs_of_path[path.name];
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
