#include <archpolicy/sample.cuh>

#include <array>

#include "reference.cuh"
#include "support/replays.cuh"

namespace sample_test {

using namespace test;
using archpolicy::sample_options;

sample_options options_of(const filters& by) { return {by.temperature, by.top_k, by.top_p, by.min_p}; }

// Copies of a row, which start at odd addresses and have NaN between them.
template <class T>
class copies {
 public:
  // It rounds `logits` to `T`.
  copies(std::vector<float>& logits, int rows)
      : shape_(rows, logits.size(), logits.size() + 3), items_(1 + rows * shape_.stride) {
    std::vector<T> row(shape_.stride, convert<T>(NAN));
    for (std::size_t i = 0; i < logits.size(); ++i) logits[i] = convert<float>(row[i] = convert<T>(logits[i]));
    items_.write(row, 1);
    for (int done = 1; done < rows; done *= 2) {
      REQUIRE_OK(cudaMemcpy(first() + done * shape_.stride, first(),
                            std::min(done, rows - done) * shape_.stride * sizeof(T), cudaMemcpyDefault));
    }
  }

  T* first() const { return items_.get() + 1; }
  const batch& shape() const { return shape_; }

  std::vector<int> draw(sample_options options, int calls = 1) const {
    const buffer<int> tokens(calls * shape_.rows);
    for (int call = 0; call < calls; ++call) {
      if (calls > 1) options.offset = call;
      REQUIRE_OK(archpolicy::sample(first(), tokens.get() + call * shape_.rows, shape_, options));
    }
    return tokens.read();
  }

