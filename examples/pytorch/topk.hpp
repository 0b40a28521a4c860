// All that operator.cpp and topk.cu share, so that nvcc never reads PyTorch's headers.
#pragma once

#include <cstddef>
#include <cstdint>

enum class item_type { f64, f32, f16, bf16, i64, i32, i16, i8, u8 };

struct topk_call {
  item_type type;
  const void* in;
  void* values;
  std::int64_t* indices;
  std::int64_t rows;
  std::int64_t length;
  std::int64_t stride;
  std::int64_t k;
  bool largest;
  bool sorted;
  void* stream;
};

// With a null `scratch` it only sets `scratch_bytes`. Throws std::runtime_error.
void run_topk(const topk_call& call, void* scratch, std::size_t& scratch_bytes);
