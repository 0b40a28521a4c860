// Runs simulate.cu as stock, as stock behind a caching allocator, and adopted. It compares their results and times.
#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <stdexcept>
#include <string>

#include "simulate.hpp"

namespace {

using simulation = decltype(&simulate);

simulation load(const std::string& build) {
  void* const library = dlopen(("libneighbours_" + build + ".so").c_str(), RTLD_NOW);
  if (library == nullptr) throw std::runtime_error(dlerror());
  return reinterpret_cast<simulation>(dlsym(library, "simulate"));
}

}  // namespace

int main() try {
  if (const cudaError_t code = cudaFree(nullptr); code != cudaSuccess)
    return std::printf("no GPU: %s\n", cudaGetErrorString(code)), 0;
  const std::array<simulation, 3> builds = {load("stock"), load("cached"), load("adopted")};
  constexpr int steps = 20;
  constexpr int rounds = 7;
  std::puts("particles  us a step: stock  cached  adopted   gain: over stock  over cached");
  for (const int particles : {20'000, 200'000, 2'000'000}) {
    // The builds take turns, and each gets its median.
    std::array<std::array<double, rounds>, 3> times{};
    const std::uint64_t expected = builds[0](particles, steps);
    for (int round = 0; round < rounds; ++round) {
      for (std::size_t nth = 0; nth < builds.size(); ++nth) {
        const auto start = std::chrono::steady_clock::now();
        if (builds[nth](particles, steps) != expected) throw std::runtime_error("the results differ");
        times[nth][round] = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
      }
    }
    for (auto& each : times) std::sort(each.begin(), each.end());
    const auto us = [&](std::size_t nth) { return times[nth][rounds / 2] / steps; };
    std::printf("%9d  %16.0f  %6.0f  %7.0f   %16.2f  %11.2f\n", particles, us(0), us(1), us(2), us(0) / us(2),
                us(1) / us(2));
  }
  std::puts("the results agree");
} catch (const std::exception& error) {
  return std::fprintf(stderr, "neighbours: %s\n", error.what()), 1;
}
