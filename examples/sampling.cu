// Top-k sampling, as a language model server does it at each step: keep the k likeliest tokens of each sequence, and
// draw one of them by its probability.
//
//   sampling [LOGITS]
//
// LOGITS holds rows of 50,257 f32, as benchmarks/topk/gpt2_logits.py writes them. Without it the logits are made up.
#include <archpolicy/topk.cuh>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <random>
#include <vector>

namespace {

constexpr int vocabulary = 50257;
constexpr int k = 50;
constexpr float temperature = 0.8f;

// A thread for each sequence. The logits are sorted, so one seed always gives the same token.
struct draw {
  struct policy {
    int threads;
    int items;
    bool dependent_launch;  // Where the image has it, this kernel's launch overlaps the end of top-k.
  };

  __host__ __device__ static constexpr policy select(archpolicy::target) { return {64, 1, true}; }

  template <class Arch>
  __device__ static void run(Arch, const float* logits, const int* tokens, const float* uniform, int* drawn, int rows) {
    const std::int64_t row = std::int64_t{blockIdx.x} * Arch::policy.threads + threadIdx.x;
    if (row >= rows) return;
    const auto weight = [&](int i) { return expf((logits[row * k + i] - logits[row * k]) / temperature); };
    float total = 0;
    for (int i = 0; i < k; ++i) total += weight(i);
    int pick = 0;
    for (float left = uniform[row] * total - weight(0); left > 0 && pick + 1 < k;) left -= weight(++pick);
    drawn[row] = tokens[row * k + pick];
  }
};

archpolicy::status checked(const archpolicy::status& status) {
  if (status.ok()) return status;
  std::fprintf(stderr, "%s\n", status.message());
  std::exit(1);
}

void checked(cudaError_t code) { checked(archpolicy::status::from_cuda(code, "CUDA")); }

template <class T>
T* to_device(const std::vector<T>& items) {
  T* copy = nullptr;
  checked(cudaMalloc(&copy, items.size() * sizeof(T)));
  checked(cudaMemcpy(copy, items.data(), items.size() * sizeof(T), cudaMemcpyDefault));
  return copy;
}

template <class T>
std::vector<T> to_host(const T* items, std::size_t count) {
  std::vector<T> copy(count);
  checked(cudaMemcpy(copy.data(), items, count * sizeof(T), cudaMemcpyDefault));
  return copy;
}

std::vector<float> read_logits(const char* path) {
  std::ifstream file(path, std::ios::binary);
  std::vector<float> logits;
  std::vector<float> row(vocabulary);
  while (file.read(reinterpret_cast<char*>(row.data()), vocabulary * sizeof(float))) {
    logits.insert(logits.end(), row.begin(), row.end());
  }
  if (logits.empty() || file.gcount() != 0) {
    std::fprintf(stderr, "sampling: %s: cannot read whole rows of %d floats from it\n", path, vocabulary);
    std::exit(2);
  }
  return logits;
}

}  // namespace

int main(int argc, char** argv) {
  std::mt19937 random(1);
  std::vector<float> host_logits = argc > 1 ? read_logits(argv[1]) : std::vector<float>(8 * vocabulary);
  if (argc <= 1) {
    for (float& logit : host_logits) logit = std::normal_distribution<float>(0, 3)(random);
  }
  const int rows = static_cast<int>(host_logits.size() / vocabulary);
  std::vector<float> host_uniform(rows);
  for (float& u : host_uniform) u = std::uniform_real_distribution<float>()(random);

  const auto plan = archpolicy::prepare<draw>();
  checked(plan.status());
  const float* logits = to_device(host_logits);
  const float* uniform = to_device(host_uniform);
  float* top_logits = to_device(std::vector<float>(std::size_t{k} * rows));
  int* top_tokens = to_device(std::vector<int>(std::size_t{k} * rows));
  int* drawn = to_device(std::vector<int>(rows));

  archpolicy::topk_options options;
  options.sorted = true;
  std::puts(checked(archpolicy::topk(logits, top_logits, top_tokens, {rows, vocabulary}, k, options)).explain());
  checked(
      plan.launch(archpolicy::blocks_for(rows, plan.policy()), nullptr, top_logits, top_tokens, uniform, drawn, rows));

  const std::vector<int> tokens = to_host(top_tokens, std::size_t{k} * rows);
  const std::vector<int> picks = to_host(drawn, rows);
  for (int row = 0; row < rows; ++row) {
    std::printf("sequence %d: likeliest token %d, drew %d\n", row, tokens[std::size_t{k} * row], picks[row]);
  }
}
