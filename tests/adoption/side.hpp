// What side.cu gives, once stock and once adopted.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

struct side {
  cudaError_t (*prefix_sums)(void* temp, std::size_t& bytes, const int* in, int* out, int count);
  cudaError_t (*sort)(void* temp, std::size_t& bytes, const int* in, int* out, int count);
  int (*sum)(const int* in, int count);
};

side stock();
side adopted();
