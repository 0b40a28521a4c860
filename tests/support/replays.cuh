// Replays a call from a graph, on dirty scratch, while another stream holds most SMs.
#pragma once

#include "support/hog.cuh"
#include "support/rows.cuh"

namespace test {

static __global__ void count_differences(const unsigned* a, const unsigned* b, std::size_t words, unsigned* count) {
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < words; i += gridDim.x * blockDim.x) {
    if (a[i] != b[i]) atomicAdd(count, 1);
  }
}

// `call(scratch, bytes, stream)` writes `out`. Its first launch is from the graph, and each replay must give the bits
// of an undisturbed one. The replays must end while the SMs are held.
template <class T, class Call>
static void check_replays(const buffer<T>& out, int replays, Call call) {
  cudaStream_t work = nullptr;
  REQUIRE_OK(cudaStreamCreateWithFlags(&work, cudaStreamNonBlocking));
  std::size_t bytes = 0;
  REQUIRE_OK(call(nullptr, bytes, work));
  const buffer<unsigned char> scratch(bytes);
  const std::size_t words = out.size() * sizeof(T) / 4;
  const buffer<unsigned> expected(words);
  const buffer<unsigned> differences(std::vector<unsigned>{0});

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  REQUIRE_OK(cudaStreamBeginCapture(work, cudaStreamCaptureModeGlobal));
  REQUIRE_OK(cudaMemsetAsync(out.get(), 0xff, words * 4, work));
  const archpolicy::status ran = call(scratch.get(), bytes, work);
  REQUIRE_OK(cudaStreamEndCapture(work, &graph));
  REQUIRE_OK(ran);
  REQUIRE_OK(cudaGraphInstantiate(&replay, graph, 0));
  const auto compare = [&] {
    count_differences<<<128, 1024, 0, work>>>(reinterpret_cast<unsigned*>(out.get()), expected.get(), words,
                                              differences.get());
  };
  REQUIRE_OK(cudaGraphLaunch(replay, work));
  REQUIRE_OK(cudaMemcpyAsync(expected.get(), out.get(), words * 4, cudaMemcpyDeviceToDevice, work));
  compare();
  REQUIRE(expected.read().back() != 0xffffffff);

  hog holder(hog::long_patience);
  for (int i = 0; i < replays; ++i) {
    // In between, the scratch is as the last replay left it, which looks the most like work already done.
    if (i % 3 == 0) REQUIRE_OK(cudaMemsetAsync(scratch.get(), i, bytes, work));
    REQUIRE_OK(cudaGraphLaunch(replay, work));
    compare();
  }
  REQUIRE_OK(cudaStreamSynchronize(work));
  CHECK(holder.release());
  CHECK(differences.read()[0] == 0);

  REQUIRE_OK(cudaGraphExecDestroy(replay));
  REQUIRE_OK(cudaGraphDestroy(graph));
  REQUIRE_OK(cudaStreamDestroy(work));
}

}  // namespace test
