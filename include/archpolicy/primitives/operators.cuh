// The operators that the primitives and algorithms know, and have faster instructions for.
#pragma once

#include <archpolicy/core/compiler.hpp>

#if ARCHPOLICY_DETAIL_HAS_HOST
#include <cuda_runtime.h>
#endif

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// `a + b`.
struct plus {
  template <class T>
  __host__ __device__ constexpr T operator()(const T& a, const T& b) const {
    return static_cast<T>(a + b);
  }
};

/// The lesser by `<`, and `a` if neither is.
struct minimum {
  template <class T>
  __host__ __device__ constexpr T operator()(const T& a, const T& b) const {
    return b < a ? b : a;
  }
};

/// The greater by `<`, and `a` if neither is.
struct maximum {
  template <class T>
  __host__ __device__ constexpr T operator()(const T& a, const T& b) const {
    return a < b ? b : a;
  }
};

ARCHPOLICY_DETAIL_END_NAMESPACE
