// Every item type on every path, against the CPU.
#include "inputs.cuh"

TYPE_TO_STRING(__half);
TYPE_TO_STRING(__nv_bfloat16);

TEST_CASE_TEMPLATE("drawn problems of each type", T, __half, __nv_bfloat16, double, std::int8_t, std::int32_t,
                   std::uint64_t) {
  using index = std::conditional_t<std::is_same_v<T, __nv_bfloat16> || sizeof(T) == 4, int, std::int64_t>;
  test::check_drawn_problems<T>(sizeof(T), 90, 16, test::paths_for<T, index>);
  std::mt19937_64 random(sizeof(T));
  test::check_skewed_rows<T, index>(3000, random);
}

TEST_CASE_TEMPLATE("many rows of sorted output, whose tiles merge their warps' runs", T, __half, double) {
  using namespace test;
  std::mt19937_64 random(5);
  for (const kind of : {kind::normal, kind::combed}) {
    auto p = draw_problem<T>(of == kind::normal ? 230 : 70, 4096, 2500, of, random);
    p.sorted = true;
    check_paths(p, p.expected(), paths_for<T, std::int64_t>(p.k));
  }
}

TEST_CASE("many rows whose candidates outgrow shared memory keep them in scratch") {
  archpolicy::device gpu;
  REQUIRE_OK(archpolicy::current_device(gpu));
  const archpolicy::batch shape{gpu.sm_count + 1, 400000};
  const std::int64_t k = 8000;
  std::mt19937_64 random(3);
  std::vector<std::uint64_t> row(shape.length);
  std::generate(row.begin(), row.end(), random);
  const test::positions best = test::best_positions(row.data(), shape.length, k, false);

  test::buffer<std::uint64_t> in(shape.rows * shape.length);
  test::positions expected;
  for (std::int64_t r = 0; r < shape.rows; ++r) {
    in.write(row, r * shape.length);
    expected.insert(expected.end(), best.begin(), best.end());
  }
  const test::buffer<std::int64_t> indices(expected.size());
  archpolicy::topk_options options;
  options.sorted = true;
  const archpolicy::status done = archpolicy::topk(in.get(), nullptr, indices.get(), shape, k, options);
  REQUIRE_OK(done);
  CHECK(std::string(done.explain()).find("path topk_grid") != std::string::npos);
  CHECK(indices.read() == expected);
}

// CTest runs this one by itself, since it may have to be skipped.
TEST_CASE("a row of more than 2^32 items" * doctest::skip()) {
  const std::int64_t length = (std::int64_t{1} << 32) + 70001;
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  REQUIRE_OK(cudaMemGetInfo(&free_bytes, &total_bytes));
  if (free_bytes < std::size_t{9} << 30) test::skip("it needs 9 GiB of device memory");

  // The rest of the row is one small negative number.
  test::buffer<__half> in(length);
  const test::positions peaks{length - 1, 5, std::int64_t{1} << 32, (std::int64_t{1} << 31) + 3};
  for (std::size_t i = 0; i < peaks.size(); ++i) in.write({__half(10.0f - i)}, peaks[i]);
  test::positions expected = peaks;
  expected.insert(expected.end(), {0, 1, 2, 3, 4, 6});

  const test::buffer<std::int64_t> indices(expected.size());
  archpolicy::topk_options options;
  options.sorted = true;
  REQUIRE_OK(archpolicy::topk(in.get(), nullptr, indices.get(), length, 10, options));
  CHECK(indices.read() == expected);
}
