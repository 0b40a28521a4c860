// The public forms of the sort: indices, wide values, the pool, bad arguments, graphs and very long arrays.
#pragma once

#include "reference.cuh"
#include "support/replays.cuh"

namespace test {

struct odd_value {
  unsigned short parts[7];
};

TEST_CASE("sanitize: values that are no word are gathered, and leave the gaps alone") {
  const layout at{{7, 700, 705}, 0};
  check_sort<double, odd_value>(rows_of(at), 1,
                                [&](void* data, std::size_t& bytes, auto keys_in, auto keys_out, auto values_in,
                                    auto values_out, const sort_options& options) {
                                  return archpolicy::sort_pairs(data, bytes, keys_in, keys_out, values_in, values_out,
                                                                at.shape, options);
                                });
  const segment_list parts = make_segments(3, 30, 13);
  const buffer<int> begins(parts.begins), ends(parts.ends);
  check_sort<double, odd_value>(parts, 2,
                                [&](void* data, std::size_t& bytes, auto keys_in, auto keys_out, auto values_in,
                                    auto values_out, const sort_options& options) {
                                  return archpolicy::sort_pairs(
                                      data, bytes, keys_in, keys_out, values_in, values_out, parts.items,
                                      archpolicy::segments(begins.size(), begins.get(), ends.get()), options);
                                });
}

// `sort(keys_in, keys_out, indices, options)` finds its own scratch.
template <class Sort>
void check_indices(const segment_list& parts, std::uint64_t seed, Sort sort) {
  CAPTURE(seed);
  const sort_options options = make_options<int>(seed);
  const auto keys = make_keys<int>(parts.items, seed);
  const buffer<int> in(keys), other(keys.size()), indices(keys.size());
  const buffer<int>& out = seed % 2 == 0 ? in : other;
  std::vector<int> positions(keys.size());
  for (std::size_t i = 0; i < parts.begins.size(); ++i) {
    for (int at = parts.begins[i]; at < parts.ends[i]; ++at) positions[at] = at - parts.begins[i];
  }
  const auto order = stable_order(keys, parts, options);
  const auto expected_keys = permuted(keys, order, out.read());
  const auto expected_indices = permuted(positions, order, indices.read());
  REQUIRE_OK(sort(in.get(), out.get(), indices.get(), options));
  CHECK(first_difference(out.read(), expected_keys) == -1);
  CHECK(first_difference(indices.read(), expected_indices) == -1);
}

TEST_CASE("indices count from the start of their row or segment, on the path that is explained") {
  archpolicy::device gpu;
  archpolicy::target code{};
  REQUIRE_OK(archpolicy::current_device(gpu));
  REQUIRE_OK(archpolicy::loaded_target(code));
  const std::pair<batch, const char*> cases[] = {{{90, 20, 21}, "sort_lanes"},
                                                 {{90, 200, 201}, "sort_teams"},
                                                 {{2, 68 * gpu.sm_count, 68 * gpu.sm_count + 1}, "sort_ranks"},
                                                 {{3, 200'000, 200'001}, "sort_radix"}};
  std::uint64_t seed = 0;
  for (const auto& each : cases) {
    for (int turn = 0; turn < 2; ++turn) {
      check_indices(
          rows_of({each.first, 0}), ++seed, [&](int* in, int* out, int* indices, const sort_options& options) {
            const archpolicy::status ran = archpolicy::sort_indices(in, out, indices, each.first, options);
            CHECK(contains(ran.explain(), each.second));
            CHECK(std::string(archpolicy::explain_sort<int, int>(gpu, code, each.first, options).path) == each.second);
            return ran;
          });
    }
  }
  for (unsigned turn = 0; turn < 4; ++turn) {
    const segment_list parts = make_segments(turn, 40, 15);
    const buffer<int> begins(parts.begins), ends(parts.ends);
    check_indices(parts, turn, [&](int* in, int* out, int* indices, const sort_options& options) {
      return archpolicy::sort_indices(in, out, indices, parts.items,
                                      archpolicy::segments(begins.size(), begins.get(), ends.get()), options);
    });
  }
}

TEST_CASE("a bad argument is named") {
  const buffer<int> items(1000);
  int* const a = items.get();
  int* const none = nullptr;
  const auto says = [](const archpolicy::status& failed, const char* why) {
    return failed.code() == cudaErrorInvalidValue && contains(failed.message(), why);
  };
  CHECK(says(archpolicy::sort_pairs(a, a, a + 500, a + 500, -1), "length is -1"));
  CHECK(says(archpolicy::sort_pairs(a, none, a + 500, a + 500, 100), "keys_out is null"));
  CHECK(says(archpolicy::sort_pairs(a, a, none, a + 500, 100), "values_in is null"));
  CHECK(says(archpolicy::sort_pairs(a, a + 99, a + 500, a + 500, 100), "overlaps"));
  CHECK(says(archpolicy::sort_indices(a, a + 100, a + 50, 100), "overlaps"));
  CHECK(says(archpolicy::sort_indices(a, a, a + 500, 100, {false, 9, 8}), "no range"));
  CHECK(says(archpolicy::sort_indices(a, a, a + 500, 100, {false, 0, 33}), "no range"));
  CHECK(says(archpolicy::sort_indices(a, a, a + 500, (1LL << 31) + 1), "cannot count"));
  CHECK(says(archpolicy::sort_indices(a, a, a + 500, 100, archpolicy::segments(3, none, none)), "begins is null"));
  std::size_t bytes = 8;
  CHECK(says(archpolicy::sort_indices(a + 900, bytes, a, a, a + 500, 100), "scratch_bytes is 8"));
  REQUIRE_OK(archpolicy::sort_pairs(none, none, none, none, 0));
}

TEST_CASE("a sort is captured on its first call, and ends while another stream holds most SMs") {
  const segment_list parts = make_segments(2, 200, 17);
  const buffer<int> begins(parts.begins), ends(parts.ends);
  const buffer<int> keys(generate<int>(parts.items, exact_item<int>)), sorted(parts.items), indices(parts.items);
  check_replays(indices, 12, [&](void* data, std::size_t& bytes, cudaStream_t stream) {
    return archpolicy::sort_indices(data, bytes, keys.get(), sorted.get(), indices.get(), parts.items, {}, stream);
  });
  check_replays(indices, 12, [&](void* data, std::size_t& bytes, cudaStream_t stream) {
    return archpolicy::sort_indices(data, bytes, keys.get(), sorted.get(), indices.get(), parts.items,
                                    archpolicy::segments(begins.size(), begins.get(), ends.get()), {}, stream);
  });
}

// Most keys are 7, so that the count of one digit passes 2^32 too.
__global__ void fill_mostly_seven(signed char* keys, std::size_t count) {
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    keys[i] = static_cast<signed char>(i % 1021 == 0 ? i / 1021 * 37 : 7);
  }
}

