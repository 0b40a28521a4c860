// Reductions over segments against a sequential reference.
#include <archpolicy/reduce.cuh>

#include "support/replays.cuh"
#include "support/runs.cuh"

namespace {

using namespace archpolicy;
using namespace test;

template <class T, class Result, class Op, class Offset = int, bool Wraps = false, class Make>
void check_reduce(const std::vector<segment_list>& lists, Make make, Result init) {
  for (const segment_list& list : lists) {
    INFO(list.name);
    const auto items = generate<T>(list.items, make);
    std::vector<Result> expected(list.count(), init);
    for (int s = 0; s < list.count(); ++s) {
      for (int i = list.begins[s]; i < list.ends[s]; ++i) expected[s] = Op{}(expected[s], Result(items[i]));
    }
    const buffer<T> in(items);
    const buffer<Result> out(list.count());
    const device_segments<Offset> at(list);
    const segments shape(list.count(), as_iterator<Wraps>(at.begins.get()), as_iterator<Wraps>(at.first_end));
    REQUIRE_OK(with_scratch([&](void* data, std::size_t& bytes) {
      return reduce(data, bytes, as_iterator<Wraps>(in.get()), out.get(), shape, Op{}, init);
    }));
    CHECK(first_difference(out.read(), expected) == -1);
  }
}

// Few values, so that most segments have ties.
void check_extremes(const std::vector<segment_list>& lists) {
  for (const segment_list& list : lists) {
    INFO(list.name);
    const auto items =
        generate<short>(list.items, [](std::size_t i) { return static_cast<int>(mix(i) % 2000) / 7 - 99; });
    std::vector<short> most(list.count(), -32768);
    std::vector<int> first_most(list.count(), -1);
    std::vector<std::int64_t> first_least(list.count(), -1);
    for (int s = 0; s < list.count(); ++s) {
      if (list.ends[s] <= list.begins[s]) continue;
      const auto begin = items.begin() + list.begins[s], end = items.begin() + list.ends[s];
      most[s] = *std::max_element(begin, end);
      first_most[s] = static_cast<int>(std::max_element(begin, end) - begin);
      first_least[s] = std::min_element(begin, end) - begin;
    }
    const buffer<short> in(items), values(list.count());
    const buffer<int> indices(list.count());
    const buffer<std::int64_t> wide_indices(list.count());
    const device_segments at(list);
    const segments shape(list.count(), at.begins.get(), at.first_end);
    REQUIRE_OK(argmax(in.get(), values.get(), indices.get(), shape));
    REQUIRE_OK(argmin(in.get(), nullptr, wide_indices.get(), shape));
    CHECK(first_difference(values.read(), most) == -1);
    CHECK(first_difference(indices.read(), first_most) == -1);
    CHECK(first_difference(wide_indices.read(), first_least) == -1);
  }
}

void check_kinds(const std::vector<segment_list>& lists) {
  check_reduce<float, float, plus>(lists, exact_item<float>, 2.0f);
  check_reduce<std::int8_t, std::int64_t, plus, std::uint32_t>(lists, exact_item<std::int8_t>, 0);
  check_reduce<std::uint32_t, std::uint32_t, compose, std::int64_t, true>(lists, compose::item, 0x30005);
  check_extremes(lists);
}

TEST_CASE("each segment is reduced in order") {
  check_kinds(segment_lists(1'000'003, true));
  check_kinds(segment_lists(9'001, true));
  check_reduce<float, float, plus>(segment_lists(12'000'017, false), exact_item<float>, 0.0f);
}

TEST_CASE("sanitize: a reduce over segments") { check_kinds(segment_lists(30'011, false)); }

TEST_CASE("a sum of segments has the same bits on every run, also while most SMs are held") {
  const segment_list list = adjacent("", 0, 1000, [](int i) { return i % 100 == 0 ? 400'000 : i; });
  const buffer<float> in(generate<float>(list.items, mixed_magnitude)), out(list.count());
  const device_segments at(list);
  check_replays(out, 20, [&](void* data, std::size_t& bytes, cudaStream_t stream) {
    return sum(data, bytes, in.get(), out.get(), segments(list.count(), at.begins.get()), stream);
  });
}

TEST_CASE("segments may hold more than 2^32 items") {
  constexpr std::int64_t n = (std::int64_t{1} << 32) + 6;
  const buffer<std::int64_t> offsets(std::vector<std::int64_t>{0, n, n + 2});
  const buffer<std::uint64_t> out(2);
  REQUIRE_OK(sum(counter{0}, out.get(), segments(2, offsets.get())));
  CHECK(out.read() == std::vector<std::uint64_t>{std::uint64_t{n / 2} * (n - 1), 2 * n + 1});
}

TEST_CASE("what the host can check of segments is a status") {
  const buffer<float> in(2), out(2);
  const buffer<int> offsets(std::vector<int>{0, 0, 0});
  CHECK(contains(sum(in.get(), out.get(), segments(-1, offsets.get())).message(), "count of segments is -1"));
  CHECK(contains(sum(in.get(), out.get(), segments(1, offsets.get(), static_cast<int*>(nullptr))).message(),
                 "ends is null"));
  CHECK(contains(sum(in.get(), static_cast<float*>(nullptr), segments(1, offsets.get())).message(), "out is null"));
  REQUIRE_OK(sum(static_cast<float*>(nullptr), out.get(), segments(2, offsets.get())));
  CHECK(out.read() == std::vector<float>{0, 0});
}

}  // namespace
