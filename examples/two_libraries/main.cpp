// Calls both libraries. Each prints the image that it ran, and its result is checked.
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>

#include "libraries.hpp"

namespace {

constexpr std::int64_t n = 100000;

bool runs(const char* name, archpolicy::status (*increment)(int*, std::int64_t), int* x) {
  std::fill_n(x, n, 0);
  const archpolicy::status result = increment(x, n);
  std::printf("%s: %s\n", name, result.ok() ? result.explain() : result.message());
  return result.ok() && cudaDeviceSynchronize() == cudaSuccess && std::count(x, x + n, 1) == n;
}

}  // namespace

int main() {
  int* x = nullptr;
  if (const cudaError_t code = cudaMallocHost(&x, n * sizeof(int)); code != cudaSuccess) {
    std::printf("no GPU: %s\n", cudaGetErrorString(code));
    return 1;
  }
  const bool portable = runs("portable", increment_portable, x);
  const bool recent = runs("recent", increment_recent, x);
  std::puts(portable && recent ? "both are right" : "failed");
  return cudaFreeHost(x) == cudaSuccess && portable && recent ? 0 : 1;
}
