// Both paths of the calls by key against a sequential reference, and their public calls.
#include <archpolicy/by_key.cuh>

#include "support/replays.cuh"
#include "support/runs.cuh"

namespace {

using namespace archpolicy;
using namespace test;
namespace keyed = detail::by_key;

template <class Job>
bool run_on(bool on_grid, const Job& job) {
  return on_grid ? run_tiled<keyed::by_key_grid<Job>>(job) : run_tiled<keyed::by_key_block<Job>>(job);
}

template <class Key, class T, class Op, bool Wraps = false, class Make>
void check_reduce(const std::vector<int>& lengths, Make make) {
  constexpr bool counts = std::is_same_v<Make, detail::ones>;
  int turn = 0;
  for (const int n : lengths) {
    const int from = ++turn % 2 == 0 ? 0 : turn % 17;
    INFO("length ", n, ", turn ", turn);
    const auto keys = runs_of<Key>(from + n, turn);
    const auto values = generate<T>(n, [&](std::size_t i) {
      if constexpr (counts) {
        return make[i];
      } else {
        return make(i);
      }
    });
    const std::vector<Key> no_keys(n + 1, 120);
    std::vector<Key> run_keys = no_keys;
    std::vector<T> totals(n + 1);
    int runs = 0;
    for (int i = 0; i < n; ++i) {
      const bool is_head = i == 0 || keys[from + i - 1] != keys[from + i];
      runs += is_head;
      run_keys[runs] = keys[from + i];
      totals[runs] = is_head ? values[i] : Op{}(totals[runs], values[i]);
    }

    const buffer<Key> own_keys(keys);
    const buffer<T> in(values);
    for (const bool on_grid : {false, true}) {
      const buffer<Key> keys_out(no_keys);
      const buffer<T> out(std::vector<T>(n + 1));
      const buffer<int> count(1);
      const auto job =
          keyed::make_keyed<T>(as_iterator<Wraps>(own_keys.get() + from),
                               std::get<counts>(std::tuple(as_iterator<Wraps>(in.get()), detail::ones{})),
                               keyed::runs_to(keys_out.get() + 1, as_iterator<Wraps>(out.get() + 1), count.get()), n,
                               detail::is_equal{}, detail::make_segmented_scan<T>(Op{}));
      if (!run_on(on_grid, job)) continue;
      CAPTURE(on_grid);
      CHECK(count.read()[0] == runs);
      CHECK(first_difference(keys_out.read(), run_keys) == -1);
      CHECK(first_difference(out.read(), totals) == -1);
    }
  }
}

// The turns are inclusive or exclusive, and the output is apart, replaces the values, or replaces the keys.
template <class T, class Op, class Make>
void check_scan(const std::vector<int>& lengths, Make make, T init) {
  int turn = 0;
  for (const int n : lengths) {
    const bool is_exclusive = ++turn % 5 < 2;
    const int from = turn % 7;
    INFO("length ", n, ", turn ", turn);
    const auto keys = runs_of<T>(from + n, turn);
    const auto values = generate<T>(from + n, make);
    std::vector<T> expected = turn % 4 == 0 ? keys : values;
    T total{};
    for (int i = from; i < from + n; ++i) {
      const bool is_head = i == from || keys[i - 1] != keys[i];
      const T before = is_head ? init : total;
      total = is_head && !is_exclusive ? values[i] : Op{}(before, values[i]);
      expected[i] = is_exclusive ? before : total;
    }
    for (const bool on_grid : {false, true}) {
      const buffer<T> own_keys(keys), in(values), apart(values);
      const buffer<T>& out = turn % 4 == 0 ? own_keys : turn % 4 == 1 ? in : apart;
      const auto job = keyed::make_keyed<T>(
          own_keys.get() + from, in.get() + from, keyed::items_to(out.get() + from, is_exclusive), n,
          detail::is_equal{},
          is_exclusive ? detail::make_segmented_scan<T>(Op{}, init) : detail::make_segmented_scan<T>(Op{}));
      CAPTURE(on_grid);
      if (run_on(on_grid, job)) CHECK(first_difference(out.read(), expected) == -1);
    }
  }
}

void check_kinds(const std::vector<int>& lengths) {
  check_reduce<int, float, plus>(lengths, exact_item<float>);
  check_reduce<std::int8_t, int, plus>(lengths, detail::ones{});
  check_reduce<std::int64_t, interval, join, true>(lengths, interval::item);
  check_scan<std::uint32_t, compose>(lengths, compose::item, 0x30005);
  check_scan<std::uint64_t, plus>(lengths, exact_item<std::uint64_t>, 7);
}

TEST_CASE("reduce and scan by key join each run in order") { check_kinds(lengths_up_to(22, 3)); }

TEST_CASE("sanitize: by key") { check_kinds({0, 1, 700, 5001, 40003, 90001, 70000}); }

TEST_CASE("a sum by key has the same bits on every run, also while most SMs are held") {
  constexpr int n = 3'000'000;
  const buffer<int> keys(runs_of<int>(n, 4));
  const buffer<float> in(generate<float>(n, mixed_magnitude));
  const buffer<float> out(n);
  check_replays(out, 20, [&](void* data, std::size_t& bytes, cudaStream_t stream) {
    return inclusive_scan_by_key(data, bytes, keys.get(), in.get(), out.get(), n, plus{}, stream);
  });
}

struct high_bits {
  __device__ int operator[](std::int64_t i) const { return static_cast<int>((i + (std::int64_t{1} << 32) - 3) >> 33); }
};

TEST_CASE("a run may be longer than 2^32") {
  constexpr std::int64_t first = (std::int64_t{1} << 32) + 3;
  const buffer<int> keys(2);
  const buffer<std::int64_t> lengths(2), count(1);
  REQUIRE_OK(run_length_encode(high_bits{}, keys.get(), lengths.get(), count.get(), first + 9));
  CHECK(count.read()[0] == 2);
  CHECK(keys.read() == std::vector<int>{0, 1});
  CHECK(lengths.read() == std::vector<std::int64_t>{first, 9});
}

TEST_CASE("the public calls by key, and what they refuse") {
  const buffer<int> keys(std::vector<int>{4, 4, 0, 4}), keys_out(4), count(1);
  const buffer<float> in(std::vector<float>{1, 2, 3, 4}), out(4);
  REQUIRE_OK(exclusive_scan_by_key(keys.get(), in.get(), out.get(), 4, plus{}, 10));
  CHECK(out.read() == std::vector<float>{10, 11, 10, 10});
  REQUIRE_OK(reduce_by_key(keys.get(), in.get(), keys_out.get(), out.get(), count.get(), 4, plus{}));
  CHECK(out.read() == std::vector<float>{3, 3, 4, 10});
  CHECK(count.read()[0] == 3);
  CHECK(contains(inclusive_scan_by_key(keys.get(), in.get(), in.get() + 1, 3, plus{}).message(), "not item for item"));
  CHECK(contains(inclusive_scan_by_key(keys.get(), in.get(), out.get(), -2, plus{}).message(), "length is -2"));
}

}  // namespace
