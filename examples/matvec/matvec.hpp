// y = W x, for a matrix of 4-bit weights and a vector of 8-bit items, as in the decoding of a language model. Each
// group of 128 columns has a scale in x, and one in each row of W.
#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <cstdint>

inline constexpr int tile_rows = 16;
inline constexpr int group_columns = 128;

// Both are multiples of the tile's.
struct shape {
  int rows;
  int columns;
};

// One group of 16 rows, in the order in which a warp reads it. Words 16 r to 16 r + 15 are row r. Of a word's eight
// signed weights, the first four are the low halves of its bytes.
struct alignas(32) tile {
  std::uint32_t words[tile_rows * group_columns / 8];
  __half2 scales[tile_rows / 2];  // Of rows r and r + 8.
};

struct operands {
  shape size;
  const tile* weights;   // Row by row.
  const std::int8_t* x;  // Aligned to 16 bytes.
  const float* x_scales;
  float* y;
};

// The same kernel, under `#if __CUDA_ARCH__` and under a policy.
cudaError_t matvec_before(const operands& on, cudaStream_t stream);
cudaError_t matvec_after(const operands& on, cudaStream_t stream);
