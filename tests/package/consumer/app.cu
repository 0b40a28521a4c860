// Prints the CCCL that it was built with, and what a kernel wrote or why none ran.
#include <archpolicy/dispatch.cuh>
#include <archpolicy/reduce.cuh>
#include <cuda/version>

#include <cstdio>

struct count_rows {
  struct policy {
    int threads;
  };

  __host__ __device__ static constexpr policy select(archpolicy::target) { return {32}; }

  template <class Arch>
  __device__ static void run(Arch, archpolicy::batch shape) {
    if (threadIdx.x == 0) printf("%d rows\n", static_cast<int>(shape.rows));
  }
};

int main() {
  std::printf("CCCL %d\n", CCCL_VERSION);
  archpolicy::status status = archpolicy::prepare<count_rows>().launch(1, nullptr, {3, 10});
  if (status.ok()) status = archpolicy::status::from_cuda(cudaDeviceSynchronize(), "count_rows");
  std::puts(status.message());
}
