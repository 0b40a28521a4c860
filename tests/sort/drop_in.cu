// Every form of the three sorting classes, and Thrust's sorts, against stock CUB, bit for bit.
#include <archpolicy/cub/device_radix_sort.cuh>
#include <archpolicy/cub/device_segmented_radix_sort.cuh>
#include <archpolicy/cub/device_segmented_sort.cuh>
#include <archpolicy/thrust.cuh>

#include "inputs.cuh"

namespace {

using namespace test;
namespace tuned = archpolicy::tuned;

// Pairs have float keys, whose NaNs and zeros have an order. Keys alone are signed and wide.
using lone_key = long long;

enum class form { pointers, buffers, in_place };

template <class Key>
struct outcome {
  std::vector<Key> keys;
  std::vector<int> values;
};

// `sort(temp, bytes, arrays...)` gets the arrays in one of CUB's forms. The outputs start as copies of the inputs, so
// that a gap looks the same on either side of a `DoubleBuffer`.
template <class Key, class Sort>
outcome<Key> run(const std::vector<Key>& keys, form how, Sort sort) {
  const auto values = make_values<int>(keys.size());
  const buffer<Key> keys_in(keys), keys_out(keys);
  const buffer<int> values_in(values), values_out(values);
  cub::DoubleBuffer<Key> key_buffers(keys_in.get(), keys_out.get());
  cub::DoubleBuffer<int> value_buffers(values_in.get(), values_out.get());
  if (how != form::buffers) key_buffers.selector = value_buffers.selector = how == form::pointers ? 1 : 0;
  std::size_t bytes = 0;
  const auto call = [&](void* temp) {
    if constexpr (std::is_same_v<Key, lone_key>) {
      return how == form::buffers ? sort(temp, bytes, key_buffers)
                                  : sort(temp, bytes, keys_in.get(), key_buffers.Current());
    } else {
      return how == form::buffers
                 ? sort(temp, bytes, key_buffers, value_buffers)
                 : sort(temp, bytes, keys_in.get(), key_buffers.Current(), values_in.get(), value_buffers.Current());
    }
  };
  REQUIRE_OK(call(nullptr));
  const buffer<unsigned char> temp(bytes);
  REQUIRE_OK(call(temp.get()));
  if (how == form::pointers) CHECK(first_difference(keys_in.read(), keys) == -1);
  return {(key_buffers.selector == 0 ? keys_in : keys_out).read(),
          (value_buffers.selector == 0 ? values_in : values_out).read()};
}

// CUB forbids a sort in place, but often gets it right, so ours must.
template <class Key, class Ours, class Stock>
void compare(const std::vector<Key>& keys, bool is_own, Ours ours, Stock stock) {
  const auto expected = run(keys, form::pointers, stock);
  for (const form how : {form::pointers, form::buffers, form::in_place}) {
    if (how == form::in_place && !is_own) continue;
    CAPTURE(how);
    const auto found = run(keys, how, ours);
    CHECK(first_difference(found.keys, expected.keys) == -1);
    CHECK(first_difference(found.values, expected.values) == -1);
    CHECK(contains(tuned::explain().c_str(), is_own ? "route archpolicy" : "route CUB"));
  }
}

using own = tuned::with<tuned::own_kernels>;

// Compares `own::CLASS::NAME` with `cub::STOCK`. The last arguments follow the arrays.
#define COMPARE_WITH(STOCK, CLASS, NAME, KEYS, IS_OWN, ...)           \
  compare(                                                            \
      KEYS, IS_OWN,                                                   \
      [&](void* temp, std::size_t& bytes, auto&&... arrays) {         \
        return own::CLASS::NAME(temp, bytes, arrays..., __VA_ARGS__); \
      },                                                              \
      [&](void* temp, std::size_t& bytes, auto&&... arrays) {         \
        return cub::STOCK(temp, bytes, arrays..., __VA_ARGS__);       \
      })
#define COMPARE(CLASS, NAME, ...) COMPARE_WITH(CLASS::NAME, CLASS, NAME, __VA_ARGS__)

// Every other seed has all bits.
template <class Key>
std::pair<int, int> make_bits(std::uint64_t seed) {
  constexpr int all = 8 * sizeof(Key);
  const int end = 1 + static_cast<int>(mix(seed) % all);
  return seed % 2 == 0 ? std::pair{0, all} : std::pair{static_cast<int>(mix(~seed) % end), end};
}

TEST_CASE("DeviceRadixSort") {
  std::uint64_t seed = 0;
  for (const int count : {0, 1, 33, 1000, 4096, 4097, 20'001, 70'000, 300'001, 1'500'001}) {
    for (int turn = 0; turn < (count < 100'000 ? 6 : 2); ++turn) {
      INFO("count ", count, ", seed ", seed);
      const auto floats = make_keys<float>(count, seed);
      const auto integers = make_keys<lone_key>(count, seed);
      const auto some = make_bits<float>(seed);
      const auto more = make_bits<lone_key>(seed);
      COMPARE(DeviceRadixSort, SortPairs, floats, true, count, some.first, some.second);
      COMPARE(DeviceRadixSort, SortPairsDescending, floats, some.second - some.first == 32, count, some.first,
              some.second);
      COMPARE(DeviceRadixSort, SortKeys, integers, true, count, more.first, more.second);
      COMPARE(DeviceRadixSort, SortKeysDescending, integers, true, count, more.first, more.second);
      ++seed;
    }
  }
}

// An odd count of digits changes the side on which a `DoubleBuffer` ends.
TEST_CASE("an array that is long enough to be sampled") {
  constexpr int count = 1 << 23;
  const auto integers = generate<lone_key>(count, [](std::size_t i) { return static_cast<lone_key>(mix(i)); });
  COMPARE(DeviceRadixSort, SortKeysDescending, integers, true, count, 0, 64);
  COMPARE(DeviceRadixSort, SortKeys, integers, true, count, 3, 58);
}

TEST_CASE("an array of pairs takes the route of its line") {
  constexpr auto cubs = archpolicy::cub_detail::line_for("sort", "pairs", sizeof(float), code).cub;
  constexpr int limit = std::min(cubs.from, 1LL << 23);
  for (const int count : {std::max(limit - 1, 1), std::max(limit, 1)}) {
    compare(
        make_keys<float>(count, 1), !cubs.has(count),
        [&](void* temp, std::size_t& bytes, auto&&... arrays) {
          return tuned::DeviceRadixSort::SortPairs(temp, bytes, arrays..., count);
        },
        [&](void* temp, std::size_t& bytes, auto&&... arrays) {
          return cub::DeviceRadixSort::SortPairs(temp, bytes, arrays..., count);
        });
  }
}

TEST_CASE("Thrust's sorts, under both policies") {
  for (const int count : {1, 4096, 4097, 100'001}) {
    CAPTURE(count);
    const auto floats = make_keys<float>(count, count);
    const buffer<float> keys(floats);
    const buffer<int> values(make_values<int>(count));
    thrust::stable_sort_by_key(archpolicy::par.with<tuned::own_kernels>(), keys.get(), keys.get() + count,
                               values.get());
    CHECK(contains(tuned::explain().c_str(), "route archpolicy"));
    const auto expected = run(floats, form::pointers, [&](void* temp, std::size_t& bytes, auto&&... arrays) {
      return cub::DeviceRadixSort::SortPairs(temp, bytes, arrays..., count);
    });
    CHECK(first_difference(keys.read(), expected.keys) == -1);
    CHECK(first_difference(values.read(), expected.values) == -1);

    auto integers = make_keys<lone_key>(count, count);
    const buffer<lone_key> lone(integers);
    thrust::sort(archpolicy::par_nosync.with<tuned::own_kernels>(), lone.get(), lone.get() + count,
                 cuda::std::greater<>{});
    CHECK(contains(tuned::explain().c_str(), "route archpolicy"));
    std::sort(integers.rbegin(), integers.rend());
    CHECK(first_difference(lone.read(), integers) == -1);
  }
}

TEST_CASE("the scratch for a long array serves every shorter one, and fewer bits") {
  constexpr int most = 700'001;
  const buffer<lone_key> in(make_keys<lone_key>(most, 1)), out(most);
  for (int longest = most; longest > 0; longest /= 3) {
    std::size_t bytes = 0;
    cub::DoubleBuffer<lone_key> keys(in.get(), out.get());
    REQUIRE_OK(tuned::DeviceRadixSort::SortKeys(nullptr, bytes, keys, longest));
    const buffer<unsigned char> temp(bytes);
    for (int count = longest; count > 0; count = count * 3 / 4) {
      for (const int bits : {8, 16, 64})
        CHECK(tuned::DeviceRadixSort::SortKeys(temp.get(), bytes, keys, count, 0, bits) == cudaSuccess);
    }
    REQUIRE_OK(cudaDeviceSynchronize());
  }
}

TEST_CASE("the segmented sorts") {
  for (unsigned seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    const segment_list parts = make_segments(seed, seed < 8 ? 50 : 2000, seed < 8 ? 15 : 9);
    const buffer<int> begins(parts.begins), ends(parts.ends);
    auto floats = make_keys<float>(parts.items, seed);
    const auto integers = make_keys<lone_key>(parts.items, seed);
    const auto some = make_bits<float>(seed / 2);
    const auto more = make_bits<lone_key>(seed / 2);
#define SEGMENTS parts.items, static_cast<int>(begins.size()), begins.get(), ends.get()
    COMPARE(DeviceSegmentedRadixSort, SortPairs, floats, true, SEGMENTS, some.first, some.second);
    COMPARE(DeviceSegmentedRadixSort, SortPairsDescending, floats, true, SEGMENTS, some.first, some.second);
    COMPARE(DeviceSegmentedRadixSort, SortKeys, integers, true, SEGMENTS, more.first, more.second);
    COMPARE(DeviceSegmentedRadixSort, SortKeysDescending, integers, true, SEGMENTS, more.first, more.second);

    // CUB compares the keys of short segments, so there a NaN has no place.
    std::replace_if(
        floats.begin(), floats.end(), [](float key) { return std::isnan(key); }, -0.0f);
    COMPARE(DeviceSegmentedSort, SortPairs, floats, true, SEGMENTS);
    COMPARE(DeviceSegmentedSort, StableSortPairs, floats, true, SEGMENTS);
    // CUB's two classes agree on such keys, and each further form of this one takes ten seconds to compile.
    COMPARE_WITH(DeviceSegmentedRadixSort::SortPairsDescending, DeviceSegmentedSort, SortPairsDescending, floats, true,
                 SEGMENTS);
    COMPARE_WITH(DeviceSegmentedRadixSort::SortPairsDescending, DeviceSegmentedSort, StableSortPairsDescending, floats,
                 true, SEGMENTS);
    COMPARE_WITH(DeviceSegmentedRadixSort::SortKeys, DeviceSegmentedSort, SortKeys, integers, true, SEGMENTS);
    COMPARE_WITH(DeviceSegmentedRadixSort::SortKeys, DeviceSegmentedSort, StableSortKeys, integers, true, SEGMENTS);
    COMPARE_WITH(DeviceSegmentedRadixSort::SortKeysDescending, DeviceSegmentedSort, SortKeysDescending, integers, true,
                 SEGMENTS);
    COMPARE_WITH(DeviceSegmentedRadixSort::SortKeysDescending, DeviceSegmentedSort, StableSortKeysDescending, integers,
                 true, SEGMENTS);

    const auto by_cub = [&](void* temp, std::size_t& bytes, auto&&... arrays) {
      return tuned::with<tuned::cub_kernels>::DeviceSegmentedSort::SortPairs(temp, bytes, arrays..., SEGMENTS);
    };
    compare(floats, false, by_cub, [&](void* temp, std::size_t& bytes, auto&&... arrays) {
      return own::DeviceSegmentedSort::SortPairs(temp, bytes, arrays..., SEGMENTS);
    });
#undef SEGMENTS
  }
}

}  // namespace
