// The pages on families, primitives, tuning and the algorithms.
#include <archpolicy/dispatch.cuh>
#include <archpolicy/primitives.cuh>
#include <archpolicy/reduce.cuh>
#include <archpolicy/scan.cuh>
#include <archpolicy/topk.cuh>
#include <archpolicy/tune.cuh>

#include <cstdio>
#include <vector>

ARCHPOLICY_TUNING_V1("histogram", "NVIDIA H200", "driver for CUDA 13.0", "nvcc 13.0.88",
                     {"sm_90a", "", "any", "threads=512 items=4", 1.12},
                     {"sm_90a", "", "large", "threads=512 items=64", 3.17})

struct one_policy {
  struct policy {
    int threads;
    int items;
  };
  __host__ __device__ static constexpr policy select(archpolicy::target) { return {128, 1}; }
};

struct scale : one_policy {
  template <class Arch>
  __device__ static void run(Arch, float*, long, float) {}
};

archpolicy::status plans(float* x, std::int64_t n, cudaStream_t stream) {
  auto plan = archpolicy::prepare<scale>();
  if (!plan) return plan.status();
  return plan.launch(archpolicy::blocks_for(n, plan.policy()), stream, x, n, 2.0f);
}

struct portable : one_policy {
  template <class Arch>
  __device__ static void run(Arch, float*, long) {}
};
struct in_clusters : portable {};

archpolicy::status paths(float* x, std::int64_t n, std::int64_t limit, int blocks, cudaStream_t stream) {
  using namespace archpolicy;
  return first_path(
      [&] {
        return n > limit ? status::decline("%jd items are too many", n)
                         : prepare<in_clusters>().launch(blocks, stream, x, n);
      },
      [&] { return prepare<portable>().launch(blocks, stream, x, n); });
}

struct doubles : one_policy {
  static constexpr int shared_alignment = 16;

  template <class Arch>
  __device__ static void run(Arch arch, const float* in, float* out, int count) {
    constexpr int threads = Arch::policy.threads;
    using loader = archpolicy::block_load<Arch, threads>;
    __shared__ typename loader::storage storage;

    loader load(storage);
    float* items = load.start(archpolicy::dynamic_shared_of<doubles>(), in, count);
    load.wait();
    for (int i = threadIdx.x; i < count; i += threads) items[i] *= 2;
    archpolicy::block_store<threads>(arch, out, items, count);
  }
};

bool primitives() { return archpolicy::prepare<doubles>().status().ok(); }

bool reduce_scan(const float* in, float* total, float* out, std::int64_t n, int rows, int length, cudaStream_t stream) {
  auto status = archpolicy::sum(in, total, n, stream);

  std::size_t bytes = 0;
  status = archpolicy::exclusive_sum(nullptr, bytes, in, out, {rows, length}, stream);
  void* scratch = nullptr;
  if (cudaMalloc(&scratch, bytes) != cudaSuccess) return false;
  status = archpolicy::exclusive_sum(scratch, bytes, in, out, {rows, length}, stream);
  return status.ok();
}

bool top(const float* logits, float* values, int* indices, int rows, int vocabulary, cudaStream_t stream) {
  archpolicy::topk_options options;
  options.sorted = true;
  auto status = archpolicy::topk(logits, values, indices, {rows, vocabulary}, 50, options, stream);
  return status.ok();
}

struct with_bias {
  const float* logits;
  const float* bias;
  std::int64_t vocabulary;

  __device__ float operator()(std::int64_t row, std::int64_t column) const {
    return logits[row * vocabulary + column] + bias[column];
  }
};

bool top_allowed(with_bias scores, const int* allowed, int* indices, int rows, int vocabulary) {
  const archpolicy::masked input(scores, allowed, (vocabulary + 31) / 32);
  auto status = archpolicy::topk(input, nullptr, indices, {rows, vocabulary}, 50);
  return status.ok();
}

constexpr auto a100 = archpolicy::described_device({80}, 108, 40 << 20, "A100");
constexpr auto code = *archpolicy::parse_target("sm_80");

void path_of_sum() {
  const auto choice = archpolicy::explain_reduce<const float*, float*>(a100, code, {64, 100'000});
  std::printf("%s\n%s\n%s\n", choice.path, choice.line.c_str(), choice.thresholds.c_str());
}

const char* path_of_topk(int rows, int vocabulary, const archpolicy::topk_options& options) {
  const auto choice = archpolicy::explain_topk<float>(a100, code, {rows, vocabulary}, 50, options);
  return choice.path;
}

struct shape {
  long long rows, length;
  long long items() const { return rows * length; }
};

struct my_paths {
  static constexpr const char* name = "my_paths";
  struct policy {
    int warp_max_length;
    ARCHPOLICY_FIELDS(warp_max_length);
  };
  __host__ __device__ static constexpr policy select(archpolicy::target) { return {1024}; }
};

unsigned suits(my_paths::policy p, const shape& s) { return s.length <= p.warp_max_length ? 1 : 0; }

bool crossovers(archpolicy::tuner& tuner, const std::vector<shape>& shapes, void (*reset)(const shape&),
                archpolicy::status (*run)(int, const shape&), bool (*check)(const shape&)) {
  const auto tuned = archpolicy::tune_paths<my_paths>(tuner, shapes, 2, suits, reset, run, check);
  return tuned.ok();
}
