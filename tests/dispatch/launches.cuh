// What the tests of launches share.
#pragma once

#include <string>

#include "support/gpu.cuh"

namespace test {

inline bool says(const char* line, const std::string& part) {
  return std::string(line).find(part) != std::string::npos;
}

template <class Work>
cudaGraph_t capture(Work work) {
  cudaStream_t stream;
  cudaGraph_t graph;
  REQUIRE_OK(cudaStreamCreate(&stream));
  REQUIRE_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  work(stream);
  REQUIRE_OK(cudaStreamEndCapture(stream, &graph));
  REQUIRE_OK(cudaStreamDestroy(stream));
  return graph;
}

inline void run_once(cudaGraph_t graph) {
  cudaGraphExec_t replay;
  REQUIRE_OK(cudaGraphInstantiate(&replay, graph, 0));
  REQUIRE_OK(cudaGraphLaunch(replay, nullptr));
  REQUIRE_OK(cudaDeviceSynchronize());
  REQUIRE_OK(cudaGraphExecDestroy(replay));
  REQUIRE_OK(cudaGraphDestroy(graph));
}

struct device_counter : buffer<int> {
  device_counter() : buffer(std::vector<int>{0}) {}
  int value() const { return read()[0]; }
};

}  // namespace test
