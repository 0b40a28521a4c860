// Checks the softmax that it is linked with against the CPU.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#include "softmax.hpp"

namespace {

void require(cudaError_t code, const char* what) {
  if (code == cudaSuccess) return;
  std::printf("%s: %s\n", what, cudaGetErrorString(code));
  std::exit(1);
}

std::vector<float> on_gpu(std::vector<float> items, int rows, int length) {
  const std::size_t bytes = items.size() * sizeof(float);
  float* in = nullptr;
  require(cudaMalloc(&in, 2 * bytes), "allocate");
  float* out = in + items.size();
  require(cudaMemcpy(in, items.data(), bytes, cudaMemcpyHostToDevice), "copy in");
  require(softmax(in, out, rows, length, nullptr), "softmax");
  require(cudaMemcpy(items.data(), out, bytes, cudaMemcpyDeviceToHost), "copy out");
  require(cudaFree(in), "free");
  return items;
}

bool row_is_right(const float* in, const float* out, int length) {
  const double top = *std::max_element(in, in + length);
  double total = 0;
  for (int i = 0; i < length; ++i) total += std::exp(in[i] - top);
  return std::equal(in, in + length, out, [&](float item, float result) {
    const double expected = std::exp(item - top) / total;
    return std::abs(result - expected) <= 1e-5 * expected;
  });
}

}  // namespace

int main() {
  int devices = 0;
  require(cudaGetDeviceCount(&devices), "no GPU");

  constexpr int rows = 5;
  std::mt19937 random;
  std::normal_distribution<float> noise(0, 3);
  for (const int length : {1, 31, 256, 513, 50257}) {
    // The rows lie around -200, -100, ... 200, so exp overflows or vanishes unless the maximum is right.
    std::vector<float> in;
    for (int row = 0; row < rows; ++row) {
      for (int i = 0; i < length; ++i) in.push_back(static_cast<float>(100 * row - 200) + noise(random));
    }
    const std::vector<float> out = on_gpu(in, rows, length);
    for (std::size_t start = 0; start < in.size(); start += length) {
      if (row_is_right(&in[start], &out[start], length)) continue;
      std::printf("wrong for rows of %d\n", length);
      return 1;
    }
  }
  std::puts("agrees with the CPU");
}
