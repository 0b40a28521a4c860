// Draws tokens as a language model server does at each step: every sequence of the batch has its own options and seed.
//
//   sampling [LOGITS]
//
// LOGITS holds rows of 50,257 f32, as benchmarks/topk/gpt2_logits.py writes them. Without it the logits are made up.
#include <archpolicy/sample.cuh>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <numeric>
#include <random>
#include <vector>

namespace {

constexpr int vocabulary = 50257;
constexpr int steps = 5;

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

  archpolicy::device gpu;
  checked(archpolicy::current_device(gpu));

  // The first sequence is greedy, and each later one is hotter.
  std::vector<float> temperatures(rows);
  for (int row = 0; row < rows; ++row) temperatures[row] = 1.4f * row / rows;
  std::vector<std::uint64_t> seeds(rows);
  std::iota(seeds.begin(), seeds.end(), 1000);

  archpolicy::sample_options options;
  options.temperature = to_device(temperatures);
  options.top_k = 50;
  options.top_p = 0.9f;
  options.seed = to_device(seeds);

  const float* logits = to_device(host_logits);
  int* drawn = to_device(std::vector<int>(steps * rows));
  for (int step = 0; step < steps; ++step) {
    options.offset = step;
    const auto status = checked(archpolicy::sample(logits, drawn + step * rows, {rows, vocabulary}, options));
    if (step == 0) std::puts(status.explain());
  }

  const std::vector<int> tokens = to_host(drawn, steps * rows);
  for (int row = 0; row < rows; ++row) {
    std::printf("sequence %d: drew", row);
    for (int step = 0; step < steps; ++step) std::printf(" %d", tokens[step * rows + row]);
    std::putchar('\n');
  }
}
