// A __global__ function of one's own under a policy, and `restrict_pointers`.
#include <archpolicy/tune.cuh>

#include "launches.cuh"

ARCHPOLICY_TUNING_V1("own_sized", "card", "driver", "nvcc", {ARCHPOLICY_TEST_TARGET, "", "large", "items=7", 2.0})

namespace {

using archpolicy::current_policy;
using archpolicy::feature;
using archpolicy::prepare;
using archpolicy::target;
using test::device_counter;
using test::says;

constexpr target code = *archpolicy::parse_target(ARCHPOLICY_TEST_TARGET);

struct tiled {
  struct policy {
    int threads;
    int items;
    ARCHPOLICY_FIELDS(threads, items);
  };
  static constexpr const char* name = "own_tiled";
  __host__ __device__ static constexpr policy select(target t) {
    return {t.sm.number * 3 + static_cast<int>(t.suffix), 2};
  }
};

struct newer : tiled {
  __host__ __device__ static constexpr bool supports(target t) { return t.has(feature::cluster_mapa); }
};

// Each thread adds `items` times the input.
template <class Family>
__global__ void __launch_bounds__(current_policy<Family>.threads)
    add_items(int* __restrict__ out, const int* __restrict__ in, const __grid_constant__ int scale) {
  constexpr typename Family::policy p = current_policy<Family>;
  __shared__ int tile[p.items];
  if (threadIdx.x < p.items) tile[threadIdx.x] = *in * scale;
  __syncthreads();
  for (const int item : tile) atomicAdd(out, item);
}

__global__ void __launch_bounds__(64) of_other_bounds(int* out) { *out = -1; }

struct sized : tiled {
  static constexpr const char* name = "own_sized";
};

constexpr auto add_items_of = [](auto family) { return add_items<decltype(family)>; };

// It has no launch bounds, and needs a few more registers than `Held`.
template <int Held>
__global__ void count_threads(int* out, const volatile int* zero) {
  int held[Held];
#pragma unroll
  for (int i = 0; i < Held; ++i) held[i] = *zero;
  int sum = 1;
#pragma unroll
  for (int i = 0; i < Held; ++i) sum = sum * (*zero + 1) + held[i];
  atomicAdd(out, sum);
}

template <int Threads>
struct of_threads {
  struct policy {
    int threads;
  };
  __host__ __device__ static constexpr policy select(target) { return {Threads}; }
};

// What is left over from before a port.
__host__ __device__ constexpr bool is_device_code() {
#ifdef __CUDA_ARCH__
  return true;
#else
  return false;
#endif
}

struct half_ported {
  using policy = tiled::policy;
  __host__ __device__ static constexpr policy select(target) { return {32, is_device_code() ? 4 : 8}; }
  template <class Arch>
  __device__ static void run(Arch, int* out) {
    *out = -1;
  }
};

struct overlapping {
  struct policy {
    int threads;
    bool dependent_launch;
    static constexpr bool waits_in_run = true;
  };
  __host__ __device__ static constexpr policy select(target) { return {1, true}; }
};

__device__ void add_one_slowly(int* to, const int* from) {
  const int before = *from;
  archpolicy::release_next_kernel(archpolicy::current_arch{});
  for (const long long start = clock64(); clock64() - start < 50000;) {
  }
  *to = before + 1;
}

__global__ void __launch_bounds__(current_policy<overlapping>.threads) own_step(int* to, const int* from) {
  archpolicy::wait_for_previous_kernel(archpolicy::current_arch{});
  add_one_slowly(to, from);
}

struct restricted_step : overlapping {
  static constexpr bool restrict_pointers = true;
  template <class Arch>
  __device__ static void run(Arch arch, int* to, const int* from) {
    archpolicy::wait_for_previous_kernel(arch);
    add_one_slowly(to, from);
  }
};

TEST_CASE("sanitize: a kernel of one's own runs under the loaded image's policy") {
  const test::buffer<int> in(std::vector<int>{5});
  device_counter out;
  const auto plan = prepare<tiled, add_items<tiled>>();
  REQUIRE_OK(plan.launch(1, nullptr, out.get(), in.get(), 3));
  CHECK(out.value() == tiled::select(code).threads * 2 * 15);
  CHECK(plan.kernel() == reinterpret_cast<const void*>(add_items<tiled>));
  CHECK(says(plan.explain(), "image " ARCHPOLICY_TEST_TARGET ", path own_tiled, policy {threads="));
  CHECK(prepare<newer, add_items<newer>>().status().declined() == !newer::supports(code));
}

TEST_CASE("launch bounds that disagree with the policy are refused") {
  device_counter out;
  const archpolicy::status refused = prepare<tiled, of_other_bounds>().launch(1, nullptr, out.get());
  CHECK(says(refused.message(), "compiled for 64 threads"));
  CHECK(says(refused.message(), "__launch_bounds__(current_policy<Family>.threads)"));
  CHECK(says(prepare<of_threads<32>, of_other_bounds>().explain(), "compiled for 64 threads"));
  CHECK(out.value() == 0);
}

TEST_CASE("a kernel needs no launch bounds, and its block is still checked") {
  const test::buffer<int> zero(std::vector<int>{0});
  device_counter out;
  const auto plan = prepare<of_threads<96>, count_threads<1>>();
  REQUIRE_OK(plan.launch(1, nullptr, out.get(), zero.get()));
  REQUIRE_OK(prepare<of_threads<96>, count_threads<70>>().launch(1, nullptr, out.get(), zero.get()));
  REQUIRE_OK(prepare<of_threads<96>, count_threads<100>>().launch(1, nullptr, out.get(), zero.get()));
  CHECK(!plan.launch(archpolicy::grid(1).with_block(128), nullptr, out.get(), zero.get()).ok());
  CHECK(!plan.launch(archpolicy::grid(1).with_block(64), nullptr, out.get(), zero.get()).ok());
  CHECK(says(prepare<of_threads<1024>, count_threads<100>>().explain(), "has the registers for"));
  CHECK(out.value() == 3 * 96);
}

TEST_CASE("a policy that differs between the host and the image is refused on both routes") {
  device_counter out;
  for (const archpolicy::status& refused :
       {prepare<half_ported>().launch(1, nullptr, out.get()),
        prepare<half_ported, add_items<half_ported>>().launch(1, nullptr, out.get(), out.get(), 1)}) {
    INFO(std::string(refused.message()));
    CHECK(!refused.declined());
    CHECK(says(refused.message(), "the host selects {threads=32, items=8}"));
    CHECK(says(refused.message(), "__CUDA_ARCH__"));
  }
  CHECK(cudaGetLastError() == cudaSuccess);
  CHECK(out.value() == 0);
}

TEST_CASE("each size class runs the kernel of its row") {
  const test::buffer<int> in(std::vector<int>{1});
  for (const auto& [count, items] : {std::pair{1, 2}, std::pair{1 << 25, 7}}) {
    device_counter out;
    const auto plan = archpolicy::prepare_for<sized, add_items_of>(count);
    REQUIRE_OK(plan.launch(1, nullptr, out.get(), in.get(), 1));
    CHECK(plan.policy().items == items);
    CHECK(out.value() == tiled::select(code).threads * items);
  }
  CHECK(archpolicy::prepare_for<tiled, add_items<tiled>>(1).kernel() == prepare<tiled, add_items<tiled>>().kernel());
}

TEST_CASE("dependent launches keep their order on both routes") {
  const test::buffer<int> counts(std::vector<int>{0, 0});
  for (int i = 0; i < 50; ++i) {
    REQUIRE_OK(prepare<overlapping, own_step>().launch(1, cudaStreamPerThread, counts.get() + 1, counts.get()));
    REQUIRE_OK(prepare<restricted_step>().launch(1, cudaStreamPerThread, counts.get(), counts.get() + 1));
  }
  CHECK(counts.read() == std::vector<int>{100, 99});
}

constexpr tiled::policy space[] = {{64, 1}, {128, 4}, {2048, 1}};

TEST_CASE("the tuner reaches a kernel that is a template on its family") {
  const test::buffer<int> in(std::vector<int>{1});
  device_counter out;
  std::vector<int> seen;
  int expected = 0;
  archpolicy::tuner tuner(nullptr);
  REQUIRE_OK(archpolicy::tune<tiled, space>(
      tuner, {1}, [&](long long) { out.write({0}); },
      [&](auto family, long long) {
        const auto plan = prepare<decltype(family), add_items<decltype(family)>>();
        seen.push_back(expected = plan.policy().threads * plan.policy().items);
        return plan.launch(1, nullptr, out.get(), in.get(), 1);
      },
      [&](long long) { return out.value() == expected; }));
  // A policy that gave a wrong result would have run only once.
  for (const int tile : {64, 512}) CHECK(std::count(seen.begin(), seen.end(), tile) > 1);
  CHECK(std::count(seen.begin(), seen.end(), 2048) == 0);
}

}  // namespace
