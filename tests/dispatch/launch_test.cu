// Plans and launches on the card.
#include <atomic>
#include <string>
#include <thread>

#include "launches.cuh"
#include "witness.cuh"

namespace {

using archpolicy::feature;
using archpolicy::grid;
using archpolicy::prepare;
using archpolicy::status;
using archpolicy::target;
using test::capture;
using test::says;
using counter = test::device_counter;

constexpr target code = *archpolicy::parse_target(ARCHPOLICY_TEST_TARGET);

// Passes `value` through the last word of `bytes` of dynamic shared memory, and through a static word.
template <int Tag = 0>
struct relay {
  struct policy {
    int threads;
    int shared_bytes;
    static constexpr const char* fields = "threads shared_bytes";
  };
  static constexpr const char* name = "relay";

  __host__ __device__ static constexpr policy select(target) { return {64, 1024}; }

  template <class Arch>
  __device__ static void run(Arch, int* out, long long bytes, int value) {
    __shared__ int first;
    int* last = archpolicy::dynamic_shared<int>() + bytes / 4 - 1;
    if (threadIdx.x == 0) first = *last = value;
    __syncthreads();
    if (threadIdx.x == Arch::policy.threads - 1) atomicAdd(out, first == value ? *last : -1);
  }
};

// Each block adds the size of its cluster.
struct clustered {
  struct policy {
    int threads;
    int cluster_size;
  };
  static constexpr const char* name = "clustered";

  __host__ __device__ static constexpr bool supports(target t) { return t.has(feature::cluster_mapa); }
  __host__ __device__ static constexpr policy select(target) { return {1, 2}; }

  template <class Arch>
  __device__ static void run(Arch, int* out) {
    int size;
    asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(size));
    atomicAdd(out, size);
  }
};

// Lets the next kernel start, dawdles, and only then adds one: a follower that does not wait loses a count.
template <bool WaitsInRun>
struct slow_increment {
  struct policy {
    int threads;
    bool dependent_launch;
    bool waits_in_run;
  };

  __host__ __device__ static constexpr policy select(target) { return {1, true, WaitsInRun}; }

  template <class Arch>
  __device__ static void run(Arch arch, volatile int* count) {
    if (WaitsInRun) archpolicy::wait_for_previous_kernel(arch);
    const int before = *count;
    archpolicy::release_next_kernel(arch);
    for (const long long start = clock64(); clock64() - start < 50000;) {
    }
    *count = before + 1;
  }
};

}  // namespace

// First in the file, so that the probe and the device's description are captured cold too.
TEST_CASE("the first call may be inside a stream capture") {
  counter out;
  const cudaGraph_t graph = capture([&](cudaStream_t stream) {
    REQUIRE_OK(prepare<relay<>>().launch(grid(1).with_shared_bytes(60000), stream, out.get(), 60000, 7));
  });
  CHECK(out.value() == 0);
  cudaGraphExec_t exec;
  REQUIRE_OK(cudaGraphInstantiate(&exec, graph));
  for (int i = 0; i < 3; ++i) REQUIRE_OK(cudaGraphLaunch(exec, nullptr));
  CHECK(out.value() == 21);
  REQUIRE_OK(cudaGraphExecDestroy(exec));
  REQUIRE_OK(cudaGraphDestroy(graph));
}

TEST_CASE("the plan is that of the loaded image, and explains itself") {
  const test::witness_report report = test::observe(prepare<test::witness>());
  CHECK(report.consistent());
  CHECK(report.seen.code == code);

  const auto plan = prepare<relay<>>();
  CHECK(std::string(plan.explain()) ==
        std::string(plan.device().name) + " (sm_" + std::to_string(plan.device().sm.number) +
            "): image " ARCHPOLICY_TEST_TARGET ", path relay, policy {threads=64, shared_bytes=1024}, derived");
}

TEST_CASE("the table agrees with the card") {
  const auto plan = prepare<relay<>>();
  const archpolicy::device& gpu = plan.device();
  const archpolicy::limits table = archpolicy::limits_of(gpu.sm);
  const auto agrees = [&](int on_card, int in_table) {
    return archpolicy::is_known(gpu.sm) ? on_card == in_table : on_card >= in_table;
  };
  CHECK(agrees(gpu.max_threads_per_sm, table.max_threads_per_sm));
  CHECK(agrees(gpu.smem_per_sm, table.smem_per_sm));
  CHECK(agrees(gpu.smem_per_block_optin, table.smem_per_block_optin));

  const auto large = prepare<archpolicy::forced<relay<>, 128, 40000>>();
  CHECK(agrees(large.blocks_per_sm(), archpolicy::blocks_per_sm(table, 128, 40000 + 128)));
}

