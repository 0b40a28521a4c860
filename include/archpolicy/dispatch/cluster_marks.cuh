// cudaGraphExecUpdate accepts a kernel node of another cluster size, and then runs it in clusters of the old size. So a
// capture records the size in its topology, which the driver does compare, and such an update is refused.
#pragma once

#include <archpolicy/runtime/driver.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// If `stream` is being captured, its next node will depend on a chain of `size - 1` nodes that do nothing. They are
// empty child graphs, since a graph with empty nodes cannot be launched from the device. The chain depends on nothing,
// so it takes no time and leaves the edge of a dependent launch as it is.
ARCHPOLICY_DETAIL_OWN_RUNTIME inline cudaError_t mark_cluster_size(cudaStream_t stream, long long size) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  cudaGraph_t graph = nullptr;
  cudaError_t result = cudaStreamGetCaptureInfo(stream, &capture, nullptr, &graph);
  if (result != cudaSuccess || capture != cudaStreamCaptureStatusActive) return result;

  cudaGraph_t nothing = nullptr;
  if (result = cudaGraphCreate(&nothing, 0); result != cudaSuccess) return result;
  cudaGraphNode_t last = nullptr;
  for (long long marks = 1; marks < size && result == cudaSuccess; ++marks) {
    const cudaGraphNode_t before = last;
    result = cudaGraphAddChildGraphNode(&last, graph, &before, before != nullptr ? 1 : 0, nothing);
  }
  static_cast<void>(cudaGraphDestroy(nothing));
  if (result != cudaSuccess) return result;
#if CUDART_VERSION >= 13000
  return cudaStreamUpdateCaptureDependencies(stream, &last, nullptr, 1, cudaStreamAddCaptureDependencies);
#else
  return cudaStreamUpdateCaptureDependencies(stream, &last, 1, cudaStreamAddCaptureDependencies);
#endif
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
