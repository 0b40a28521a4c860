// What one launch can ask for beyond its policy.
#include <cuda.h>

#include "launches.cuh"

namespace {

using archpolicy::grid;
using archpolicy::prepare;
using archpolicy::status;
using archpolicy::target;
using test::device_counter;
using test::says;

// The last thread of each block adds the block's shape, as digits.
template <bool AtLaunch>
struct shaped {
  struct policy {
    int threads;
  };
  static constexpr bool block_at_launch = AtLaunch;
  __host__ __device__ static constexpr policy select(target) { return {256}; }

  template <class Arch>
  __device__ static void run(Arch, int* out) {
    if (threadIdx.x + 1 == blockDim.x && threadIdx.y + 1 == blockDim.y && threadIdx.z + 1 == blockDim.z) {
      atomicAdd(out, static_cast<int>(blockDim.z * 1000000 + blockDim.y * 1000 + blockDim.x));
    }
  }
};

// No block ends until all have started.
struct rendezvous {
  struct policy {
    int threads;
    bool dependent_launch;
  };
  __host__ __device__ static constexpr policy select(target) { return {512, true}; }

  template <class Arch>
  __device__ static void run(Arch, int* arrived) {
    if (threadIdx.x == 0) {
      atomicAdd(arrived, 1);
      while (atomicAdd(arrived, 0) < static_cast<int>(gridDim.x)) __nanosleep(1000);
    }
    __syncthreads();
  }
};

// Writes the address of its dynamic shared memory, once it has used the last of `bytes`.
template <int Alignment>
struct aligned {
  struct policy {
    int threads;
  };
  static constexpr int shared_alignment = Alignment;
  __host__ __device__ static constexpr policy select(target) { return {1}; }

  template <class Arch>
  __device__ static void run(Arch, int* out, int bytes) {
    __shared__ volatile char odd[5];
    odd[bytes % 5] = 0;
    volatile char* const first = archpolicy::dynamic_shared_of<aligned, char>();
    first[bytes - 1] = odd[bytes % 5];
    const volatile auto address = __cvta_generic_to_shared(const_cast<char*>(first));
    *out = static_cast<int>(address) + first[bytes - 1];
  }
};

struct takes_map {
  struct policy {
    int threads;
  };
  __host__ __device__ static constexpr policy select(target) { return {1}; }

