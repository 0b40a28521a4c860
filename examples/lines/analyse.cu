#include <archpolicy/reduce.cuh>
#include <archpolicy/scan.cuh>
#include <archpolicy/topk.cuh>

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "analyse.hpp"
#include "device_side.cuh"

namespace lines {
namespace {

using archpolicy::status;
using std::int64_t;

void check(const status& outcome) {
  if (!outcome.ok()) throw std::runtime_error(outcome.message());
}

void check(cudaError_t code) { check(status::from_cuda(code, "CUDA")); }

template <class T>
auto allocate(std::size_t count, const char* what) {
  T* data = nullptr;
  check(status::from_cuda(cudaMalloc(&data, std::max<std::size_t>(count, 1) * sizeof(T)), what));
  return std::unique_ptr<T, decltype(&cudaFree)>(data, cudaFree);
}

std::vector<int64_t> fetch(const int64_t* from, int64_t count) {
  std::vector<int64_t> items(count);
  check(cudaMemcpy(items.data(), from, count * sizeof(int64_t), cudaMemcpyDeviceToHost));
  return items;
}

auto make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event));
  return std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>(event, cudaEventDestroy);
}

// Times the second of two calls, because the first also loads the kernel.
template <class Call>
step timed(const char* name, Call call) {
  const auto start = make_event();
  const auto stop = make_event();
  check(call());
  check(cudaEventRecord(start.get()));
  const status outcome = call();
  check(outcome);
  check(cudaEventRecord(stop.get()));
  check(cudaEventSynchronize(stop.get()));
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()));
  return {name, 1000 * milliseconds, outcome.explain()};
}

template <class Call>
step timed_with_scratch(const char* name, Call call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  const auto scratch = allocate<char>(bytes, "no room on the GPU for scratch");
  return timed(name, [&] { return call(scratch.get(), bytes); });
}

// The k largest of each row, best first.
struct ranking {
  std::vector<int64_t> positions;
  decltype(allocate<int64_t>(0, "")) values;
};

ranking rank(analysis& result, const char* name, const int64_t* items, archpolicy::batch shape, int64_t k) {
  auto values = allocate<int64_t>(shape.rows * k, "no room on the GPU for the ranking");
  const auto positions = allocate<int64_t>(shape.rows * k, "no room on the GPU for the ranking");
  archpolicy::topk_options options;
  options.sorted = true;
  result.steps.push_back(timed_with_scratch(name, [&](void* scratch, std::size_t& bytes) {
    return archpolicy::topk(scratch, bytes, items, values.get(), positions.get(), shape, k, options);
  }));
  return {fetch(positions.get(), shape.rows * k), std::move(values)};
}

}  // namespace

analysis analyse(std::string_view text, int64_t k) {
  analysis result;
  if (text.empty()) return result;

  // On the GPU the last line always ends in a newline, and zeros fill the last word.
  const auto bytes = static_cast<int64_t>(text.size());
  const int64_t word_count = bytes / 16 + 1;
  const auto words = allocate<word>(word_count, "no room on the GPU for the text");
  char* const chars = reinterpret_cast<char*>(words.get());
  check(cudaMemset(words.get() + word_count - 1, 0, sizeof(word)));
  check(cudaMemcpy(chars, text.data(), bytes, cudaMemcpyHostToDevice));
  if (text.back() != '\n') check(cudaMemset(chars + bytes, '\n', 1));

  const auto total = allocate<int64_t>(1, "no room on the GPU for the count");
  result.steps.push_back(timed_with_scratch("count", [&](void* scratch, std::size_t& scratch_bytes) {
    return archpolicy::transform_reduce(scratch, scratch_bytes, words.get(), total.get(), word_count,
                                        archpolicy::plus{}, count_newlines{}, int64_t{0});
  }));
  const int64_t count = result.line_count = fetch(total.get(), 1)[0];

  const auto starts = allocate<int64_t>(count + 1, "no room on the GPU for the starts of the lines");
  check(cudaMemset(starts.get(), 0, sizeof(int64_t)));
  result.steps.push_back(timed_with_scratch("starts", [&](void* scratch, std::size_t& scratch_bytes) {
    return archpolicy::exclusive_sum(scratch, scratch_bytes, newline_counts{words.get()},
                                     start_recorder{words.get(), starts.get()}, word_count);
  }));

  // Chunks of up to 2^20 lines are ranked as a batch, and then their winners.
  const int64_t chunks = std::min<int64_t>((count - 1) / (1 << 20) + 1, 64);
  const int64_t chunk = (count - 1) / chunks + 1;
  const auto lengths = allocate<int64_t>(chunks * chunk, "no room on the GPU for the lengths of the lines");
  const auto plan = archpolicy::prepare<measure>();
  result.steps.push_back(timed("lengths", [&] {
    return plan.launch(archpolicy::blocks_for(chunks * chunk, plan.policy()), nullptr, chars, bytes, starts.get(),
                       count, lengths.get(), chunks * chunk);
  }));

  // Candidates stand in order of chunk and, among equals, of line. So a tie still goes to the earliest line.
  k = std::min(k, count);
  if (k == 0) return result;
  const int64_t each = std::min(k, chunk);
  const ranking candidates = rank(result, "longest", lengths.get(), {chunks, chunk}, each);
  const ranking winners = rank(result, "merge", candidates.values.get(), chunks * each, k);

  const std::vector<int64_t> winning_lengths = fetch(winners.values.get(), k);
  for (int64_t i = 0; i < k; ++i) {
    const int64_t candidate = winners.positions[i];
    const int64_t index = candidate / each * chunk + candidates.positions[candidate];
    result.longest.push_back({index + 1, fetch(starts.get() + index, 1)[0], winning_lengths[i]});
  }
  return result;
}

std::string why_no_gpu() {
  const auto plan = archpolicy::prepare<measure>();
  return plan ? "" : plan.explain();
}

std::vector<std::string> explain(archpolicy::target code) {
  // Top-k's path also depends on the shape and the card: here 200,000 lines, and 100 SMs with 40 MiB of L2.
  const archpolicy::device gpu = archpolicy::described_device(code.sm, 100, 40 << 20);
  const std::string topk = archpolicy::explain_topk<int64_t, int64_t>(gpu, code, 200'000, 10).line.c_str();
  return {archpolicy::explain_reduce<const word*, int64_t*, archpolicy::plus, count_newlines>(code).c_str(),
          archpolicy::explain_scan<newline_counts, start_recorder>(code).c_str(),
          topk.substr(topk.find(std::string(code.name().c_str()) + ", path"))};
}

}  // namespace lines
