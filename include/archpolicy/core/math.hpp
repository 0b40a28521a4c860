// Small integer arithmetic, for host and device code. The functions of <algorithm> are for the host alone.
#pragma once

#include <archpolicy/core/compiler.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

template <class Number>
ARCHPOLICY_HOST_DEVICE constexpr Number min_of(Number a, Number b) {
  return b < a ? b : a;
}

template <class Number>
ARCHPOLICY_HOST_DEVICE constexpr Number max_of(Number a, Number b) {
  return a < b ? b : a;
}

template <class Int>
ARCHPOLICY_HOST_DEVICE constexpr Int clamp(Int value, Int least, Int most) {
  return value < least ? least : value < most ? value : most;
}

// How many of `capacity` places hold an item when `remaining` items are left, which may be negative.
ARCHPOLICY_HOST_DEVICE constexpr int clamp_count(long long remaining, int capacity) {
  return static_cast<int>(clamp<long long>(remaining, 0, capacity));
}

template <class Int>
ARCHPOLICY_HOST_DEVICE constexpr Int ceil_div(Int value, Int step) {
  return (value + step - 1) / step;
}

template <class Int>
ARCHPOLICY_HOST_DEVICE constexpr Int round_up(Int value, Int step) {
  return ceil_div(value, step) * step;
}

// The least power of two that is at least `value`.
ARCHPOLICY_HOST_DEVICE constexpr long long ceil_power_of_two(long long value) {
  long long power = 1;
  while (power < value) power *= 2;
  return power;
}

// The greatest power of two that is at most `value`, and at least 1.
ARCHPOLICY_HOST_DEVICE constexpr long long floor_power_of_two(long long value) {
  long long power = 1;
  while (power <= value / 2) power *= 2;
  return power;
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