TEST_CASE("sanitize: a forced policy replaces the selected one on both sides") {
  const auto plan = prepare<archpolicy::forced<test::witness, 96>>();
  const test::witness_report report = test::observe(plan);
  CHECK(report.consistent());
  CHECK(report.seen.block_threads == 96);
  CHECK(says(plan.explain(), "policy {96}, forced"));
}

TEST_CASE("grids") {
  const auto plan = prepare<relay<>>();
  counter out;
  const auto launch = [&](const grid& blocks) { return plan.launch(blocks, nullptr, out.get(), 1024, 1); };
  REQUIRE_OK(launch(dim3(2, 3, 5)));
  REQUIRE_OK(launch(0));
  REQUIRE_OK(launch(dim3(4, 0)));
  CHECK(launch(-1).code() == cudaErrorInvalidConfiguration);
  CHECK(launch((1LL << 32) + 1).code() == cudaErrorInvalidConfiguration);
  CHECK(launch(dim3(1, 65536)).code() == cudaErrorInvalidConfiguration);
  CHECK(launch(grid(1).with_shared_bytes(-1)).code() == cudaErrorInvalidValue);
  CHECK(cudaGetLastError() == cudaSuccess);
  CHECK(out.value() == 30);
}

TEST_CASE("sanitize: shared memory, up to the device's limit or a cap") {
  counter out;
  const auto launch = [&](const auto& plan, long long bytes) {
    return plan.launch(grid(1).with_shared_bytes(bytes), nullptr, out.get(), bytes, 1);
  };
  const auto whole = prepare<relay<>>();
  CHECK(whole.max_shared_bytes() >= whole.device().smem_per_block_optin - 128);
  REQUIRE_OK(launch(whole, whole.max_shared_bytes()));
  const status over = launch(whole, whole.max_shared_bytes() + 1);
  CHECK(over.declined());
  CHECK(says(over.message(), ARCHPOLICY_TEST_TARGET " code"));
  CHECK(says(over.message(), whole.device().name));
  CHECK(launch(whole, (1LL << 32) + 1024).declined());

  const auto capped = prepare<relay<>>({48 * 1024});
  REQUIRE_OK(launch(capped, capped.max_shared_bytes()));
  CHECK(says(launch(capped, 48 * 1024).message(), "capped at 49152"));
  CHECK(prepare<relay<>>({1024}).status().declined());
  CHECK(prepare<relay<>>().max_shared_bytes() == whole.max_shared_bytes());
  CHECK(out.value() == 2);
}

TEST_CASE("a path that fits its target but not a card with 99 KiB is skipped") {
  constexpr int bytes = code.limits().smem_per_block_optin - 128;
  counter out;
  const status outcome = archpolicy::first_path(
      [&] { return prepare<archpolicy::forced<relay<>, 64, bytes>>({101376}).launch(1, nullptr, out.get(), bytes, 1); },
      [&] { return prepare<relay<>>({101376}).launch(1, nullptr, out.get(), 1024, 2); });
  REQUIRE_OK(outcome);
  CHECK(out.value() == (bytes > 101376 ? 2 : 1));
  CHECK(says(outcome.explain(), bytes > 101376 ? "derived" : "forced"));
}

TEST_CASE("host threads prepare one cold kernel, and launch it with 4 and 96 KiB in turn") {
  constexpr int threads = 8;
  constexpr int launches = 200;
  counter out;
  std::atomic<int> ready{0};
  std::atomic<int> failures{0};
  std::vector<std::thread> pool;
  for (int t = 0; t < threads; ++t) {
    pool.emplace_back([&, t] {
      for (++ready; ready < threads;) std::this_thread::yield();
      for (int i = 0; i < launches; ++i) {
        const auto plan = prepare<relay<1>>();
        const int bytes = (i + t) % 2 == 0 ? 4096 : std::min(96 * 1024, plan.max_shared_bytes());
        if (!plan.launch(grid(1).with_shared_bytes(bytes), cudaStreamPerThread, out.get(), bytes, 1).ok()) ++failures;
      }
    });
  }
  for (std::thread& thread : pool) thread.join();
  CHECK(failures == 0);
  CHECK(out.value() == threads * launches);
}

