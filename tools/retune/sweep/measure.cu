#include "measure.cuh"

#include <algorithm>
#include <archpolicy/tune/progress.hpp>
#include <archpolicy/tune/stopwatch.cuh>
#include <chrono>
#include <regex>

#include "../workloads/verify.cuh"
#include "problems.cuh"

namespace sweep {
namespace {

using bench::array;
using bench::check;

// The floor: it reads so many vectors, and writes so many.
__global__ void move_vectors(const uint4* in, std::size_t reads, uint4* out, std::size_t writes) {
  constexpr int vectors = 4;
  const std::size_t first = std::size_t{blockIdx.x} * blockDim.x * vectors + threadIdx.x;
  uint4 held[vectors] = {};
  unsigned mixed = 0;
  for (int i = 0; i < vectors; ++i) {
    if (first + i * blockDim.x < reads) held[i] = in[first + i * blockDim.x];
  }
  for (int i = 0; i < vectors; ++i) {
    if (first + i * blockDim.x < writes) out[first + i * blockDim.x] = held[i];
    mixed ^= held[i].x ^ held[i].y ^ held[i].z ^ held[i].w;
  }
  if (mixed == 0x9e3779b9) out->x = mixed;  // It keeps the loads.
}

struct differ {
  const std::uint64_t* a;
  const std::uint64_t* b;

  __device__ bool operator()(std::int64_t i) const { return a[i] != b[i]; }
};

double median(std::vector<double> values) {
  std::nth_element(values.begin(), values.begin() + values.size() / 2, values.end());
  return values[values.size() / 2];
}

// One way to do a problem, and its times so far.
class side {
 public:
  // Without `capturing`, the loop's time stands for the graph's.
  side(std::function<void(cudaStream_t)> run, int repeats, cudaStream_t capturing)
      : run_(std::move(run)), repeats_(repeats) {
    if (capturing == nullptr) return;
    cudaGraph_t graph = nullptr;
    check(cudaStreamBeginCapture(capturing, cudaStreamCaptureModeGlobal));
    for (int i = 0; i < repeats_; ++i) run_(capturing);
    check(cudaStreamEndCapture(capturing, &graph));
    check(cudaGraphInstantiate(&replay_, graph));
    check(cudaGraphDestroy(graph));
    check(cudaGraphUpload(replay_, nullptr));
  }
  side(const side&) = delete;
  side& operator=(const side&) = delete;
  ~side() {
    if (replay_ != nullptr) cudaGraphExecDestroy(replay_);
  }

  void time_once(archpolicy::detail::stopwatch& watch) {
    double milliseconds = 0;
    check(watch.time([&] { return run_(nullptr), archpolicy::status(); }, milliseconds));
    seen_[0].push_back(1000 * milliseconds);
    seen_[1].push_back(by_the_clock([&] {
                         for (int i = 0; i < repeats_; ++i) run_(nullptr);
                       }) /
                       repeats_);
    seen_[2].push_back(replay_ == nullptr ? seen_[1].back()
                                          : by_the_clock([&] { check(cudaGraphLaunch(replay_, nullptr)); }) / repeats_);
  }

  times medians() const { return {median(seen_[0]), median(seen_[1]), median(seen_[2])}; }

  template <class Work>
  static double by_the_clock(Work work) {
    check(cudaStreamSynchronize(nullptr));
    const auto start = std::chrono::steady_clock::now();
    work();
    check(cudaStreamSynchronize(nullptr));
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  }

 private:
  std::function<void(cudaStream_t)> run_;
  int repeats_;
  cudaGraphExec_t replay_ = nullptr;
  std::vector<double> seen_[modes.size()];
};

class rig {
 public:
  explicit rig(const archpolicy::device& gpu) {
    check(watch_.open(gpu, 192 << 20));
    check(cudaStreamCreateWithFlags(&capturing_, cudaStreamNonBlocking));
  }
  rig(const rig&) = delete;
  rig& operator=(const rig&) = delete;
  ~rig() { cudaStreamDestroy(capturing_); }

