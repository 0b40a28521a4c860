// All that module.cpp and scale.cu share, so that nvcc never reads PyTorch's headers.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

// Multiplies n > 0 items by a. Throws std::runtime_error.
void launch_scale(float* x, std::int64_t n, float a, cudaStream_t stream);
