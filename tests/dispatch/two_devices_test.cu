// Dispatch is told that there is a second, smaller GPU. The real card stands in for both.
#include <cstring>
#include <string>

namespace {

int current = 0;

cudaError_t two_devices(int* count) { return *count = 2, cudaSuccess; }
cudaError_t pretended_device(int* id) { return *id = current, cudaSuccess; }

cudaError_t pretended_properties(cudaDeviceProp* p, int id) {
  const cudaError_t code = cudaGetDeviceProperties(p, 0);
  if (id == 1) {
    std::strcpy(p->name, "Small card");
    p->sharedMemPerBlockOptin = 48 * 1024;
  }
  return code;
}

}  // namespace

#undef cudaGetDeviceProperties
#define cudaGetDeviceProperties pretended_properties
#define cudaGetDeviceCount two_devices
#define cudaGetDevice pretended_device

#include "support/gpu.cuh"

namespace {

struct large {
  struct policy {
    int threads;
    int shared_bytes;
  };

  __host__ __device__ static constexpr policy select(archpolicy::target) { return {32, 60000}; }

  template <class Arch>
  __device__ static void run(Arch) {}
};

}  // namespace

TEST_CASE("each device has its own plan, and a plan launches on its own device only") {
  const auto first = archpolicy::prepare<large>();
  REQUIRE_OK(first.launch(1, nullptr));

  current = 1;
  CHECK(first.launch(1, nullptr).code() == cudaErrorInvalidDevice);
  const auto second = archpolicy::prepare<large>();
  CHECK(second.device().id == 1);
  CHECK(second.status().declined());
  const std::string reason = second.explain();
  CHECK(reason.find("sm_75 code needs 0 static and 60000 dynamic bytes") != std::string::npos);
  CHECK(reason.find("smem_per_block_optin of Small card") != std::string::npos);

  current = 0;
  CHECK(archpolicy::prepare<large>().explain() == first.explain());
  REQUIRE_OK(first.launch(1, nullptr));
  REQUIRE_OK(cudaDeviceSynchronize());
}
