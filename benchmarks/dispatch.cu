// What dispatch costs over a bare <<<>>> launch of the same code: on the host, and on the device.
#include <chrono>

#include "harness/timer.cuh"

// Outside an unnamed namespace: a launch costs more the longer the kernel's name is, and the bare one must have it
// easy.
constexpr int threads = 256;
constexpr int items = 4;

__device__ __forceinline__ void add_one(unsigned* x, long long n) {
#pragma unroll
  for (int j = 0; j < items; ++j) {
    const long long i = (blockIdx.x * static_cast<long long>(items) + j) * threads + threadIdx.x;
    if (i < n) ++x[i];
  }
}

__global__ void __launch_bounds__(threads) bare(unsigned* x, long long n) { add_one(x, n); }

struct dispatched {
  struct policy {
    int threads;
  };

  __host__ __device__ static constexpr policy select(archpolicy::target) { return {threads}; }

  template <class Arch>
  __device__ static void run(Arch, unsigned* x, long long n) {
    add_one(x, n);
  }
};

namespace {

// Few enough that the launch queue never fills, so that the host's clock sees none of the device's work.
constexpr int burst = 100;
constexpr int rounds = 1001;

template <class Launch>
double nanoseconds_each(Launch launch) {
  bench::check(cudaDeviceSynchronize());
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < burst; ++i) launch();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() / burst;
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

// The two take turns to go first, and each round gives one difference, so that the machine's drift cancels.
template <class Bare, class Other>
void compare_on_host(const char* name, Bare bare_launch, Other other_launch) {
  std::vector<double> bare_times;
  std::vector<double> differences;
  for (int round = 0; round < rounds; ++round) {
    const double before = round % 2 == 0 ? nanoseconds_each(other_launch) : 0;
    bare_times.push_back(nanoseconds_each(bare_launch));
    differences.push_back((round % 2 == 0 ? before : nanoseconds_each(other_launch)) - bare_times.back());
  }
  std::printf("host    %-22s bare %8.0f ns   %+7.0f ns\n", name, median(bare_times), median(differences));
}

void expect_all(const bench::array<unsigned>& x, unsigned launches) {
  const std::vector<unsigned> counts = x.read();
  if (std::all_of(counts.begin(), counts.end(), [&](unsigned count) { return count == launches; })) return;
  bench::check(archpolicy::status::error(cudaErrorUnknown, "a launch was lost"));
}

}  // namespace

int main() {
  const auto plan = archpolicy::prepare<dispatched>();
  bench::check(plan.status());
  std::puts(plan.explain());

  bench::array<unsigned> one(1);
  bench::check(cudaMemset(one.get(), 0, sizeof(unsigned)));
  const auto launch_bare = [&] { bare<<<1, threads>>>(one.get(), 1); };
  compare_on_host("bare again (noise)", launch_bare, launch_bare);
  compare_on_host("plan.launch", launch_bare, [&] { bench::check(plan.launch(1, nullptr, one.get(), 1)); });
  compare_on_host("prepare, then launch", launch_bare,
                  [&] { bench::check(archpolicy::prepare<dispatched>().launch(1, nullptr, one.get(), 1)); });
  // Where several GPUs are visible, a launch asks which is current. With one, this row shows what that would add.
  compare_on_host("launch, cudaGetDevice", launch_bare, [&] {
    int id = 0;
    cudaGetDevice(&id);
    bench::check(plan.launch(1, nullptr, one.get(), 1));
  });
  expect_all(one, 4 * 2 * rounds * burst);

  bench::timer timer;
  for (const long long n : {1LL << 10, 1LL << 20, 1LL << 26}) {
    bench::array<unsigned> x(n);
    bench::check(cudaMemset(x.get(), 0, n * sizeof(unsigned)));
    const auto blocks = static_cast<unsigned>(n / (threads * items));
    unsigned launches = 0;
    const double bare_us = timer.time([&] { bare<<<blocks, threads>>>(x.get(), n), ++launches; }, 301);
    const double ours_us = timer.time([&] { bench::check(plan.launch(blocks, nullptr, x.get(), n)), ++launches; }, 301);
    expect_all(x, launches);
    std::printf("device  %-8lld items         bare %8.2f us   %+7.2f us\n", n, bare_us, ours_us - bare_us);
  }
}
