// Top-k beside its peers and the read floor.
//
//   bench_topk [CSV [LOGITS]]
//
// LOGITS is a file of GPT-2's logits, 50,257 f32 a row, as gpt2_logits.py writes it.
#include <archpolicy/topk.cuh>

#include <fstream>

#include "harness/report.cuh"
#include "harness/timer.cuh"
#include "inputs.cuh"
#include "peers.cuh"

namespace bench {
namespace {

struct peer {
  const char* name;
  ready_call (*prepare)(const topk_task<float>&);
};

const std::vector<peer> peers = {
#ifdef WITH_CUB_TOPK
    {"cub", cub_topk},
    {"cub_batched", cub_batched_topk},
#endif
#ifdef WITH_FLASHINFER
    {"flashinfer", flashinfer_topk},
#endif
};

class topk_benchmark {
 public:
  explicit topk_benchmark(const char* csv) : report_(csv) {}

  // Beside every peer, unsorted and sorted; then other types and inputs beside our own time on random f32.
  void run(topk_shape shape) {
    const double floor = prepare<float>(shape, distribution::random);
    const double random_us = beside_peers(shape, "random", false, floor);
    beside_peers(shape, "random", true, floor);

    for (int kind = 1; kind < static_cast<int>(std::size(distribution_names)); ++kind) {
      const auto input = static_cast<distribution>(kind);
      if (input == distribution::hostile && shape.k != 50) continue;
      generate<float>(shape, input);
      add<float>(shape, distribution_names[kind], false, ours<float>(shape, false), "ours_random", random_us, floor);
    }
    const double narrow_floor = prepare<__nv_bfloat16>(shape, distribution::random);
    add<__nv_bfloat16>(shape, "random", false, ours<__nv_bfloat16>(shape, false), "ours_f32", random_us, narrow_floor);
  }

  // Batches of real logits. A batch longer than the file repeats its rows.
  void run_logits(const char* path) {
    constexpr int vocabulary = 50257;
    constexpr std::size_t row_bytes = vocabulary * sizeof(float);
    std::ifstream file(path, std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    if (bytes.empty() || bytes.size() % row_bytes != 0) {
      std::fprintf(stderr, "%s: cannot read whole rows of %d floats from it\n", path, vocabulary);
      std::exit(2);
    }
    for (const long long rows : {1, 64, 1024}) {
      const topk_shape shape{rows, vocabulary, 50};
      const double floor = prepare<float>(shape, distribution::random);
      const double random_us = ours<float>(shape, false);
      for (std::size_t at = 0; at < rows * row_bytes; at += bytes.size()) {
        check(cudaMemcpy(in_.get() + at, bytes.data(), std::min<std::size_t>(bytes.size(), rows * row_bytes - at),
                         cudaMemcpyDefault));
      }
      add<float>(shape, "gpt2", false, beside_peers(shape, "gpt2", false, floor), "ours_random", random_us, floor);
    }
  }

 private:
  template <class T>
  topk_task<T> task(topk_shape shape, bool sorted) const {
    return {reinterpret_cast<const T*>(in_.get()),
            reinterpret_cast<T*>(values_.get()),
            indices_.get(),
            shape.rows,
            shape.length,
            shape.k,
            sorted};
  }

  template <class T>
  void generate(topk_shape shape, distribution input) {
    fill(reinterpret_cast<T*>(in_.get()), shape.rows * shape.length, topk_item<T>{input, shape.length});
  }

  // Generates the input, and returns its floor.
  template <class T>
  double prepare(topk_shape shape, distribution input) {
    generate<T>(shape, input);
    return timer_.read_floor(in_.get(), shape.rows * shape.length * sizeof(T));
  }

  template <class T>
  double time_and_check(const char* name, const ready_call& call, const topk_task<T>& t, bool tie_rule) {
    values_.poison();
    indices_.poison();
    const double microseconds = timer_.time(call);
    if (!is_exact(t, tie_rule)) {
      std::fprintf(stderr, "%s is wrong on %lld x %d, k = %d\n", name, t.rows, t.length, t.k);
      std::exit(1);
    }
    return microseconds;
  }

  template <class T>
  double ours(topk_shape shape, bool sorted) {
    const topk_task<T> t = task<T>(shape, sorted);
    archpolicy::topk_options options;
    options.sorted = sorted;
    const ready_call call = with_scratch([=](void* scratch, std::size_t& bytes) {
      return archpolicy::topk(scratch, bytes, t.in, t.values, t.indices, {t.rows, t.length}, t.k, options);
    });
    return time_and_check("archpolicy", call, t, true);
  }

  double beside_peers(topk_shape shape, const char* input, bool sorted, double floor) {
    const double ours_us = ours<float>(shape, sorted);
    const topk_task<float> t = task<float>(shape, sorted);
    if (peers.empty()) add<float>(shape, input, sorted, ours_us, "floor", floor, floor);
    for (const peer& p : peers) {
      if (const ready_call call = p.prepare(t)) {
        add<float>(shape, input, sorted, ours_us, p.name, time_and_check(p.name, call, t, false), floor);
      }
    }
    return ours_us;
  }

  template <class T>
  void add(topk_shape shape, const char* input, bool sorted, double ours_us, const char* peer, double peer_us,
           double floor) {
    report_.add({sorted ? "topk_sorted" : "topk", type_name<T>(), shape.rows, shape.length, shape.k, input, ours_us,
                 peer, peer_us, floor});
  }

  timer timer_;
  report report_;
  array<char> in_{std::size_t{1} << 30};
  array<float> values_{1 << 21};
  array<int> indices_{1 << 21};
};

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  archpolicy::device gpu;
  archpolicy::target image{};
  bench::check(archpolicy::current_device(gpu));
  bench::check(archpolicy::loaded_target(image));
  std::printf("%s, running %s code\n", gpu.name, image.name().c_str());

  bench::topk_benchmark benchmark(argc > 1 ? argv[1] : nullptr);
  if (argc > 2) benchmark.run_logits(argv[2]);
  for (const bench::topk_shape shape : bench::topk_shapes) benchmark.run(shape);
}
