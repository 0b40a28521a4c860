// A __global__ function of one's own under a policy, and `restrict_pointers`.
#include <archpolicy/tune.cuh>

#include "launches.cuh"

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
  CHECK(out.value() == 0);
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
