// A segment's result does not depend on which warps and blocks do it.
#include <archpolicy/reduce.cuh>
#include <archpolicy/scan.cuh>

#include "support/runs.cuh"

namespace {

using namespace archpolicy;
using namespace test;

// The copies of a row lie among so many short segments, at different alignments.
struct setting {
  int copies;
  int others;
};

template <bool Wraps>
void check_equal_rows(int length) {
  const auto row = generate<float>(length, mixed_magnitude);
  std::vector<float> first_sum;
  std::vector<float> first_scan;
  const int many = std::min(20'000, 8'000'000 / length);
  for (const setting each :
       {setting{1, 0}, setting{3, 100}, setting{5, 30'000}, setting{many, 0}, setting{many, 30'000}}) {
    INFO(each.copies, " rows of ", length, " among ", each.others);
    const int count = each.copies + each.others;
    const int every = count / each.copies;
    const auto is_copy = [&](int i) { return i % every == every / 2 && i / every < each.copies; };
    const segment_list list = adjacent("", 1, count, [&](int i) { return is_copy(i) ? length : mix(i) % 40; });
    auto items = generate<float>(list.items, mixed_magnitude);
    for (int i = 0; i < count; ++i) {
      if (is_copy(i)) std::copy(row.begin(), row.end(), items.begin() + list.begins[i]);
    }
    const buffer<float> in(items), sums(count), scans(list.items);
    const device_segments at(list);
    const segments shape(count, at.begins.get());
    REQUIRE_OK(sum(as_iterator<Wraps>(in.get()), sums.get(), shape));
    REQUIRE_OK(inclusive_sum(as_iterator<Wraps>(in.get()), scans.get(), shape));

    const auto all_sums = sums.read();
    const auto all_scans = scans.read();
    int differing = 0;
    for (int i = 0; i < count; ++i) {
      if (!is_copy(i)) continue;
      const std::vector<float> scan(all_scans.begin() + list.begins[i], all_scans.begin() + list.ends[i]);
      if (first_sum.empty()) first_sum = {all_sums[i]}, first_scan = scan;
      differing += first_difference({all_sums[i]}, first_sum) != -1 || first_difference(scan, first_scan) != -1;
    }
    CHECK(differing == 0);
  }
}

TEST_CASE("equal rows have equal bits, whatever their number and place") {
  for (const int length : {7, 64, 300, 513, 3000, 20'000, 70'001, 1'500'000}) {
    check_equal_rows<false>(length);
    check_equal_rows<true>(length);
  }
}

std::uint64_t sum_below(std::uint64_t end) { return end * (end - 1) / 2; }

// Item i is i. `helpers` is the blocks that share the long segments, or 0 for the usual.
void check_sums_of_indices(const std::vector<std::int64_t>& begins, const std::vector<std::int64_t>& ends,
                           int helpers) {
  using offsets = segments<const std::int64_t*>;
  using job = detail::reduce::segment_reducer<counter, std::uint64_t*, offsets, plus, detail::unchanged, std::uint64_t>;
  const buffer<std::int64_t> device_begins(begins), device_ends(ends);
  const buffer<std::uint64_t> out(begins.size());
  const offsets shape(begins.size(), device_begins.get(), device_ends.get());
  const job sums{{0}, out.get(), shape, detail::make_segmented_scan<std::uint64_t>(plus{}), {}, 0};
  REQUIRE_OK(with_scratch([&](void* data, std::size_t& bytes) {
    detail::scratch memory(data, bytes);
    return detail::run_path<detail::reduce::reduce_segments<job>>(batch(shape.count), sums,
                                                                  {memory, nullptr, {{}, helpers}});
  }));
  const auto expected =
      generate<std::uint64_t>(begins.size(), [&](std::size_t i) { return sum_below(ends[i]) - sum_below(begins[i]); });
  CHECK(first_difference(out.read(), expected) == -1);
}

TEST_CASE("the first block can do the split segments alone") {
  for (const int helpers : {1, 3}) check_sums_of_indices({0, 5, 700'000}, {3'000'000, 9, 1'000'001}, helpers);
}

TEST_CASE("a long segment is done wherever it lies among thousands of short ones, which it overlaps") {
  const auto begins = generate<std::int64_t>(3000, [](std::size_t i) { return 2 * i; });
  for (const std::size_t long_one : {0, 5, 11, 12, 2999}) {
    const auto end_of = [&](std::size_t i) { return 2 * i + (i == long_one ? 500'000 : 2); };
    check_sums_of_indices(begins, generate<std::int64_t>(begins.size(), end_of), 0);
  }
}

TEST_CASE("segments for which the lists have no room are done too") {
  const auto begins = generate<std::int64_t>(40'000, [](std::size_t i) { return i; });
  // The first and the last offset are near, so each of the 400 longest seems to need a split.
  check_sums_of_indices(
      begins, generate<std::int64_t>(begins.size(), [](std::size_t i) { return i + (i % 100 == 0 ? 90'000 : 3000); }),
      0);
}

}  // namespace