__global__ void count_misplaced(const signed char* keys, std::size_t count, const std::size_t* starts,
                                unsigned* wrong) {
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    if (i < starts[keys[i] + 128] || i >= starts[keys[i] + 129]) *wrong = 1;
  }
}

// CTest runs it alone.
TEST_CASE("more than 2^32 keys" * doctest::skip()) {
  const std::size_t count = (std::size_t{1} << 32) + (1 << 24) + 5;
  std::size_t available = 0, total = 0;
  REQUIRE_OK(cudaMemGetInfo(&available, &total));
  if (available < 4 * count) test::skip("it needs 17 GiB of device memory");
  std::vector<std::size_t> starts(257);
  const std::size_t others = (count + 1020) / 1021;
  for (std::size_t i = 0; i < others; ++i) ++starts[static_cast<signed char>(i * 37) + 129];
  starts[7 + 129] += count - others;
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  const buffer<signed char> in(count), out(count);
  const buffer<std::size_t> device_starts(starts);
  const buffer<unsigned> wrong(std::vector<unsigned>{0});
  fill_mostly_seven<<<2048, 512>>>(in.get(), count);
  std::size_t bytes = 0;
  REQUIRE_OK(archpolicy::sort_keys(nullptr, bytes, in.get(), out.get(), count));
  const buffer<unsigned char> scratch(bytes);
  REQUIRE_OK(archpolicy::sort_keys(scratch.get(), bytes, in.get(), out.get(), count));
  count_misplaced<<<2048, 512>>>(out.get(), count, device_starts.get(), wrong.get());
  CHECK(wrong.read()[0] == 0);
}

}  // namespace test
