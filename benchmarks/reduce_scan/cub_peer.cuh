// Stock CUB, in a file of its own because it is slow to compile.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

namespace bench {

// CUB's version, as 300001 for 3.0.1.
int cub_version();

// CUB has two ways to do a batch. The first takes offsets for a sum, and keys for a scan. The second, which needs
// CUB 3.6 here, takes a fixed size for a sum, and offsets for a scan.
inline int batch_forms() { return cub_version() >= 300600 ? 2 : 1; }

// For rows of `length` with no gaps. One row takes the whole-array algorithm, with 32-bit offsets.
template <class T>
struct peer {
  static cudaError_t sum(void* scratch, std::size_t& bytes, const T* in, T* out, int rows, int length, int form);
  static cudaError_t argmax(void* scratch, std::size_t& bytes, const T* in, T* value, std::int64_t* index, int length);
  static cudaError_t scan(void* scratch, std::size_t& bytes, const T* in, T* out, int rows, int length, int form);
};

}  // namespace bench
