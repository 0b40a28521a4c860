// Sum, argmax and scan beside CUB and the floors.
//
//   bench_reduce_scan [CSV]
//
// Each power of two from 2^10 to 2^28 is run as it is, one item longer, and one item shorter from the second item on.
#include <archpolicy/reduce.cuh>
#include <archpolicy/scan.cuh>

#include <cmath>

#include "cub_peer.cuh"
#include "harness/report.cuh"
#include "harness/timer.cuh"
#include "workloads/row_checks.cuh"

namespace {

using namespace bench;

constexpr int most_items = (1 << 28) + 1;

class runner {
 public:
  explicit runner(const char* csv) : report_(csv) {}

  template <class T>
  void run() {
    std::vector<problem> problems;
    for (int bits = 10; bits <= 28; ++bits) {
      problems.insert(problems.end(), {{1, 1 << bits, 0}, {1, (1 << bits) + 1, 0}, {1, (1 << bits) - 1, 1}});
    }
    if (std::is_same_v<T, float>) {
      for (const int length : {32, 250, 2048, 10000, 1 << 17, 1 << 22})
        problems.push_back({(1 << 26) / length, length, 0});
    }
    T* const in = reinterpret_cast<T*>(in_.get());
    T* const out = reinterpret_cast<T*>(out_.get());
    fill(in, most_items);
    for (const problem& p : problems) reductions(p, in + p.offset, out);
    fill(in, most_items, level_step<T>{});
    if (std::is_same_v<T, float> || sizeof(T) == 1) {
      for (const int length : {2, 3, 10, 21}) problems.push_back({(1 << 28) / int{sizeof(T)} / length, length, 0});
    }
    for (const problem& p : problems) scan(p, in + p.offset, out + p.offset);
  }

 private:
  // A problem that is one item off a power of two keeps that power's floor.
  static bool has_own_floor(const problem& p) { return p.length % 2 == 0 || p.rows > 1; }

  // A function that times `call(scratch, bytes)`, and ends the program if any of `count` results is wrong.
  template <class Call, class Test>
  auto time(const char* what, Call call, std::size_t written, int count, Test is_wrong) {
    return [=] {
      std::size_t bytes = scratch_.size();
      check(cudaMemset(out_.get(), 0xA5, written));
      index_.poison();
      const double us = timer_.time([&] { check(call(scratch_.get(), bytes)); });
      if (!none_wrong(count, is_wrong)) check(archpolicy::status::error(cudaErrorUnknown, "wrong result: %s", what));
      return us;
    };
  }

  // `theirs(form)` is a function like `ours`. Only the peer's fastest form is reported.
  template <class T, class Ours, class Peer>
  void add(const char* algorithm, const problem& p, Ours ours, Peer theirs) {
    two_times us = take_turns(p.items(), 5, ours, theirs(0));
    // The second form of a scan gives each row a block, and would take seconds for the shortest.
    if (p.rows > 1 && p.length >= 32 && batch_forms() > 1) us.peer = std::min(us.peer, theirs(1)());
    report_.add({algorithm, type_name<T>(), p.rows, p.length, 0, p.offset == 0 ? "random" : "random+1", us.ours, "cub",
                 us.peer, floor_});
  }

  template <class T>
  void reductions(const problem& p, const T* in, T* out) {
    if (has_own_floor(p)) floor_ = timer_.read_floor(in, p.items() * sizeof(T));
    reference_sums(in, p, sums_.get());
    const archpolicy::batch shape(p.rows, p.length);

    // Errors grow as the root of the length. CUB adds halves as halves, which is far less exact.
    const double tolerance = std::sqrt(p.length) * (sizeof(T) == 2 ? 3e-3 : sizeof(T) == 4 ? 2e-5 : 1e-12);
    const auto time_sum = [&](const char* what, double allowed, auto call) {
      return time(what, call, p.rows * sizeof(T), p.rows, wrong_sum<T>{out, sums_.get(), allowed});
    };
    const auto theirs = [&](int form) {
      return time_sum("CUB's sum", sizeof(T) == 2 ? 50 * tolerance : tolerance, [&, form](void* s, std::size_t& n) {
        return peer<T>::sum(s, n, in, out, p.rows, p.length, form);
      });
    };
    add<T>("sum", p,
           time_sum("sum", tolerance, [&](void* s, std::size_t& n) { return archpolicy::sum(s, n, in, out, shape); }),
           theirs);
    if constexpr (std::is_same_v<T, float>) {
      const auto call = [&](void* s, std::size_t& n) { return archpolicy::reproducible_sum(s, n, in, out, shape); };
      add<T>("repro_sum", p, time_sum("reproducible_sum", tolerance, call), theirs);
    }
    if (p.rows > 1) return;

    std::int64_t* const index = index_.get();
    const wrong_argmax<T> test{in, out, index, p.length};
    const auto ours = [&](void* s, std::size_t& n) { return archpolicy::argmax(s, n, in, out, index, shape); };
    const auto cubs = [&](void* s, std::size_t& n) { return peer<T>::argmax(s, n, in, out, index, p.length); };
    add<T>("argmax", p, time("argmax", ours, sizeof(T), p.length, test),
           [&](int) { return time("CUB's argmax", cubs, sizeof(T), p.length, test); });
  }

  template <class T>
  void scan(const problem& p, const T* in, T* out) {
    if (has_own_floor(p)) floor_ = timer_.copy_floor(in, out, p.items() * sizeof(T));
    const std::size_t written = (p.items() + p.offset) * sizeof(T);
    const wrong_scan<T> test{out, p};
    const auto ours = [&](void* s, std::size_t& n) {
      return archpolicy::inclusive_sum(s, n, in, out, {p.rows, p.length});
    };
    add<T>("scan", p, time("scan", ours, written, p.items(), test), [&](int form) {
      const auto cubs = [&, form](void* s, std::size_t& n) {
        return peer<T>::scan(s, n, in, out, p.rows, p.length, form);
      };
      return time("CUB's scan", cubs, written, p.items(), test);
    });
  }

  timer timer_;
  report report_;
  array<double> in_{most_items};
  array<double> out_{most_items};
  array<unsigned char> scratch_{64 << 20};
  array<double> sums_{1 << 21};
  array<std::int64_t> index_{1};
  double floor_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  archpolicy::device gpu;
  archpolicy::target code{};
  check(archpolicy::current_device(gpu));
  check(archpolicy::loaded_target(code));
  const int cub = cub_version();
  std::printf("%s, %s code, CUB %d.%d.%d\n", gpu.name, code.name().c_str(), cub / 100000, cub / 100 % 1000, cub % 100);

  runner all(argc > 1 ? argv[1] : nullptr);
  all.run<std::int8_t>();
  all.run<__half>();
  all.run<std::int32_t>();
  all.run<float>();
  all.run<double>();
}
