#pragma once

#include <cuda_runtime.h>

// The softmax of each of `rows` dense rows, in device memory.
cudaError_t softmax(const float* in, float* out, int rows, int length, cudaStream_t stream);
