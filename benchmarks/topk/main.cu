// Top-k beside its peers and the read floor.
//
//   bench_topk [CSV [LOGITS]]
//
// LOGITS is a file of GPT-2's logits, 50,257 f32 a row, as gpt2_logits.py writes it.
#include <fstream>

#include "arrays.cuh"

namespace bench {
namespace {

// A peer gives a call for each of its tunings that can take the task, and gets the time of the fastest.
template <class T>
struct peer {
  const char* name;
  std::vector<ready_call> (*prepare)(const topk_task<T>&);
  int k_step = 1;  // It writes whole vectors, so its k is rounded up to a multiple of this.
};

template <ready_call (*Prepare)(const topk_task<float>&)>
std::vector<ready_call> lone_tuning(const topk_task<float>& task) {
  const ready_call call = task.values != nullptr ? Prepare(task) : ready_call{};
  return call ? std::vector{call} : std::vector<ready_call>{};
}

template <class T>
std::vector<peer<T>> peers_for() {
  std::vector<peer<T>> all;
  if constexpr (std::is_same_v<T, float>) {
#ifdef WITH_CUB_TOPK
    all.push_back({"cub", lone_tuning<cub_topk>});
    all.push_back({"cub_batched", lone_tuning<cub_batched_topk>});
#endif
#ifdef WITH_FLASHINFER
    all.push_back({"flashinfer", lone_tuning<flashinfer_topk>});
#endif
  }
#ifdef WITH_SGLANG
  all.push_back({"sglang", sglang_topk});
#endif
#ifdef WITH_DEEP_SELECT
  all.push_back({"deep_select", deep_select_topk, 4});
#endif
  return all;
}

enum class form { pairs, sorted, indices };
constexpr const char* form_names[] = {"topk", "topk_sorted", "topk_indices"};

class topk_benchmark : topk_arrays {
 public:
  explicit topk_benchmark(const char* csv) : topk_arrays(std::size_t{1} << 28, 1 << 23), report_(csv) {}

  // Beside every peer: unsorted, sorted and indices alone. Then bf16 with k = 512, where the rows are long enough.
  void run_peers(topk_shape shape) {
    const double floor = prepare<float>(shape, distribution::random);
    for (const form as : {form::pairs, form::sorted, form::indices}) beside_peers<float>(shape, "random", as, floor);
    if (shape.length < 4096) return;
    shape.k = 512;
    const double narrow_floor = prepare<__nv_bfloat16>(shape, distribution::random);
    for (const form as : {form::pairs, form::indices}) beside_peers<__nv_bfloat16>(shape, "random", as, narrow_floor);
  }

  // Other inputs, beside our own time on random ones.
  void run_inputs(topk_shape shape) {
    const double floor = prepare<float>(shape, distribution::random);
    const double random_us = ours(task<float>(shape, form::pairs));
    for (int kind = 1; kind < static_cast<int>(std::size(distribution_names)); ++kind) {
      const auto input = static_cast<distribution>(kind);
      if (input == distribution::hostile && shape.k != 50) continue;
      generate<float>(shape, input);
      add<float>(shape, distribution_names[kind], form::pairs, ours(task<float>(shape, form::pairs)), "ours_random",
                 random_us, floor);
    }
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
      const double random_us = ours(task<float>(shape, form::pairs));
      for (std::size_t at = 0; at < rows * row_bytes; at += bytes.size()) {
        check(cudaMemcpy(reinterpret_cast<char*>(in_.get()) + at, bytes.data(),
                         std::min<std::size_t>(bytes.size(), rows * row_bytes - at), cudaMemcpyDefault));
      }
      const double ours_us = beside_peers<float>(shape, "gpt2", form::pairs, floor);
      add<float>(shape, "gpt2", form::pairs, ours_us, "ours_random", random_us, floor);
    }
  }

 private:
  template <class T>
  topk_task<T> task(topk_shape shape, form as) const {
    topk_task<T> t = task_for<T>(shape, as == form::sorted);
    if (as == form::indices) t.values = nullptr;
    return t;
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
  double ours(const topk_task<T>& t) {
    return time_and_check("archpolicy", our_call(t), t);
  }

  template <class T>
  double beside_peers(topk_shape shape, const char* input, form as, double floor) {
    const topk_task<T> t = task<T>(shape, as);
    const auto ours_once = [&, call = our_call(t)] { return time_and_check("archpolicy", call, t); };
    double ours_us = 0;
    for (const peer<T>& p : peers_for<T>()) {
      topk_task<T> own = t;
      own.k = archpolicy::detail::round_up(t.k, p.k_step);
      const auto time_of = [&](const ready_call& call) { return time_and_check(p.name, call, own, false); };
      const std::vector<ready_call> tunings = p.prepare(own);
      if (tunings.empty()) continue;
      std::vector<double> times(tunings.size());
      std::transform(tunings.begin(), tunings.end(), times.begin(), time_of);
      const ready_call& best = tunings[std::min_element(times.begin(), times.end()) - times.begin()];
      const two_times both = take_turns(shape.rows * shape.length, 3, ours_once, [&] { return time_of(best); });
      add<T>(shape, input, as, ours_us = both.ours, p.name, both.peer, floor);
    }
    if (ours_us == 0) add<T>(shape, input, as, ours_us = ours_once(), "floor", floor, floor);
    return ours_us;
  }

  template <class T>
  void add(topk_shape shape, const char* input, form as, double ours_us, const char* peer, double peer_us,
           double floor) {
    report_.add({form_names[static_cast<int>(as)], type_name<T>(), shape.rows, shape.length, shape.k, input, ours_us,
                 peer, peer_us, floor});
  }

  report report_;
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
  for (const bench::topk_shape shape : bench::topk_shapes) {
    benchmark.run_peers(shape);
    benchmark.run_inputs(shape);
  }
  for (const bench::topk_shape shape : bench::attention_shapes) {
    benchmark.run_peers(shape);
    benchmark.run_inputs(shape);
  }
}
