// Takes the card's free memory, but for a little.
#pragma once

#include <vector>

#include "gpu.cuh"

namespace test {

class ballast {
 public:
  // What stays free is `left` bytes, to within the 2 MiB in which the driver counts.
  explicit ballast(std::size_t left) {
    void* spare = nullptr;
    REQUIRE_OK(cudaMalloc(&spare, left));
    // Asking until it fails also takes what the driver can reclaim from pools.
    for (std::size_t bytes = std::size_t{1} << 36; bytes >= (2 << 20); bytes /= 2) {
      for (void* piece = nullptr; cudaMalloc(&piece, bytes) == cudaSuccess;) pieces_.push_back(piece);
    }
    static_cast<void>(cudaGetLastError());
    REQUIRE_OK(cudaFree(spare));
  }
  ballast(const ballast&) = delete;
  ballast& operator=(const ballast&) = delete;
  ~ballast() {
    for (void* piece : pieces_) cudaFree(piece);
  }

 private:
  std::vector<void*> pieces_;
};

}  // namespace test
