// Inputs and operators for the CUB and Thrust tests.
#pragma once

#include <random>
#include <vector>

namespace test {

// Empty, within one tile, just past CUB's single-tile kernels, and in the second size class.
inline constexpr int lengths[] = {0, 1, 1000, 20011, (1 << 20) + 3};

template <class T>
std::vector<T> random_items(int count, int below) {
  std::mt19937 random(count);
  std::vector<T> items(count);
  for (T& item : items) item = static_cast<T>(static_cast<int>(random() % below) - below / 4);
  return items;
}

// Associative and not commutative: composes x -> a x + b modulo 2^16, with a and b in the halves of a word.
struct compose {
  __host__ __device__ unsigned operator()(unsigned f, unsigned g) const {
    return (f >> 16) * (g >> 16) << 16 | (((f & 0xffff) * (g >> 16) + g) & 0xffff);
  }
};

// Odd factors, so that no product comes to zero and hides what went before.
inline std::vector<unsigned> random_maps(int count) {
  std::vector<unsigned> maps = random_items<unsigned>(count, 1 << 30);
  for (unsigned& map : maps) map |= 1 << 16;
  return maps;
}

struct square {
  __host__ __device__ long long operator()(long long x) const { return x * x; }
};

}  // namespace test