TEST_CASE("a graph that is updated to another size of cluster is right, or the update is refused") {
  const auto plan = prepare<clustered>();
  REQUIRE(static_cast<bool>(plan) == code.has(feature::cluster_mapa));
  if (!plan) return;
  cudaStream_t stream = nullptr;
  REQUIRE_OK(cudaStreamCreate(&stream));
  for (const int from : {1, 2, 8}) {
    for (const int to : {1, 2, 4, 8}) {
      counter out;
      const auto capture = [&](int blocks, int size) {
        cudaGraph_t graph = nullptr;
        REQUIRE_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        REQUIRE_OK(plan.launch(grid(blocks).with_cluster_size(size), stream, out.get()));
        REQUIRE_OK(cudaStreamEndCapture(stream, &graph));
        return graph;
      };
      const cudaGraph_t graphs[] = {capture(8, from), capture(16, to)};
      cudaGraphExec_t runnable = nullptr;
      cudaGraphExecUpdateResultInfo why{};
      REQUIRE_OK(cudaGraphInstantiate(&runnable, graphs[0], 0));
      const bool is_accepted = cudaGraphExecUpdate(runnable, graphs[1], &why) == cudaSuccess;
      static_cast<void>(cudaGetLastError());
      REQUIRE_OK(cudaGraphLaunch(runnable, stream));
      CHECK(out.value() == (is_accepted ? 16 * to : 8 * from));
      CHECK((is_accepted || from != to));
      REQUIRE_OK(cudaGraphExecDestroy(runnable));
      for (const cudaGraph_t graph : graphs) REQUIRE_OK(cudaGraphDestroy(graph));
    }
  }
  REQUIRE_OK(cudaStreamDestroy(stream));
}

TEST_CASE("sanitize: clusters follow the loaded image, not the card") {
  counter out;
  const auto plan = prepare<clustered>();
  if (code.has(feature::cluster_mapa)) {
    const int most = plan.max_cluster_size();
    REQUIRE(most >= 2);
    REQUIRE_OK(plan.launch(6, nullptr, out.get()));
    REQUIRE_OK(plan.launch(grid(most).with_cluster_size(most), nullptr, out.get()));
    REQUIRE_OK(plan.launch(grid(3).with_cluster_size(1), nullptr, out.get()));
    CHECK(plan.launch(5, nullptr, out.get()).code() == cudaErrorInvalidClusterSize);
    CHECK(plan.launch(grid(4).with_cluster_size(0), nullptr, out.get()).code() == cudaErrorInvalidClusterSize);
    CHECK(plan.launch(grid(32).with_cluster_size(32), nullptr, out.get()).declined());
    CHECK(out.value() == 6 * 2 + most * most + 3);
  } else {
    CHECK(!plan);
    CHECK(plan.launch(6, nullptr, out.get()).declined());
    CHECK(says(plan.explain(), "path clustered does not support " ARCHPOLICY_TEST_TARGET));
    const status asked = prepare<relay<>>().launch(grid(2).with_cluster_size(2), nullptr, out.get(), 1024, 1);
    CHECK(asked.declined());
    CHECK(says(asked.message(), "which has no clusters"));
    CHECK(out.value() == 0);
  }
}

TEST_CASE("sanitize: dependent launches keep their order, and are off where the image cannot wait") {
  counter out;
  const auto two_steps = [&](cudaStream_t stream) {
    REQUIRE_OK(prepare<slow_increment<false>>().launch(1, stream, out.get()));
    REQUIRE_OK(prepare<slow_increment<true>>().launch(1, stream, out.get()));
  };
  for (int i = 0; i < 50; ++i) two_steps(cudaStreamPerThread);
  CHECK(out.value() == 100);

#if CUDART_VERSION >= 12030
  const auto overlaps = [](cudaGraph_t graph) {
    cudaGraphNode_t from;
    cudaGraphNode_t to;
    cudaGraphEdgeData edge{};
    std::size_t edges = 1;
#if CUDART_VERSION >= 13000
    REQUIRE_OK(cudaGraphGetEdges(graph, &from, &to, &edge, &edges));
#else
    REQUIRE_OK(cudaGraphGetEdges_v2(graph, &from, &to, &edge, &edges));
#endif
    REQUIRE_OK(cudaGraphDestroy(graph));
    return edge.type == cudaGraphDependencyTypeProgrammatic;
  };
  CHECK(overlaps(capture(two_steps)) == code.has(feature::griddepcontrol));
  CHECK(!overlaps(capture([&](cudaStream_t stream) {
    REQUIRE_OK(prepare<slow_increment<false>>().launch(1, stream, out.get()));
    REQUIRE_OK(prepare<slow_increment<true>>().launch(grid(1).without_overlap(), stream, out.get()));
  })));
#endif
}

TEST_CASE("a plan outlives cudaDeviceReset") {
  const auto plan = prepare<relay<>>();
  const auto in_clusters = prepare<clustered>();
  REQUIRE_OK(cudaDeviceReset());
  counter out;
  REQUIRE_OK(plan.launch(grid(1).with_shared_bytes(60000), nullptr, out.get(), 60000, 1));
  const int most = in_clusters ? in_clusters.max_cluster_size() : 0;
  if (in_clusters) REQUIRE_OK(in_clusters.launch(grid(most).with_cluster_size(most), nullptr, out.get()));
  CHECK(cudaGetLastError() == cudaSuccess);
  CHECK(out.value() == 1 + most * most);
}
