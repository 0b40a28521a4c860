// Each file keeps its own flags, whichever copy of an inline function or a kernel the linker kept.
#include <doctest/doctest.h>

#include <string>

#include "part.hpp"

namespace {

// The nodes that `work` adds to a capture of the per-thread stream.
std::size_t captured_nodes(archpolicy::status (*work)()) {
  cudaGraph_t graph = nullptr;
  std::size_t nodes = 0;
  REQUIRE(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal) == cudaSuccess);
  CHECK(work().ok());
  REQUIRE(cudaStreamEndCapture(cudaStreamPerThread, &graph) == cudaSuccess);
  REQUIRE(cudaGraphGetNodes(graph, nullptr, &nodes) == cudaSuccess);
  REQUIRE(cudaGraphDestroy(graph) == cudaSuccess);
  return nodes;
}

// The legacy stream waits for every blocking stream, so its work is an error while one of them is being captured.
bool uses_legacy_stream(archpolicy::status (*work)()) {
  cudaStream_t blocking = nullptr;
  cudaGraph_t graph = nullptr;
  REQUIRE(cudaStreamCreate(&blocking) == cudaSuccess);
  REQUIRE(cudaStreamBeginCapture(blocking, cudaStreamCaptureModeRelaxed) == cudaSuccess);
  const cudaError_t code = work().code();
  if (cudaStreamEndCapture(blocking, &graph) == cudaSuccess) cudaGraphDestroy(graph);
  cudaStreamDestroy(blocking);
  cudaGetLastError();
  return code == cudaErrorStreamCaptureImplicit;
}

TEST_CASE("a null stream is that of the calling file") {
  CHECK(legacy_part.null_stream() == cudaStreamLegacy);
  CHECK(per_thread_part.null_stream() == cudaStreamPerThread);
  CHECK(captured_nodes(per_thread_part.launch) == 1);
  CHECK(captured_nodes(per_thread_part.take_scratch) == 2);
  CHECK(uses_legacy_stream(legacy_part.launch));
  CHECK(uses_legacy_stream(legacy_part.take_scratch));
  CHECK(!uses_legacy_stream(per_thread_part.launch));
}

TEST_CASE("a kernel that the linker merged is refused, and a static one is not") {
  for (const part& file : {legacy_part, per_thread_part}) {
    CHECK(file.prepare_static().ok());
    CHECK(std::string(file.prepare_shared().message()).find("Make the kernel static") != std::string::npos);
  }
}

TEST_CASE("dynamic shared memory is aligned under a plan, and whole under any launch") {
  unsigned* out = nullptr;
  REQUIRE(cudaMallocHost(&out, sizeof(unsigned)) == cudaSuccess);
  for (const part& file : {legacy_part, per_thread_part}) {
    for (const int bytes : {1, 112, 4112}) {
      for (const bool by_plan : {true, false}) {
        *out = 1;
        REQUIRE(file.find_shared(out, bytes, by_plan).ok());
        REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
        CHECK(*out % (by_plan ? 128 : 16) == 0);
      }
    }
  }
  cudaFreeHost(out);
}

}  // namespace
