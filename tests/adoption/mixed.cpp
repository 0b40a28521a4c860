// A stock file and an adopted one in one program.
#include <doctest/doctest.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <vector>

#include "side.hpp"

namespace {

std::shared_ptr<int> managed(std::size_t bytes) {
  void* data = nullptr;
  REQUIRE(cudaMallocManaged(&data, bytes) == cudaSuccess);
  return {static_cast<int*>(data), cudaFree};
}

TEST_CASE("either side sizes the scratch, and either makes the call") {
  for (const int count : {1, 3000, 100'000, 5'000'000}) {
    CAPTURE(count);
    const auto in = managed(count * sizeof(int));
    const auto out = managed(count * sizeof(int));
    std::vector<int> sorted(count);
    for (int i = 0; i < count; ++i) in.get()[i] = sorted[i] = static_cast<int>(i * 2654435761U % 201) - 100;
    std::vector<int> sums(count);
    std::partial_sum(sorted.begin(), sorted.end(), sums.begin());
    std::sort(sorted.begin(), sorted.end());

    for (const side& asks : {stock(), adopted()}) {
      CHECK(asks.sum(in.get(), count) == sums.back());
      for (const side& runs : {stock(), adopted()}) {
        for (const auto& [call, expected] : {std::pair{&side::prefix_sums, &sums}, {&side::sort, &sorted}}) {
          std::size_t bytes = 0;
          REQUIRE((asks.*call)(nullptr, bytes, in.get(), out.get(), count) == cudaSuccess);
          const auto scratch = managed(bytes);
          REQUIRE((runs.*call)(scratch.get(), bytes, in.get(), out.get(), count) == cudaSuccess);
          REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
          CHECK(std::equal(expected->begin(), expected->end(), out.get()));
        }
      }
    }
  }
}

}  // namespace