  template <class Arch>
  __device__ static void run(Arch, const CUtensorMap& map, int* out) {
    const void* volatile address = &map;
    *out = __isLocal(address) != 0 ? -1 : static_cast<int>(map.opaque[3]);
  }
};

TEST_CASE("sanitize: a block of any shape, up to the policy's threads") {
  for (const dim3 block : {dim3(256), dim3(32, 8), dim3(4, 2, 32), dim3(33), dim3(1), dim3(1, 1, 64)}) {
    device_counter out;
    REQUIRE_OK(prepare<shaped<true>>().launch(grid(2).with_block(block), nullptr, out.get()));
    CHECK(out.value() == 2 * (block.z * 1000000 + block.y * 1000 + block.x));
  }

  device_counter out;
  for (const dim3 block :
       {dim3(257), dim3(32, 9), dim3(0), dim3(1, 0), dim3(1, 1, 65), dim3(65536, 65536), dim3(-1U)}) {
    const status refused = prepare<shaped<true>>().launch(grid(1).with_block(block), nullptr, out.get());
    CHECK(refused.code() == cudaErrorInvalidConfiguration);
    CHECK(says(refused.message(), "the policy's 256 threads"));
  }
  for (const dim3 block : {dim3(128), dim3(32, 8)}) {
    CHECK(says(prepare<shaped<false>>().launch(grid(1).with_block(block), nullptr, out.get()).message(),
               "block_at_launch"));
  }
  REQUIRE_OK(prepare<shaped<false>>().launch(grid(1).with_block(256), nullptr, out.get()));
  CHECK(out.value() == 1001256);
}

TEST_CASE("occupancy follows the block and the shared memory of a launch") {
  const auto plan = prepare<shaped<true>>();
  const archpolicy::limits table = archpolicy::limits_of(plan.device().sm);
  CHECK(plan.blocks_per_sm(1) == plan.blocks_per_sm());
  CHECK(plan.blocks_per_sm(grid(1).with_block(dim3(32, 3))) == archpolicy::blocks_per_sm(table, 96));
  CHECK(plan.blocks_per_sm(grid(1).with_shared_bytes(60000)) == archpolicy::blocks_per_sm(table, 256, 60000));
  CHECK(plan.blocks_per_sm(grid(1).with_shared_bytes(plan.max_shared_bytes() + 1)) == 0);
  CHECK(plan.blocks_per_sm(grid(1).with_block(257)) == 0);
  CHECK(decltype(plan)().blocks_per_sm(1) == 0);
}

TEST_CASE("a cooperative launch has all its blocks resident, or is refused") {
  const auto plan = prepare<rendezvous>();
  const int resident = plan.blocks_per_sm() * plan.device().sm_count;
  device_counter arrived;
  CHECK(plan.launch(grid(resident + 1).with_cooperation(), nullptr, arrived.get()).code() ==
        cudaErrorCooperativeLaunchTooLarge);
  CHECK(cudaGetLastError() == cudaSuccess);
  REQUIRE_OK(plan.launch(grid(resident).with_cooperation(), nullptr, arrived.get()));
  CHECK(arrived.value() == resident);
}

TEST_CASE("a carve-out and cooperation reach the graph's node") {
  device_counter out;
  const auto plan = prepare<shaped<false>>();
  const cudaGraph_t graph = test::capture([&](cudaStream_t stream) {
    REQUIRE_OK(plan.launch(grid(1).with_carveout(50).with_cooperation(), stream, out.get()));
  });
  cudaGraphNode_t node;
  std::size_t nodes = 1;
  cudaLaunchAttributeValue value{};
  REQUIRE_OK(cudaGraphGetNodes(graph, &node, &nodes));
  REQUIRE_OK(cudaGraphKernelNodeGetAttribute(node, cudaLaunchAttributePreferredSharedMemoryCarveout, &value));
  CHECK(value.sharedMemCarveout == 50);
  REQUIRE_OK(cudaGraphKernelNodeGetAttribute(node, cudaLaunchAttributeCooperative, &value));
  CHECK(value.cooperative == 1);
  test::run_once(graph);

  for (const int percent : {-2, 101}) {
    CHECK(plan.launch(grid(1).with_carveout(percent), nullptr, out.get()).code() == cudaErrorInvalidValue);
  }
  CHECK(out.value() == 1001256);
}

TEST_CASE("the kernel and its configuration serve the runtime's own calls") {
  const auto plan = prepare<shaped<true>>();
  device_counter out;
  int* counter = out.get();
  void* args[] = {&counter};
  cudaLaunchConfig_t config;
  cudaLaunchAttribute attributes[5];
  REQUIRE_OK(plan.configure(grid(1).with_block(dim3(8, 4)).with_carveout(0), nullptr, config, attributes));
  attributes[config.numAttrs].id = cudaLaunchAttributePriority;
  attributes[config.numAttrs++].val.priority = 0;
  REQUIRE_OK(cudaLaunchKernelExC(&config, plan.kernel(), args));

  cudaGraph_t graph;
  cudaGraphNode_t node;
  const cudaKernelNodeParams params{
      const_cast<void*>(plan.kernel()), config.gridDim, config.blockDim, 0, args, nullptr};
  REQUIRE_OK(cudaGraphCreate(&graph, 0));
  REQUIRE_OK(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &params));
  test::run_once(graph);
  CHECK(out.value() == 2 * 1004008);

  CHECK(plan.configure(-1, nullptr, config, attributes).code() == cudaErrorInvalidConfiguration);
  CHECK(!decltype(plan)().configure(1, nullptr, config, attributes).ok());
  CHECK(decltype(plan)().kernel() == nullptr);
}

template <class Family>
void check_alignment() {
  const auto plan = prepare<Family>();
  for (const int bytes : {1, 1000, plan.max_shared_bytes()}) {
    device_counter out;
    REQUIRE_OK(plan.launch(grid(1).with_shared_bytes(bytes), nullptr, out.get(), bytes));
    CHECK(out.value() > 0);
    CHECK(out.value() % Family::shared_alignment == 0);
  }
  CHECK(plan.launch(grid(1).with_shared_bytes(plan.max_shared_bytes() + 1), nullptr, nullptr, 1).declined());
}

TEST_CASE("sanitize: dynamic shared memory is aligned, to its last byte") {
  check_alignment<aligned<16>>();
  check_alignment<aligned<128>>();
  check_alignment<aligned<1024>>();
}

TEST_CASE("a tensor map is not copied to local memory") {
  CUtensorMap map{};
  map.opaque[3] = 7;
  device_counter out;
  REQUIRE_OK(prepare<takes_map>().launch(1, nullptr, map, out.get()));
  CHECK(out.value() == 7);
}

}  // namespace
