// Scans over segments against a sequential reference.
#include <archpolicy/scan.cuh>

#include "support/replays.cuh"
#include "support/runs.cuh"

namespace {

using namespace archpolicy;
using namespace test;

enum class form { inclusive, from_init, exclusive };

// Every other list is scanned in place. The gaps must keep what they held.
template <class T, class Op, class Offset = int, bool Wraps = false, class Make>
void check_scan(const std::vector<segment_list>& lists, Make make, form how, T init = {}) {
  int turn = static_cast<int>(how);
  for (const segment_list& list : lists) {
    if (list.overlaps) continue;
    INFO(list.name, ", form ", static_cast<int>(how));
    const auto items = generate<T>(list.items, make);
    std::vector<T> expected = items;
    for (int s = 0; s < list.count(); ++s) {
      T total = init;
      for (int i = list.begins[s]; i < list.ends[s]; ++i) {
        const T before = total;
        total = how == form::inclusive && i == list.begins[s] ? items[i] : Op{}(total, items[i]);
        expected[i] = how == form::exclusive ? before : total;
      }
    }
    const buffer<T> apart(items), out(items);
    const auto from = as_iterator<Wraps>(++turn % 2 == 0 ? out.get() : apart.get());
    const auto to = as_iterator<Wraps>(out.get());
    const device_segments<Offset> at(list);
    const segments shape(list.count(), at.begins.get(), at.first_end);
    REQUIRE_OK(with_scratch([&](void* data, std::size_t& bytes) {
      if (how == form::inclusive) return inclusive_scan(data, bytes, from, to, shape, Op{});
      if (how == form::from_init) return inclusive_scan_init(data, bytes, from, to, shape, Op{}, init);
      return exclusive_scan(data, bytes, from, to, shape, Op{}, init);
    }));
    CHECK(first_difference(out.read(), expected) == -1);
  }
}

void check_kinds(const std::vector<segment_list>& lists) {
  for (const form how : {form::inclusive, form::from_init, form::exclusive}) {
    check_scan<float, plus>(lists, exact_item<float>, how, 2.0f);
    check_scan<std::uint32_t, compose, std::int64_t, true>(lists, compose::item, how, 0x30005);
  }
  check_scan<interval, join>(lists, interval::item, form::inclusive);
}

TEST_CASE("each segment is scanned in order") {
  check_kinds(segment_lists(1'000'003, true));
  check_kinds(segment_lists(9'001, true));
  check_scan<float, plus>(segment_lists(12'000'017, false), exact_item<float>, form::exclusive);
}

TEST_CASE("sanitize: a scan over segments") { check_kinds(segment_lists(20'011, false)); }

TEST_CASE("a scan of segments has the same bits on every run, also while most SMs are held") {
  const segment_list list = adjacent("", 0, 1000, [](int i) { return i % 100 == 0 ? 400'000 : i; });
  const buffer<float> in(generate<float>(list.items, mixed_magnitude)), out(list.items);
  const device_segments at(list);
  check_replays(out, 20, [&](void* data, std::size_t& bytes, cudaStream_t stream) {
    return inclusive_sum(data, bytes, in.get(), out.get(), segments(list.count(), at.begins.get()), stream);
  });
}

}  // namespace
