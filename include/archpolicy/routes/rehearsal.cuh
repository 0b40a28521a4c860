// Loads the kernels of a call of CUB's or Thrust's without running them. Neither library names its kernels alike from
// one version to the next, but a launch loads its kernel even under a capture that is then thrown away.
#pragma once

#include <cstddef>

#include <archpolicy/runtime/driver.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

// The scratch of a rehearsal, which nothing reads or writes.
inline void* imagined_scratch() { return reinterpret_cast<void*>(std::size_t{1} << 20); }  // NOLINT
constexpr std::size_t imagined_bytes = std::size_t{1} << 46;

// A rehearsal ends by clearing its own errors, so it must wait for a call that finds none of the program's.
inline bool may_rehearse() { return cudaPeekAtLastError() == cudaSuccess; }

// Calls `enqueue(stream)`. What fails here is only left to be loaded by its first launch.
template <class Enqueue>
void rehearse(Enqueue enqueue) {
  const detail::outside_capture relaxed;
  cudaStream_t stream = nullptr;
  if (cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess) {
    if (cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed) == cudaSuccess) {
      enqueue(stream);
      cudaGraph_t graph = nullptr;
      if (cudaStreamEndCapture(stream, &graph) == cudaSuccess) static_cast<void>(cudaGraphDestroy(graph));
    }
    static_cast<void>(cudaStreamDestroy(stream));
  }
  static_cast<void>(cudaGetLastError());
}

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