  sample run(const variant& v, bench::shape_source& source) {
    problem p{0, 1, 1, 0, {in_.get()}, {in_.get() + array_bytes_}, offsets_.get(), {}, {}, nullptr, nullptr};
    sample s;
    s.variant = v.name;
    s.input =
        problems_.draw(p, v, static_cast<int>(array_bytes_ / std::max({v.in.item_bytes, v.out_bytes, 8})), source);
    s.count = p.count;
    s.items = p.items;
    if (v.in.fill != nullptr) v.in.fill(p.in, p);
    if (v.other_in.fill != nullptr) v.other_in.fill(p.other_in, p);

    // Each side makes its call once into outputs of its own, which must then be equal.
    const std::size_t out_bytes = archpolicy::detail::round_up<std::size_t>(
        std::size_t{1} * std::max(p.items, p.count) * std::max(v.out_bytes, 8), 256);
    const std::size_t part = std::min(out_bytes, array_bytes_);
    const auto writing_to = [&](char* outputs) {
      problem own = p;
      own.number = reinterpret_cast<int*>(outputs);
      own.out = {outputs + 256};
      own.other_out = {outputs + 256 + part};
      return own;
    };
    const auto bind = [&](call function, char* outputs) {
      problem own = writing_to(outputs);
      check(cudaMemset(outputs, 0xA5, 256 + 2 * part));
      std::size_t bytes = 0;
      check(function(own, nullptr, bytes));
      if (bytes > scratch_.size()) check(cudaErrorMemoryAllocation);
      return [=, temp = scratch_.get()](cudaStream_t stream) mutable {
        own.stream = stream;
        if (const cudaError_t code = function(own, temp, bytes); code != cudaSuccess)
          fail(v, own, cudaGetErrorName(code));
      };
    };
    auto stock = bind(v.stock, expected_.get());
    auto ours = bind(v.ours, out_.get());
    stock(nullptr);
    ours(nullptr);
    name_route(s, v.explain());
    const auto compare = [&] {
      if (v.settle != nullptr) v.settle(writing_to(expected_.get())), v.settle(writing_to(out_.get()));
      const differ test{reinterpret_cast<std::uint64_t*>(expected_.get()),
                        reinterpret_cast<std::uint64_t*>(out_.get())};
      if (!bench::none_wrong((256 + 2 * part) / 8, test)) fail(v, p, "WRONG RESULT");
    };
    compare();

    const std::size_t reads = std::size_t{1} * p.items * (v.in.item_bytes + v.other_in.item_bytes) / sizeof(uint4);
    const std::size_t writes = std::size_t{1} * p.items * v.out_bytes / sizeof(uint4);
    time(s, v.stock_waits ? nullptr : capturing_, ours, stock, [&](cudaStream_t stream) {
      move_vectors<<<std::max(reads, writes) / 1024 + 1, 256, 0, stream>>>(
          p.in.as<uint4>(), reads, reinterpret_cast<uint4*>(scratch_.get()), writes);
    });
    compare();
    return s;
  }

 private:
  [[noreturn]] static void fail(const variant& v, const problem& p, const char* what) {
    std::fprintf(stderr, "%s of %d items in %d: %s\n%s\n", v.name, p.items, p.count, what, v.explain());
    std::exit(1);
  }

  static void name_route(sample& s, const char* line) {
    static const std::regex pattern(R"(; route (\w+): (\w+) \(([^)]+)\))");
    std::cmatch parts;
    if (!std::regex_search(line, parts, pattern))
      check(archpolicy::status::error(cudaErrorUnknown, "no route in: %s", line));
    s.took_ours = parts[1] == "archpolicy";
    s.call = parts[2];
    s.call_class = parts[3];
  }

  // A loop or a graph has up to 40 calls, and lasts about 300 us. The sides take turns for 5 rounds, or fewer if a call
  // takes milliseconds. While the medians are near a loss or past it, the rounds go on to three times as many.
  template <class Ours, class Stock, class Floor>
  void time(sample& s, cudaStream_t capturing, Ours& run_ours, Stock& run_stock, Floor run_floor) {
    const double both = side::by_the_clock([&] { run_ours(nullptr), run_stock(nullptr); });
    const int repeats = std::clamp(static_cast<int>(600 / both), 1, 40);
    const int rounds = both < 2000 ? 5 : both < 10'000 ? 3 : 1;
    side ours(run_ours, repeats, capturing);
    side stock(run_stock, repeats, capturing);
    side floor(run_floor, repeats, capturing_);
    for (int round = 0; round < rounds || (round < 3 * rounds && s.nearly_loses() && !s.is_behind(2, 10)); ++round) {
      (round % 2 == 0 ? ours : stock).time_once(watch_);
      (round % 2 == 0 ? stock : ours).time_once(watch_);
      if (round < 3) floor.time_once(watch_);
      s.ours = ours.medians();
      s.stock = stock.medians();
    }
    s.floor = floor.medians();
  }

  // A card with little free memory gets shorter problems.
  static std::size_t fitting_bytes() {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total));
    return std::min<std::size_t>(512 << 20, free / 12 / 256 * 256);
  }

  std::size_t array_bytes_ = fitting_bytes();
  array<char> in_{2 * array_bytes_};
  array<char> out_{2 * array_bytes_ + 256};
  array<char> expected_{out_.size()};
  array<char> scratch_{3 * array_bytes_};
  array<int> offsets_{max_count + 1};
  problem_source problems_{offsets_.get()};
  archpolicy::detail::stopwatch watch_;
  cudaStream_t capturing_ = nullptr;
};

}  // namespace

void measure(std::uint64_t seed, int cases, const std::function<void(const sample&)>& take) {
  archpolicy::device gpu;
  check(archpolicy::current_device(gpu));
  rig all(gpu);
  const archpolicy::detail::progress report(stderr, "routes");
  std::size_t done = 0;
  for (const variant& v : variants()) {
    // A variant's problems do not depend on which others are linked in.
    bench::shape_source source(bench::random_bits(seed) ^ std::hash<std::string>()(v.name) ^ static_cast<int>(v.form));
    for (int i = 0; i < cases; ++i) {
      report.show(done++, variants().size() * cases);
      take(all.run(v, source));
    }
  }
}

}  // namespace sweep
