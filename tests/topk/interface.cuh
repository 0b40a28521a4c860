// The choice of outputs, ids, and bad arguments.
#pragma once

#include "inputs.cuh"

namespace test {

TEST_CASE("values alone, indices alone, and the caller's ids") {
  std::mt19937_64 random(7);
  for (const std::int64_t length : {100, 20000}) {
    problem<float> p{make_items<float>(kind::few_distinct, 3 * (length + 2), random), {3, length, length + 2}, 20};
    p.lengths = {static_cast<int>(length), 7, 50};
    const positions expected = p.expected();
    std::vector<int> id_items(p.items.size());
    for (int& id : id_items) id = static_cast<int>(random() % 1000000);

    const buffer<float> in(p.items);
    const buffer<int> ids(id_items);
    const buffer<std::int64_t> lengths(positions(p.lengths.begin(), p.lengths.end()));
    const buffer<float> values(expected.size());
    const buffer<int> indices(expected.size());
    archpolicy::topk_options options;
    options.sorted = p.sorted = true;
    options.lengths = lengths.get();
    REQUIRE_OK(archpolicy::topk(in.get(), values.get(), static_cast<int*>(nullptr), p.shape, p.k, options));
    REQUIRE_OK(archpolicy::topk(in.get(), nullptr, indices.get(), p.shape, p.k, options));
    check_result(p, expected, values.read(), indices.read());

    options.ids = ids.get();
    for (const bool shared : {false, true}) {
      for (const bool sorted : {false, true}) {
        options.shared_ids = shared;
        options.sorted = sorted;
        REQUIRE_OK(archpolicy::topk(in.get(), nullptr, indices.get(), p.shape, p.k, options));
        std::vector<int> got = indices.read();
        std::vector<int> want(expected.size());
        for (std::size_t slot = 0; slot < want.size(); ++slot) {
          want[slot] = expected[slot] < 0 ? -1 : id_items[(shared ? 0 : slot / p.k * p.shape.stride) + expected[slot]];
        }
        for (std::int64_t r = 0; r < 3 && !sorted; ++r) {
          std::sort(want.begin() + r * p.k, want.begin() + (r + 1) * p.k);
          std::sort(got.begin() + r * p.k, got.begin() + (r + 1) * p.k);
        }
        CHECK(got == want);
      }
    }
  }
}

TEST_CASE(
    "the item type may be given, and a size that was asked for without lengths or ids does for a call with them") {
  for (const auto& [shape, k] : {std::pair{archpolicy::batch{200, 300'000}, 5}, {{1, 1 << 22}, 1 << 22}}) {
    const buffer<float> in(shape.items());
    const buffer<int> lengths(std::vector<int>(shape.rows, 2)), ids(std::vector<int>(shape.length, 7));
    const buffer<int> indices(shape.rows * k);
    archpolicy::topk_options options;
    std::size_t bytes = 0;
    REQUIRE_OK(archpolicy::topk(nullptr, bytes, static_cast<const float*>(nullptr), nullptr, static_cast<int*>(nullptr),
                                shape, k, options));
    const buffer<char> scratch(bytes);
    options.lengths = lengths.get();
    options.ids = ids.get();
    options.shared_ids = true;
    REQUIRE_OK(archpolicy::topk(scratch.get(), bytes, in.get(), nullptr, indices.get(), shape, k, options));
    const std::vector<int> found = indices.read();
    CHECK(std::count(found.begin(), found.end(), 7) == 2 * shape.rows);
    CHECK(std::count(found.begin(), found.end(), -1) == (k - 2) * shape.rows);
  }
}

TEST_CASE("a bad argument is named, and nothing is written") {
  const buffer<float> in(100000);
  const buffer<float> values(64);
  const buffer<int> indices(64);
  const std::vector<int> untouched = indices.read();
  const auto refused = [&](const archpolicy::status& status, const std::string& name) {
    const std::string message = status.message();
    CAPTURE(message);
    CHECK(status.code() == cudaErrorInvalidValue);
    CHECK(message.find(name) != std::string::npos);
    CHECK(indices.read() == untouched);
  };
  using archpolicy::topk;
  float* const x = in.get();
  float* const v = values.get();
  int* const i = indices.get();

  refused(topk(x, v, i, 10, -1), "k is -1");
  refused(topk(x, v, i, 10, 11), "k 11 is more than length 10");
  refused(topk(x, v, i, -5, 0), "length is -5");
  refused(topk(x, v, i, {-1, 10}, 1), "rows is -1");
  refused(topk(x, v, i, {2, 10, 9}, 1), "stride 9");
  refused(topk(x, v, i, {std::int64_t{1} << 40, 1 << 30}, 1), "limit");
  refused(topk(x, v, i, (std::int64_t{1} << 31) + 1, 1), "indices of 32 bits");
  refused(topk(static_cast<float*>(nullptr), v, i, 10, 1), "in is null");
  refused(topk(x, nullptr, static_cast<int*>(nullptr), 10, 1), "both null");
  refused(topk(x, x + 9, i, 10, 1), "values overlaps in");
  refused(topk(x, reinterpret_cast<float*>(i), i, 10, 1), "values overlaps indices");
  refused(topk(reinterpret_cast<float*>(reinterpret_cast<char*>(x) + 2), v, i, 10, 1), "in is not aligned");

  archpolicy::topk_options options;
  options.ids = reinterpret_cast<const std::int64_t*>(x);
  refused(topk(x, v, i, 10, 1, options), "ids have 64 bits");

  options = {};
  options.ks = i + 1;
  refused(topk(x, v, i, 10, 2, options), "indices overlaps ks");

  options = {};
  options.sorted = true;
  std::size_t bytes = 0;
  REQUIRE_OK(topk(nullptr, bytes, x, v, i, 100000, 64, options));
  const buffer<char> scratch(bytes--);
  refused(topk(scratch.get(), bytes, x, v, i, 100000, 64, options), "scratch_bytes");
}

}  // namespace test
