// All that operators.cpp and the kernels share, so that nvcc never reads PyTorch's headers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string_view>

#include <archpolicy/common/host/batch.cuh>
#include <archpolicy/sample/options.cuh>

namespace archpolicy_torch {

using archpolicy::batch;

// `allocate(bytes)` gives memory that lasts until the stream has done the call's work.
struct context {
  void* stream;
  std::function<void*(std::size_t)> allocate;
};

// A tensor as three dimensions, of which an operator works along the middle one.
struct cuboid {
  std::int64_t outer;
  std::int64_t length;
  std::int64_t inner;

  constexpr std::int64_t items() const { return outer * length * inner; }
};

// An operator's input. It is contiguous, or else each of its rows is. The results are always contiguous.
struct operand {
  const void* data;
  cuboid shape;
  bool is_contiguous;
  std::int64_t row_stride;

  batch rows() const { return {shape.outer * shape.inner, shape.length, row_stride}; }
};

struct topk_call {
  operand in;
  void* values;
  std::int64_t* indices;
  std::int64_t k;
  bool largest;
  bool sorted;
};

struct sort_call {
  operand in;
  void* values;
  std::int64_t* indices;
  bool descending;
};

// Integers are summed as `int64`.
struct cumsum_call {
  operand in;
  void* out;
};

// It waits for the stream. `count` is the host's, and `inverse` and `counts` may be null.
struct unique_call {
  const void* in;
  void* values;
  std::int64_t* inverse;
  std::int64_t* counts;
  std::int64_t* count;
  std::int64_t length;
};

enum class reduction { sum, mean, min, max };

struct segments_call {
  const void* in;
  void* out;
  const std::int64_t* offsets;
  std::int64_t count;
  reduction kind;
};

// It gives `count + 1` offsets. A length that is negative or past `items` makes the last one differ from `items`.
struct offsets_call {
  const std::int64_t* lengths;
  std::int64_t* offsets;
  std::int64_t count;
  std::int64_t items;
};

struct sample_call {
  const void* logits;
  std::int64_t* tokens;
  batch shape;
  archpolicy::sample_options options;
};

// Those that do not take the type are null. They throw std::runtime_error.
struct kernels {
  template <class Call>
  using run = void (*)(const Call&, const context&);

  run<topk_call> topk = nullptr;
  run<sort_call> sort = nullptr;
  run<cumsum_call> cumsum = nullptr;
  run<unique_call> unique = nullptr;
  run<segments_call> segment_reduce = nullptr;
  run<offsets_call> offsets = nullptr;
  run<sample_call> sample = nullptr;
};

// By PyTorch's name for the type.
inline std::map<std::string_view, kernels>& built_kernels() {
  static std::map<std::string_view, kernels> all;
  return all;
}

}  // namespace archpolicy_torch
