// The sample path, on keys that take each of its ways.
#pragma once

#include "reference.cuh"
#include "support/replays.cuh"

namespace test {

namespace sort = archpolicy::detail::sort;

// It leaves no keys to the radix passes.
template <class Keys, class Value>
struct eager_sample : sort::sort_sample<Keys, Value> {
  __host__ __device__ static constexpr auto select(archpolicy::target t) {
    auto policy = sort::sort_sample<Keys, Value>::select(t);
    policy.radix_digits = -1;
    policy.radix_copies = 100;
    return policy;
  }
};

inline constexpr int skewed_kinds = 10;

inline std::uint64_t skewed_bits(int kind, std::uint64_t i, std::uint64_t count) {
  const std::uint64_t any = mix(count + i);
  const std::uint64_t kinds[skewed_kinds] = {
      any,
      mix(any % 16),
      mix(any % (count / 64 + 1)),
      any >> mix(any) % 64,                      // Crowded at every scale.
      mix(any % 300) << 16 | any >> 48,          // In clusters, within which the codes tie.
      any & 0x8181818181818181,                  // Clusters of clusters, which a block sorts by digits.
      i % 1000 == 0 ? any : 0x8000000000000000,  // As a float it is -0.
      i * 0x100000001,
      ~i * 0x100000001,
      77};
  return kinds[kind];
}

template <class Key, class Value>
struct sampled {
  using keys = sort::keys_of<Key>;
  using word = sort::word_for<Value>;

  // `max_fan` bounds the children of a part, so a small one forces levels that were not planned.
  static void check(int kind, int count, int max_fan, std::uint64_t seed) {
    INFO("kind ", kind, " of ", count, ", fan to ", max_fan);
    check_sort<Key, Value>(
        rows_of({count, 0}),
        generate<Key>(count, [&](std::size_t i) { return from_bits<Key>(skewed_bits(kind, i, count)); }), seed,
        [&](void* data, std::size_t& bytes, Key* keys_in, Key* keys_out, Value* values_in, Value* values_out,
            const sort_options& options) {
          const sort::job<keys, word> job{sort::key_order<keys>::template of<Key>(options.descending, options.begin_bit,
                                                                                  sort::end_bit_of<Key>(options)),
                                          sort::as_arrays<keys, word>(keys_in, values_in),
                                          sort::as_arrays<keys, word>(keys_out, values_out),
                                          {},
                                          false};
          archpolicy::detail::scratch memory(data, bytes);
          return archpolicy::detail::run_path<eager_sample<keys, word>>(sort::problem_of(count, job, memory.is_query()),
                                                                        job, {memory, nullptr, {{}, max_fan}});
        });
  }
};

static bool lacks_sample_path() { return std::string_view(ARCHPOLICY_TEST_TARGET).substr(0, 5) != "sm_90"; }

#define SAMPLED sampled<std::int64_t, unsigned>, sampled<double, no_value>

TEST_CASE_TEMPLATE("the sample path takes any keys, with any count of levels" * doctest::skip(lacks_sample_path()), S,
                   SAMPLED) {
  std::uint64_t seed = 0;
  for (int kind = 0; kind < skewed_kinds; ++kind) {
    for (const int count : {1, 33, 9000, 70'001, 280'000}) S::check(kind, count + kind, 0, ++seed);
    S::check(kind, 150'000, 2 + kind % 3, ++seed);
  }
}

TEST_CASE_TEMPLATE("sanitize: the sample path" * doctest::skip(lacks_sample_path()), S, SAMPLED) {
  for (const int kind : {0, 2, 3, 5}) S::check(kind, 20'000, kind, kind);
}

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

}  // namespace test