 private:
  batch shape_;
  buffer<T> items_;
};

constexpr filters mixes[] = {{},
                             {0.7f, 0, 0.9f},
                             {1.3f, 0, 0.3f},
                             {1, 0, 1, 0.05f},
                             {0.8f, 0, 0.95f, 0.01f},
                             {1, 1},
                             {0.8f, 50, 0.9f},
                             {2, 64, 1, 0.2f},
                             {1, 250, 0.5f, 0.02f},
                             {3, 1024, 0.95f},
                             {2, 5000, 0.9f}};

TEST_CASE_TEMPLATE("draws stay within the exact support, and fit the exact distribution", T, float, __half,
                   __nv_bfloat16) {
  unsigned seed = sizeof(T) + std::is_same_v<T, __half>;
  for (const int length : {1, 130, 4000, 50'257, 300'001}) {
    for (int kind = 0; kind < row_shapes; ++kind) {
      if (sizeof(T) == 2 && ++seed % 3 != 0) continue;
      auto logits = make_logits(length, static_cast<shape_of_row>(kind), ++seed * 3);
      const int rows = std::array{16, 50, 100, 200, 400}[seed % 5];
      const copies<T> in(logits, rows);
      for (const filters& by : mixes) {
        INFO("length ", length, ", kind ", kind, ", mix ", &by - mixes);
        sample_options options = options_of(by);
        options.seed = seed;
        const auto draws = in.draw(options, (length > 100'000 ? 4000 : 16'000) / rows);
        const distribution exact(logits, by);
        CHECK(exact.count_outside(draws) == 0);
        CHECK(exact.fits(draws));
      }
    }
  }
}

TEST_CASE("a sampler that is a little wrong does not fit") {
  auto logits = make_logits(4000, shape_of_row::flat, 1);
  const copies<float> in(logits, 400);
  const filters right{1, 200, 0.9f};
  const distribution exact(logits, right);
  const auto draws = in.draw(options_of(right), 40);
  REQUIRE(exact.fits(draws));
  CHECK_FALSE(exact.fits(in.draw(options_of({0.9f, 200, 0.9f}), 40)));
  CHECK_FALSE(exact.fits(in.draw(options_of({1, 200, 0.85f}), 40)));
  CHECK(exact.count_outside(in.draw(options_of({1, 200, 0.91f}), 40)) > 0);
  // One that ignores its offset.
  CHECK_FALSE(exact.fits(generate<int>(draws.size(), [&](std::size_t i) { return draws[i % 400]; })));
}

TEST_CASE("a row's token does not depend on the batch, or on the other rows' options") {
  for (const int length : {700, 90'001}) {
    constexpr int rows = 600;
    auto logits = make_logits(length, shape_of_row::flat, 2);
    const copies<float> in(logits, rows);
    const auto mix_of = [](std::size_t row) { return mixes[row % std::size(mixes)]; };
    const buffer<float> temperatures(generate<float>(rows, [&](auto i) { return mix_of(i).temperature; }));
    const buffer<int> ks(generate<int>(rows, [&](auto i) { return mix_of(i).top_k; }));
    const buffer<float> ps(generate<float>(rows, [&](auto i) { return mix_of(i).top_p; }));
    const buffer<float> least(generate<float>(rows, [&](auto i) { return mix_of(i).min_p; }));
    const buffer<long long> seeds(generate<long long>(rows, [](auto i) { return 5 + (1LL * i << 32); }));
    sample_options options{temperatures.get(), ks.get(), ps.get(), least.get(), seeds.get(), 9};
    const auto together = in.draw(options);
    options.seed = 5;
    CHECK(in.draw(options) == together);
    CHECK(copies<float>(logits, 200).draw(options) == std::vector(together.begin(), together.begin() + 200));

    const buffer<float> aligned(logits);
    const buffer<std::int64_t> alone(rows);
    for (int row = 0; row < rows; ++row) {
      options = options_of(mix_of(row));
      options.seed = 5 + (std::uint64_t{1} * row << 32);
      options.offset = 9;
      REQUIRE_OK(archpolicy::sample(aligned.get(), alone.get() + row, length, options));
    }
    CHECK(alone.read() == std::vector<std::int64_t>(together.begin(), together.end()));
  }
}

int token_of(std::vector<float> logits, const sample_options& options = {}) {
  return copies<float>(logits, 1).draw(options)[0];
}

TEST_CASE("a temperature of 0, and rows with NaN or infinities") {
  auto logits = make_logits(9000, shape_of_row::flat, 3);
  logits[8999] = logits[4100] = logits[4133] = 50;
  CHECK(token_of(logits, {0, 40, 0.5f}) == 4100);
  CHECK(token_of({-0.0f, 0.0f}, {0}) == 0);
  CHECK(token_of({1, 3, 2}, {1e-44f}) == 1);
  CHECK(token_of({-INFINITY, -FLT_MAX, -INFINITY}, {FLT_MAX, 2, 0.5f, 1}) == 1);
  CHECK(token_of({1, 3, 2}, {1, 0, 1e-30f}) == 1);
  CHECK(token_of({}) == -1);
  CHECK(token_of(std::vector<float>(300, -INFINITY)) == -1);
  for (const float bad : {NAN, -NAN, INFINITY}) {
    for (const int column : {0, 4567, 8999}) {
      auto spoilt = logits;
      spoilt[column] = bad;
      CHECK(token_of(spoilt) == -1);
      CHECK(token_of(spoilt, {0}) == -1);
    }
    CHECK(token_of(std::vector<float>(128, bad)) == -1);
  }
}

TEST_CASE("the greatest variate does not let a masked token win") {
  // With these seeds, the random word of column 0 is within 128 of 2^32.
  for (const std::uint64_t seed : {61551765, 64866137, 152633285})
    CHECK(token_of({0, -1e9f, -2e9f}, {1, 2, 1, 0, seed}) == 0);
}

TEST_CASE("a bad option is a status on the host, and the token -1 in device memory") {
  std::vector<float> logits{0, 100};
  const copies<float> in(logits, 6);
  const buffer<int> tokens(6);
  const auto refusal = [&](const sample_options& options) -> std::string {
    return archpolicy::sample(in.first(), tokens.get(), in.shape(), options).message();
  };
  for (const float bad : {-1.0f, NAN, INFINITY}) {
    CHECK(refusal({bad}).find("temperature") != std::string::npos);
    CHECK(refusal({1, 0, bad}).find("top_p") != std::string::npos);
    CHECK(refusal({1, 0, 1, bad}).find("min_p") != std::string::npos);
  }
  CHECK(refusal({1, -1}).find("top_k is -1") != std::string::npos);
  CHECK(refusal({1, 0, 0}).find("top_p is 0") != std::string::npos);
  CHECK(refusal({static_cast<float*>(nullptr)}).find("temperature is null") != std::string::npos);
  CHECK(tokens.read() == buffer<int>(6).read());
  REQUIRE_OK(archpolicy::sample(in.first(), tokens.get(), {0, 2}));

  const buffer<float> temperatures(std::vector<float>{1, NAN, 1, 1, 1, 1});
  const buffer<int> ks(std::vector<int>{0, 0, -1, 0, 0, 7});
  const buffer<float> ps(std::vector<float>{1, 1, 1, 0, 1, 1});
  const buffer<float> least(std::vector<float>{0, 0, 0, 0, 1.5f, 1});
  CHECK(in.draw({temperatures.get(), ks.get(), ps.get(), least.get()}) == std::vector{1, -1, -1, -1, -1, 1});
}

TEST_CASE("a graph draws afresh from an offset in device memory, and ends while another stream holds most SMs") {
  auto logits = make_logits(20'000, shape_of_row::flat, 4);
  const copies<float> in(logits, 64);
  buffer<std::uint64_t> offset(std::vector<std::uint64_t>{0});
  const buffer<int> tokens(64);
  sample_options options{1, 0, 0.9f};
  options.offset = {offset.get(), 0};
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  REQUIRE_OK(cudaStreamCreate(&stream));
  REQUIRE_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  REQUIRE_OK(archpolicy::sample(in.first(), tokens.get(), in.shape(), options, stream));
  REQUIRE_OK(cudaStreamEndCapture(stream, &graph));
  REQUIRE_OK(cudaGraphInstantiate(&replay, graph, 0));
  for (const std::uint64_t step : {1, 2}) {
    const auto before = tokens.read();
    offset.write({step << 32});
    REQUIRE_OK(cudaDeviceSynchronize());
    REQUIRE_OK(cudaGraphLaunch(replay, stream));
    REQUIRE_OK(cudaStreamSynchronize(stream));
    CHECK(tokens.read() != before);
    CHECK(tokens.read() == in.draw({1, 0, 0.9f, 0, 0, step << 32}));
  }
  REQUIRE_OK(cudaGraphExecDestroy(replay));
  REQUIRE_OK(cudaGraphDestroy(graph));
  REQUIRE_OK(cudaStreamDestroy(stream));

  check_replays(tokens, 20, [&](void* data, std::size_t& bytes, cudaStream_t work) {
    return archpolicy::sample(data, bytes, in.first(), tokens.get(), in.shape(), options, work);
  });
}

TEST_CASE("sanitize: each way to draw") {
  for (int kind = 0; kind < row_shapes; ++kind) {
    auto logits = make_logits(40'001, static_cast<shape_of_row>(kind), kind);
    const copies<float> in(logits, 2);
    for (const filters& by : mixes) CHECK(distribution(logits, by).count_outside(in.draw(options_of(by))) == 0);
  }
}

// The authors' own test vectors.
TEST_CASE("the generator is Philox4x32-10") {
  const auto words = [](uint4 all) { return std::vector{all.x, all.y, all.z, all.w}; };
  CHECK(words(archpolicy::detail::philox(0, {})) == words({0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  CHECK(words(archpolicy::detail::philox(~0ULL, {~0u, ~0u, ~0u, ~0u})) ==
        words({0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
}

}  // namespace sample_test
