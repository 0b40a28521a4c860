// Every path and every public form of the sort, against std::stable_sort. They share a file since they share kernels.
#include "interface.cuh"
#include "reference.cuh"

namespace test {

namespace sort = archpolicy::detail::sort;

template <class Key, class Value>
struct sorts {
  using keys = sort::keys_of<Key>;
  using word = sort::word_for<Value>;
  using lanes = sort::sort_lanes<keys, word>;
  using teams = sort::sort_teams<keys, word>;
  using ranks = sort::sort_ranks<keys, word>;
  using radix = sort::sort_radix<keys, word>;

  template <class Path>
  static auto policy() {
    const auto plan = archpolicy::prepare<Path>();
    REQUIRE_OK(plan.status());
    return plan.policy();
  }

  static int longest_for_lanes() { return policy<lanes>().longest; }
  static int longest_for_warp() { return policy<teams>().items * 32; }
  static int longest_for_block() { return policy<teams>().items * policy<teams>().threads; }
  static int tile() { return policy<radix>().items * policy<radix>().threads; }

  template <class Path>
  static void check_path(const layout& at, std::uint64_t seed) {
    DESCRIBE(at);
    INFO(std::string(Path::name));
    check_sort<Key, Value>(rows_of(at), seed,
                           [&](void* data, std::size_t& bytes, Key* keys_in, Key* keys_out, Value* values_in,
                               Value* values_out, const sort_options& options) {
                             const int skip = values_in != nullptr ? at.offset : 0;
                             const sort::job<keys, word> job{
                                 sort::key_order<keys>::template of<Key>(options.descending, options.begin_bit,
                                                                         sort::end_bit_of<Key>(options)),
                                 sort::as_arrays<keys, word>(keys_in + at.offset, values_in + skip),
                                 sort::as_arrays<keys, word>(keys_out + at.offset, values_out + skip),
                                 {},
                                 false};
                             archpolicy::detail::scratch memory(data, bytes);
                             return archpolicy::detail::run_path<Path>(
                                 sort::problem_of(at.shape, job, memory.is_query()), job, {memory, nullptr});
                           });
  }

  static void check_paths(const layout& at, std::uint64_t seed) {
    if (at.shape.length <= longest_for_lanes()) check_path<lanes>(at, seed);
    if (at.shape.length <= longest_for_block()) check_path<teams>(at, seed + 1);
    check_path<ranks>(at, seed + 2);
    check_path<radix>(at, seed + 3);
  }

  static void check_segments(const segment_list& parts, std::uint64_t seed) {
    INFO(parts.begins.size(), " segments in ", parts.items, " items");
    const buffer<int> begins(parts.begins), ends(parts.ends);
    const archpolicy::segments shape(parts.begins.size(), begins.get(), ends.get());
    check_sort<Key, Value>(
        parts, seed,
        [&](void* data, std::size_t& bytes, Key* keys_in, Key* keys_out, [[maybe_unused]] Value* values_in,
            [[maybe_unused]] Value* values_out, const sort_options& options) {
          if constexpr (std::is_same_v<Value, no_value>) {
            return archpolicy::sort_keys(data, bytes, keys_in, keys_out, parts.items, shape, options);
          } else {
            return archpolicy::sort_pairs(data, bytes, keys_in, keys_out, values_in, values_out, parts.items, shape,
                                          options);
          }
        });
  }

  static std::vector<int> edges() { return {longest_for_lanes(), longest_for_warp(), longest_for_block()}; }
};

using int_pairs = sorts<int, unsigned>;
using wide_pairs = sorts<double, std::uint64_t>;
using half_pairs = sorts<__half, unsigned char>;
using byte_keys = sorts<signed char, no_value>;
#define ALL_SORTS int_pairs, wide_pairs, half_pairs, byte_keys

TEST_CASE_TEMPLATE("every path takes any shape that it can hold", S, ALL_SORTS) {
  std::uint64_t seed = sizeof(typename S::keys::bits) * 1000;
  for (const layout& at : layouts(static_cast<unsigned>(seed), 15)) S::check_paths(at, seed += 4);
}

TEST_CASE_TEMPLATE("every path, on both sides of each capacity", S, ALL_SORTS) {
  std::uint64_t seed = 0;
  std::vector<int> edges = S::edges();
  edges.insert(edges.end(), {64, 128, 256, 2048, S::ranks::max_chunk});
  for (const int edge : edges) {
    for (const int length : {edge, edge + 1}) S::check_paths({{1 + length % 3, length, length + 3}, 1}, seed += 4);
  }
}

TEST_CASE_TEMPLATE("long rows have full tiles, and more of them than there are blocks", S, ALL_SORTS) {
  archpolicy::device gpu;
  REQUIRE_OK(archpolicy::current_device(gpu));
  S::template check_path<typename S::radix>({gpu.sm_count * S::tile() + 1, 1}, 11);
  S::template check_path<typename S::radix>({{5 * gpu.sm_count, 300}, 0}, 12);
  S::template check_path<typename S::ranks>({300'001, 0}, 13);
}

TEST_CASE_TEMPLATE("segments of every length, in any order", S, ALL_SORTS) {
  for (unsigned seed = 0; seed < 6; ++seed) S::check_segments(make_segments(seed, 60, 14, S::edges()), seed);
  for (unsigned seed = 6; seed < 10; ++seed) S::check_segments(make_segments(seed, 1 << 2 * (seed - 6), 3), seed);
  S::check_segments(make_segments(10, 20'000, 6), 10);
  S::check_segments(make_segments(11, 300'000, 1), 11);
  S::check_segments(make_segments(12, 0, 1), 12);
}

TEST_CASE("segments on both sides of one for each resident warp") {
  archpolicy::device gpu;
  REQUIRE_OK(archpolicy::current_device(gpu));
  for (const int warps : {8, 16, 32}) {
    for (const int more : {0, 1})
      int_pairs::check_segments(make_segments(warps + more, warps * gpu.sm_count + more - 3, 7, {9000}), warps);
  }
}

TEST_CASE_TEMPLATE("sanitize: each path and the segments", S, int_pairs, wide_pairs) {
  S::check_paths({{5, 40, 43}, 1}, 1);
  S::check_paths({{2, 300}, 0}, 5);
  S::check_paths({{1, 4500}, 3}, 9);
  S::check_segments(make_segments(1, 20, 8, S::edges()), 13);
  S::check_segments(make_segments(2, 5000, 4, S::edges()), 14);
}

TEST_CASE("sanitize: keys of one digit, and full tiles") {
  byte_keys::check_path<byte_keys::ranks>({1000, 0}, 1);
  archpolicy::device gpu;
  REQUIRE_OK(archpolicy::current_device(gpu));
  byte_keys::check_path<byte_keys::radix>({gpu.sm_count * byte_keys::tile() + 1, 0}, 11);
}

}  // namespace test
