// The sample sort, on keys that take each of its ways.
#include "reference.cuh"
#include "support/replays.cuh"

namespace sample_sort_test {

using namespace test;
namespace detail = archpolicy::detail;
namespace sample_sort = detail::sample_sort;
namespace sort = detail::sort;

constexpr int skewed_kinds = 10;

std::uint64_t skewed_bits(int kind, std::uint64_t i, std::uint64_t count) {
  const std::uint64_t any = mix(count + i);
  const std::uint64_t kinds[skewed_kinds] = {
      any,
      mix(any % 16),
      mix(any % (count / 64 + 1)),
      any >> mix(any) % 64,                      // Crowded at every scale.
      mix(any % 300) << 16 | any >> 48,          // In clusters, within which the codes tie.
      any & 0x8001000100010001,                  // Clusters of clusters, which a block merges.
      i % 1000 == 0 ? any : 0x8000000000000000,  // As a float it is -0.
      i * 0x100000001,
      ~i * 0x100000001,
      77};
  return kinds[kind];
}

// It has no rival. With `Upsets`, its atomics rank the items in the wrong order, so that only the repair keeps it
// stable.
template <class Keys, class Value, bool Upsets>
struct lone_job : sample_sort::job<sort::key_order<Keys>, sample_sort::columns<typename Keys::bits*, Value*>> {
  static constexpr bool upsets_ranks = Upsets;
};

template <class Key, class Value, bool Upsets>
struct sampled {
  using keys = sort::keys_of<Key>;
  using word = sort::word_for<Value>;
  using job = lone_job<keys, word, Upsets>;

