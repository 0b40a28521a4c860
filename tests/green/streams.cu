// The algorithms on a green context's stream, while the whole card's context is current.
#include <archpolicy/reduce.cuh>
#include <archpolicy/scan.cuh>
#include <archpolicy/topk.cuh>

#include <numeric>

#include "support/rows.cuh"

namespace {

using namespace test;
using archpolicy::status;

// Asks for the scratch without the stream, and then makes the call on it, directly or through a graph.
template <class Call>
status run_on(cudaStream_t stream, bool captured, Call call) {
  std::size_t bytes = 0;
  REQUIRE_OK(call(nullptr, bytes, nullptr));
  const buffer<char> scratch(bytes);
  if (captured) REQUIRE_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  const status outcome = call(scratch.get(), bytes, stream);
  REQUIRE_OK(outcome);
  if (captured) {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t replay = nullptr;
    REQUIRE_OK(cudaStreamEndCapture(stream, &graph));
    REQUIRE_OK(cudaGraphInstantiate(&replay, graph, 0));
    REQUIRE_OK(cudaGraphLaunch(replay, stream));
    REQUIRE_OK(cudaStreamSynchronize(stream));
    REQUIRE_OK(cudaGraphExecDestroy(replay));
    REQUIRE_OK(cudaGraphDestroy(graph));
  }
  REQUIRE_OK(cudaStreamSynchronize(stream));
  return outcome;
}

// Returns the three explanations.
std::string check_algorithms(cudaStream_t stream, bool captured, batch shape, int k) {
  INFO("rows ", shape.rows, ", length ", shape.length, ", k ", k, ", captured ", captured);
  const auto items = generate<int>(shape.items(), [](std::size_t i) { return static_cast<int>(mix(i) % 2001) - 1000; });
  std::vector<int> sums;
  std::vector<int> prefixes(items.size());
  std::vector<int> best(shape.rows * k);
  for (std::int64_t row = 0; row < shape.rows; ++row) {
    const auto first = items.begin() + row * shape.length;
    sums.push_back(*(std::partial_sum(first, first + shape.length, prefixes.begin() + row * shape.length) - 1));
    std::partial_sort_copy(first, first + shape.length, &best[row * k], &best[row * k] + k, std::greater<>());
  }

  const buffer<int> in(items);
  const buffer<int> totals(sums.size());
  const buffer<int> scanned(prefixes.size());
  const buffer<int> values(best.size());
  archpolicy::topk_options sorted;
  sorted.sorted = true;
  std::string lines = run_on(stream, captured, [&](void* scratch, std::size_t& bytes, cudaStream_t on) {
                        return archpolicy::sum(scratch, bytes, in.get(), totals.get(), shape, on);
                      }).explain();
  lines += run_on(stream, captured, [&](void* scratch, std::size_t& bytes, cudaStream_t on) {
             return archpolicy::inclusive_sum(scratch, bytes, in.get(), scanned.get(), shape, on);
           }).explain();
  lines += run_on(stream, captured, [&](void* scratch, std::size_t& bytes, cudaStream_t on) {
             return archpolicy::topk(scratch, bytes, in.get(), values.get(), nullptr, shape, k, sorted, on);
           }).explain();
  CHECK(first_difference(totals.read(), sums) == -1);
  CHECK(first_difference(scanned.read(), prefixes) == -1);
  CHECK(first_difference(values.read(), best) == -1);
  return lines;
}

green_context part_of(int sms) {
  const green_context part(sms);
  if (part.sm_count() == 0) skip("the card has no such part");
  return part;
}

// CTest also runs this alone.
TEST_CASE("the first call in a part does not shrink the whole card's clusters") {
  const CUcontext whole = part_of(8).make_current();
  check_algorithms(nullptr, false, 70000, 50);
  green_context::restore(whole);
  const std::string lines = check_algorithms(nullptr, false, 70000, 50);
  archpolicy::device gpu;
  REQUIRE_OK(archpolicy::current_device(gpu));
  CHECK(contains(lines.c_str(), archpolicy::explain_topk<int>(gpu, code, 70000, 50).path));
}

TEST_CASE("each algorithm is right on a part's stream, with scratch that was asked for beforehand") {
  for (const int sms : {8, 64}) {
    CAPTURE(sms);
    const cudaStream_t stream = part_of(sms).make_stream();
    for (const bool captured : {true, false}) {
      for (const batch shape : {batch(300), batch(20000), batch(70000), batch(200000), batch(3, 60001),
                                batch(9, 250000), batch(200, 9000), batch(5000001)}) {
        check_algorithms(stream, captured, shape, 50);
      }
      check_algorithms(stream, captured, 1 << 20, 40000);
    }
  }
}

TEST_CASE("a sum has the whole card's bits") {
  const buffer<float> in(generate<float>(1 << 22, mixed_magnitude));
  const buffer<float> out(1);
  const auto bits_on = [&](cudaStream_t stream) {
    run_on(stream, false, [&](void* scratch, std::size_t& bytes, cudaStream_t on) {
      return archpolicy::sum(scratch, bytes, in.get(), out.get(), 1 << 22, on);
    });
    return out.read();
  };
  CHECK(first_difference(bits_on(part_of(8).make_stream()), bits_on(nullptr)) == -1);
}

struct in_clusters {
  struct policy {
    int threads;
  };
  __host__ __device__ static constexpr policy select(archpolicy::target) { return {1024}; }
  template <class Arch>
  __device__ static void run(Arch) {}
};

TEST_CASE("a cluster that a part cannot hold is declined, and leaves a capture sound") {
  const cudaStream_t stream = part_of(8).make_stream();
  const auto plan = archpolicy::prepare<in_clusters>();
  const int most = plan.max_cluster_size(stream);
  REQUIRE(most < 16);
  run_on(stream, true, [&](void*, std::size_t& bytes, cudaStream_t on) {
    bytes = 1;
    if (on != nullptr) CHECK(plan.launch(archpolicy::grid(16).with_cluster_size(16), on).declined());
    return plan.launch(archpolicy::grid(most).with_cluster_size(most), on);
  });
}

}  // namespace
