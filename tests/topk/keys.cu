// The order and the key ranges, which need no GPU.
#include <doctest/doctest.h>

#include <archpolicy/topk/key_range.cuh>

#include <random>

#include "reference.cuh"

using namespace archpolicy::detail::topk;
using archpolicy::detail::bits_of;
using archpolicy::detail::word_of;

TEST_CASE_TEMPLATE("keys order items as the reference does, and give their bits back", T, float, double, __half,
                   __nv_bfloat16, std::int8_t, std::int32_t, std::uint64_t) {
  std::mt19937_64 random(1);
  std::vector<T> items(2000);
  for (T& item : items) item = test::from_bits<T>(random());
  for (int i = 0; i < 40; ++i) items[50 * i] = i % 2 == 0 ? test::padding<T>(i % 4 == 0) : T(i % 4 == 1 ? 0.0f : -0.0f);

  for (const bool smallest : {false, true}) {
    const direction<T> order(smallest);
    unique_key_of<T, unsigned> previous{};
    bool first = true;
    for (const std::int64_t position : test::best_positions(items.data(), 2000, 2000, smallest)) {
      const auto bits = static_cast<word_of<T>>(test::bits_of(items[position]));
      const unique_key_of<T, unsigned> item{static_cast<unsigned>(position), order.key(bits)};
      REQUIRE((first || previous < item));
      REQUIRE((order.loses_bits(item.key) || order.bits(item.key) == bits));
      // Sort and the arg reductions have a key of another form, with the same order.
      const auto key = archpolicy::detail::order_key<T>(bits);
      const auto previous_key = archpolicy::detail::order_key<T>(order.bits(previous.key));
      if (!first) REQUIRE((item.key == previous.key ? key == previous_key : (previous_key < key) == smallest));
      first = false;
      previous = item;
    }
  }
}

TEST_CASE("a short row of bool ends in a bool") {
  CHECK(direction<bool>(true).padding() == 1);
  CHECK(direction<bool>(false).padding() == 0);
}

TEST_CASE_TEMPLATE("a bin's range holds just that bin's items, and the search ends", T, __half, float, double) {
  using unique_key = unique_key_of<T, unsigned long long>;
  using range = key_range<T, unsigned long long>;
  std::mt19937_64 random(2);
  const auto any_size = [&] { return random() >> random() % 64; };

  for (int trial = 0; trial < 3000; ++trial) {
    const unsigned long long length = 1 + any_size() % (1ull << 48);
    const auto near = [&](unique_key to) {
      return unique_key{(to.position + any_size()) % length,
                        static_cast<bits_of<T>>(random() % 2 == 0 ? to.key + any_size() : to.key - any_size())};
    };
    unique_key item = near({0, static_cast<bits_of<T>>(random())});
    unique_key guess = near(item);
    if (guess < item) std::swap(item, guess);

    const range starts[] = {range::up_to(guess), range::everything(length), range::from_top(near(item).key, guess)};
    range current = starts[trial % 3];
    for (int round = 0; current.best < current.worst; ++round) {
      REQUIRE(round < 14);
      const unsigned bin = current.bin(item);
      REQUIRE(bin < bin_count);
      const range next = current.narrow(bin, length);
      REQUIRE(next.holds(item));
      for (const unique_key other : {near(item), near(next.best), near(next.worst), next.best, next.worst}) {
        REQUIRE(next.holds(other) == (current.holds(other) && current.bin(other) == bin));
        if (current.holds(other) && other < item) REQUIRE(current.bin(other) <= bin);
      }
      current = next;
    }
  }
}