  // `max_fan` bounds the children of a part, so a small one forces many levels.
  static void check(int kind, int count, int max_fan, std::uint64_t seed) {
    INFO("kind ", kind, " of ", count, ", fan to ", max_fan);
    check_sort<Key, Value>(
        rows_of({count, 0}),
        generate<Key>(count, [&](std::size_t i) { return from_bits<Key>(skewed_bits(kind, i, count)); }), seed,
        [&](void* data, std::size_t& bytes, Key* keys_in, Key* keys_out, Value* values_in, Value* values_out,
            const sort_options& options) {
          const auto in = sort::as_arrays<keys, word>(keys_in, values_in);
          const auto out = sort::as_arrays<keys, word>(keys_out, values_out);
          const job args{{sort::key_order<keys>::template of<Key>(options.descending, options.begin_bit,
                                                                  sort::end_bit_of<Key>(options)),
                          {in.keys, in.values},
                          {out.keys, out.values},
                          {}}};
          detail::scratch memory(data, bytes);
          return detail::run_path<sample_sort::path<job>>(batch(count), args, {memory, nullptr, {{}, max_fan}});
        });
  }
};

#define SAMPLED sampled<std::int64_t, std::uint16_t, true>, sampled<double, no_value, false>

TEST_CASE_TEMPLATE("numbers of any kind, with any count of levels, and with ranks that need the repair", S, SAMPLED) {
  std::uint64_t seed = 0;
  for (int kind = 0; kind < skewed_kinds; ++kind) {
    for (const int count : {1, 33, 9000, 70'001, 280'000}) S::check(kind, count + kind, 0, ++seed);
    S::check(kind, 150'000, 2 + kind % 3, ++seed);
  }
}

TEST_CASE_TEMPLATE("sanitize: the sample sort of numbers", S, SAMPLED) {
  for (const int kind : {0, 2, 3, 5}) S::check(kind, 40'000, kind, kind);
}

// `seal` tells an item of the input from any other bits.
template <int Words>
struct record {
  unsigned high, low, seal, rest[Words - 3];
};

template <class Record>
Record record_of(std::uint64_t key, unsigned position) {
  const auto high = static_cast<unsigned>(key >> 32);
  return {high, static_cast<unsigned>(key), ~high ^ position, {position}};
}

enum class answer { less, less_or_equal, always, at_random };

struct by_record {
  answer kind;
  int* saw_stranger;

  template <class Record>
  __host__ __device__ bool operator()(const Record& a, const Record& b) const {
    if (a.seal != (~a.high ^ a.rest[0]) || b.seal != (~b.high ^ b.rest[0])) *saw_stranger = 1;
    if (kind == answer::always) return true;
    if (kind == answer::at_random) return (a.seal * 0x9e3779b1 + b.seal) * 0x85ebca6b >> 31 != 0;
    return a.high != b.high ? a.high < b.high : a.low < b.low || (kind == answer::less_or_equal && a.low == b.low);
  }
};

// The arrays start one word into their buffers, so that no access can be wider than the type's alignment.
template <class T>
class shifted {
 public:
  shifted(const std::vector<T>& items, int words)
      : count_(items.size()), words_(words), all_(count_ * sizeof(T) / 4 + words) {
    REQUIRE_OK(cudaMemcpy(get(), items.data(), count_ * sizeof(T), cudaMemcpyDefault));
  }

  T* get() const { return reinterpret_cast<T*>(all_.get() + words_); }
  std::vector<T> read() const {
    std::vector<T> items(count_);
    REQUIRE_OK(cudaMemcpy(items.data(), get(), count_ * sizeof(T), cudaMemcpyDefault));
    return items;
  }

 private:
  std::size_t count_;
  int words_;
  buffer<unsigned> all_;
};

template <class Key, class Value>
struct compared {
  static void check(int kind, int count, answer how) {
    INFO("kind ", kind, " of ", count, ", answers ", how);
    const auto keys =
        generate<Key>(count, [&](std::size_t i) { return record_of<Key>(skewed_bits(kind, i, count), i); });
    const auto values = generate<Value>(count, [](std::size_t i) { return record_of<Value>(mix(i), i); });
    const shifted<Key> keys_in(keys, kind % 2), other_keys(keys, 0);
    const shifted<Value> values_in(values, kind % 2), other_values(values, 0);
    const auto& keys_out = kind % 3 == 0 ? keys_in : other_keys;
    const auto& values_out = kind % 3 == 0 ? values_in : other_values;
    const buffer<int> saw_stranger(std::vector<int>{0});
    std::size_t bytes = 0;
    const auto run = [&](void* data) {
      return archpolicy::sort_pairs(data, bytes, keys_in.get(), keys_out.get(), values_in.get(), values_out.get(),
                                    count, by_record{how, saw_stranger.get()});
    };
    REQUIRE_OK(run(nullptr));
    const buffer<unsigned char> scratch(bytes);
    REQUIRE_OK(run(scratch.get()));
    CHECK(saw_stranger.read()[0] == 0);

    // Under any answers, each item is there once, with its value.
    const auto found = keys_out.read();
    auto order = generate<int>(count, [&](std::size_t i) { return static_cast<int>(found[i].rest[0] % count); });
    CHECK(first_difference(found, permuted(keys, order, keys)) == -1);
    CHECK(first_difference(values_out.read(), permuted(values, order, values)) == -1);
    auto expected = generate<int>(count, [](std::size_t i) { return static_cast<int>(i); });
    if (int never = 0; how == answer::less) {
      std::stable_sort(expected.begin(), expected.end(), [&](int a, int b) {
        return by_record{how, &never}(keys[a], keys[b]);
      });
    } else {
      std::sort(order.begin(), order.end());
    }
    CHECK(first_difference(order, expected) == -1);
  }
};

// The second has the widest items that move with their keys, and the third has values that move by their positions.
#define COMPARED compared<record<4>, record<4>>, compared<record<16>, record<4>>, compared<record<5>, record<9>>

TEST_CASE_TEMPLATE("a comparator sorts stably, and sees only the user's items", C, COMPARED) {
  for (int kind = 0; kind < skewed_kinds; ++kind) {
    for (const int count : {0, 1, 513, 9000, 70'001}) C::check(kind, count + (count > 1 ? kind : 0), answer::less);
  }
  for (const int kind : {0, 1}) C::check(kind, 400'000, answer::less);
}

TEST_CASE_TEMPLATE("a comparator that is no strict weak order loses no item", C, COMPARED) {
  for (const answer how : {answer::less_or_equal, answer::always, answer::at_random}) {
    for (const int kind : {0, 1, 9}) {
      for (const int count : {700, 150'000}) C::check(kind, count, how);
    }
  }
}

TEST_CASE_TEMPLATE("sanitize: the sort by a comparator", C, COMPARED) {
  for (const int kind : {0, 1}) C::check(kind, 12'000, answer::less);
}

TEST_CASE("the sort by a comparator names a bad argument") {
  const buffer<record<4>> items(10);
  const auto refusal = [&](record<4>* out, std::int64_t length) -> std::string {
    return archpolicy::sort_pairs(items.get(), out, items.get() + 5, items.get() + 5, length, by_record{}).message();
  };
  CHECK(refusal(items.get(), -1).find("length is -1") != std::string::npos);
  CHECK(refusal(nullptr, 4).find("keys_out is null") != std::string::npos);
  CHECK(refusal(items.get() + 1, 4).find("overlaps") != std::string::npos);
}

TEST_CASE("the scratch for a length serves every shorter one") {
  using path = sample_sort::path<lone_job<sort::keys_of<double>, no_value, false>>;
  for (const int items : {1, 3, 9, 13}) {
    const path::policy tile{items, 1, false};
    std::size_t most = 0;
    for (std::int64_t length = 1; length < sample_sort::longest; length += length / 50 + 1) {
      detail::scratch_layout exact;
      path::add_tables(exact, tile, length);
      most = std::max(most, exact.bytes());
      REQUIRE(most <= path::table_bytes_up_to(tile, length));
    }
  }
}

bool lacks_sample_path() { return std::string_view(ARCHPOLICY_TEST_TARGET).substr(0, 5) != "sm_90"; }

// Keys that the sample leaves to the radix passes, and keys that it keeps.
TEST_CASE("a long array is sampled, and ends while another stream holds most SMs" *
          doctest::skip(lacks_sample_path())) {
  constexpr int count = 1 << 23;
  const buffer<double> sorted(count);
  const buffer<std::uint64_t> indices(count);
  for (const int kind : {0, 1, 9}) {
    CAPTURE(kind);
    const auto keys = generate<double>(count, [&](std::size_t i) {
      return static_cast<double>(static_cast<std::int64_t>(skewed_bits(kind, i, count)));
    });
    const buffer<double> in(keys);
    check_replays(indices, 2, [&](void* data, std::size_t& bytes, cudaStream_t stream) {
      const auto outcome =
          archpolicy::sort_indices(data, bytes, in.get(), sorted.get(), indices.get(), count, {}, stream);
      if (data != nullptr) CHECK(std::string_view(outcome.explain()).find("sort_sample") != std::string_view::npos);
      return outcome;
    });
    const auto found = sorted.read();
    const auto from = indices.read();
    int wrong = 0;
    for (int i = 0; i < count; ++i) {
      const bool follows = i == 0 || std::pair(found[i - 1], from[i - 1]) < std::pair(found[i], from[i]);
      wrong += follows && from[i] < count && keys[from[i]] == found[i] ? 0 : 1;
    }
    CHECK(wrong == 0);
  }
}

constexpr std::uint64_t huge_count = (std::uint64_t{1} << 32) + 77;

__global__ void fill_huge(std::uint64_t* keys) {
  for (std::uint64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < huge_count; i += gridDim.x * blockDim.x)
    keys[i] = i * 0x9e3779b97f4a7c15;
}

// The inverse of that factor gives each key's position, so keys that rise and are all of the input are right.
__global__ void check_huge(const std::uint64_t* keys, int* is_wrong) {
  for (std::uint64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < huge_count; i += gridDim.x * blockDim.x) {
    if (keys[i] * 0xf1de83e19937733d >= huge_count || (i > 0 && keys[i - 1] >= keys[i])) *is_wrong = 1;
  }
}

TEST_CASE("more than 2^32 keys" * doctest::skip()) {
  std::size_t free = 0;
  std::size_t all = 0;
  REQUIRE_OK(cudaMemGetInfo(&free, &all));
  if (free < 17 * huge_count) skip("it needs 68 GiB");
  const buffer<std::uint64_t> keys(huge_count);
  const buffer<int> is_wrong(std::vector<int>{0});
  fill_huge<<<2048, 512>>>(keys.get());
  const auto outcome = archpolicy::sort_keys(keys.get(), keys.get(), huge_count);
  REQUIRE_OK(outcome);
  CHECK((std::string_view(outcome.explain()).find("sort_sample") == std::string_view::npos) == lacks_sample_path());
  check_huge<<<2048, 512>>>(keys.get(), is_wrong.get());
  CHECK(is_wrong.read()[0] == 0);
}

}  // namespace sample_sort_test
