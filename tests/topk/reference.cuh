// Top-k by a stable sort on the CPU. It compares numbers, and shares no code with the kernels' keys.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>
#include <vector>

namespace test {

template <class T>
auto number(T item) {
  if constexpr (std::is_arithmetic_v<T>) {
    return item;
  } else {
    return static_cast<float>(item);
  }
}

template <class T>
std::uint64_t bits_of(T item) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &item, sizeof(T));
  return bits;
}

template <class T>
T from_bits(std::uint64_t bits) {
  T item;
  std::memcpy(static_cast<void*>(&item), &bits, sizeof(T));
  return item;
}

// What a short row's output ends in.
template <class T>
T padding(bool smallest) {
  if constexpr (std::is_integral_v<T>) {
    return smallest ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
  } else {
    return static_cast<T>(smallest ? INFINITY : -INFINITY);
  }
}

// The positions of the best k, best first, then -1 up to k.
template <class T>
std::vector<std::int64_t> best_positions(const T* row, std::int64_t length, std::int64_t k, bool smallest) {
  std::vector<decltype(number(*row))> numbers(length);
  std::transform(row, row + length, numbers.begin(), number<T>);
  const auto greater = [](auto a, auto b) { return b == b && (a != a || a > b); };
  const auto better = [&](auto a, auto b) { return smallest ? greater(b, a) : greater(a, b); };

  // Only the items that reach the k-th number are sorted, which saves most of the tests' time.
  auto ranked = numbers;
  const bool is_cut = 0 < k && k < length;
  if (is_cut) std::nth_element(ranked.begin(), ranked.begin() + (k - 1), ranked.end(), better);
  std::vector<std::int64_t> order;
  for (std::int64_t i = 0; i < length; ++i) {
    if (!is_cut || !better(ranked[k - 1], numbers[i])) order.push_back(i);
  }
  std::stable_sort(order.begin(), order.end(),
                   [&](std::int64_t a, std::int64_t b) { return better(numbers[a], numbers[b]); });
  order.resize(k, -1);
  return order;
}

}  // namespace test
