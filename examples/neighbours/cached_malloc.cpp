// A cache in front of cudaMalloc, as users of RMM have. It serves one thread and one stream, and never waits.
#include <cuda_runtime_api.h>

#include <map>

namespace {

std::map<void*, std::size_t> sizes;
std::multimap<std::size_t, void*> unused;

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" cudaError_t __real_cudaMalloc(void** data, std::size_t bytes);

extern "C" cudaError_t __wrap_cudaMalloc(void** data, std::size_t bytes) {
  std::size_t size = 256;
  while (size < bytes) size *= 2;
  if (const auto found = unused.extract(size)) return *data = found.mapped(), cudaSuccess;
  const cudaError_t code = __real_cudaMalloc(data, size);
  if (code == cudaSuccess) sizes[*data] = size;
  return code;
}

extern "C" cudaError_t __wrap_cudaFree(void* data) {
  if (data != nullptr) unused.emplace(sizes[data], data);
  return cudaSuccess;
}
// NOLINTEND(bugprone-reserved-identifier)
