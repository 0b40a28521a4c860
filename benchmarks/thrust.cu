// Thrust's algorithms under our policies and under its own, in the wall time of a loop of calls.
//
//   bench_thrust [CSV]
//
// The floor is an empty kernel and a wait for it. A small allocation stays alive, without which Thrust's cudaMalloc
// would be three times as slow.
#include <thrust/copy.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/partition.h>
#include <thrust/transform.h>
#include <thrust/unique.h>

#include <archpolicy/reduce.cuh>
#include <archpolicy/thrust.cuh>

#include <chrono>

#include "harness/report.cuh"
#include "harness/timer.cuh"
#include "workloads/verify.cuh"

namespace bench {

constexpr int most_items = 1 << 27;
constexpr int lengths[] = {1'000, 10'007, 1 << 16, 300'007, 1 << 20, 10'000'019, most_items};

struct is_odd {
  __host__ __device__ bool operator()(int x) const { return (x & 1) != 0; }
};
struct by_low_bits {
  __host__ __device__ bool operator()(int a, int b) const { return (a & 0xfffff) < (b & 0xfffff); }
};
struct item_differs {
  const int* a;
  const int* b;
  __device__ bool operator()(std::int64_t i) const { return a[i] != b[i]; }
};

__global__ void nothing() {}

// The mean microseconds of a call in a loop. The last one's work is waited for.
template <class Call>
double loop_time(int calls, bool waits_between, Call call) {
  call();
  check(cudaDeviceSynchronize());
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < calls; ++i) {
    call();
    if (waits_between || i + 1 == calls) check(cudaDeviceSynchronize());
  }
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() / calls;
}

class runner {
 public:
  explicit runner(const char* csv) : report_(csv) { fill(in_.get(), most_items); }

  void run(int n, bool waits_between) {
    n_ = n;
    waits_between_ = waits_between;
    floor_ = loop_time(200, waits_between, [] {
      nothing<<<1, 1>>>();
      check(cudaStreamSynchronize(nullptr));
    });
    int* const in = in_.get();
    int* const end = in + n;
    int* const out = out_.get();
    const auto sorted_copy = [=](auto par, auto... order) {
      check(cudaMemcpyAsync(out, in, n * sizeof(int), cudaMemcpyDefault));
      thrust::sort(par, out, out + n, order...);
      return 0;
    };
    compare("reduce", [=](auto par) { return thrust::reduce(par, in, end); });
    compare("count_if", [=](auto par) { return thrust::count_if(par, in, end, is_odd{}); });
    compare("max_element", [=](auto par) { return thrust::max_element(par, in, end) - in; });
    compare("max_element_by", [=](auto par) { return thrust::max_element(par, in, end, by_low_bits{}) - in; });
    compare("minmax_element", [=](auto par) {
      const auto found = thrust::minmax_element(par, in, end);
      return (found.first - in) * most_items + (found.second - in);
    });
    compare("inner_product", [=](auto par) { return thrust::inner_product(par, in, end, in + most_items - n, 0); });
    const auto inclusive = [=](auto par) { return thrust::inclusive_scan(par, in, end, out) - out; };
    compare("inclusive_scan", inclusive);
    compare("exclusive_scan", [=](auto par) { return thrust::exclusive_scan(par, in, end, out) - out; });
    compare("transform_scan", [=](auto par) {
      return thrust::transform_exclusive_scan(par, in, end, out, is_odd{}, 0, cuda::std::plus<>{}) - out;
    });
    compare("sort", sorted_copy);
    compare("nosync_scan", inclusive, archpolicy::par_nosync, thrust::cuda::par_nosync);
    compare("copy_if", [=](auto par) { return thrust::copy_if(par, in, end, out, is_odd{}) - out; });
    compare("unique_copy", [=](auto par) { return thrust::unique_copy(par, in, end, out) - out; });
    compare("reduce_by_key", [=](auto par) {
      const auto keys = thrust::make_transform_iterator(in, is_odd{});
      return thrust::reduce_by_key(par, keys, keys + n, in, thrust::make_discard_iterator(), out).second - out;
    });
    compare("merge_sort", [=](auto par) { return sorted_copy(par, by_low_bits{}); });
    // These are Thrust's own kernels under either policy.
    compare("partition_copy", [=](auto par) {
      return thrust::partition_copy(par, in, end, out, thrust::make_discard_iterator(), is_odd{}).first - out;
    });
    compare("transform", [=](auto par) { return thrust::transform(par, in, end, out, is_odd{}) - out; });

    // Our own call that finds its scratch, beside the same with the caller's.
    compare(
        "pooled_sum",
        [=](auto form) {
          std::size_t bytes = expected_.size();
          check(decltype(form)::value ? archpolicy::sum(in, out, n)
                                      : archpolicy::sum(expected_.get() + 1, bytes, in, out, n));
          return static_cast<int>(cudaStreamSynchronize(nullptr));
        },
        std::true_type{}, std::false_type{}, "own_scratch", 1);
  }

 private:
  template <class Call>
  void compare(const char* algorithm, Call call) {
    compare(algorithm, call, archpolicy::par, thrust::cuda::par);
  }

  // The two take turns, and each gets its median. They must return the same, and leave the same output.
  template <class Call, class Ours, class Theirs>
  void compare(const char* algorithm, Call call, Ours ours, Theirs theirs, const char* peer = "thrust",
               int most_checked = most_items) {
    constexpr int turns = 7;
    const int calls = n_ <= 1 << 20 ? 100 : 2;
    const int checked = std::min(n_, most_checked);
    std::vector<double> own_times, peer_times;
    for (int turn = 0; turn < turns; ++turn) {
      long long own_result = 0, peer_result = 0;
      out_.poison(n_);
      peer_times.push_back(loop_time(calls, waits_between_, [&] { peer_result = call(theirs); }));
      check(cudaMemcpy(expected_.get(), out_.get(), checked * sizeof(int), cudaMemcpyDefault));
      out_.poison(n_);
      own_times.push_back(loop_time(calls, waits_between_, [&] { own_result = call(ours); }));
      if (own_result != peer_result || !none_wrong(checked, item_differs{out_.get(), expected_.get()})) {
        check(archpolicy::status::error(cudaErrorUnknown, "%s of %d items differs from its peer's", algorithm, n_));
      }
    }
    std::sort(own_times.begin(), own_times.end());
    std::sort(peer_times.begin(), peer_times.end());
    report_.add({algorithm, "i32", 1, n_, 0, waits_between_ ? "synchronised" : "back_to_back", own_times[turns / 2],
                 peer, peer_times[turns / 2], floor_});
  }

  report report_;
  array<int> small_{1};
  array<int> in_{most_items};
  array<int> out_{most_items};
  array<int> expected_{most_items};
  int n_ = 0;
  bool waits_between_ = false;
  double floor_ = 0;
};

}  // namespace bench

int main(int argc, char** argv) {
  archpolicy::device gpu;
  bench::check(archpolicy::current_device(gpu));
  std::printf("%s, Thrust %d.%d\n", gpu.name, THRUST_MAJOR_VERSION, THRUST_MINOR_VERSION);
  bench::runner all(argc > 1 ? argv[1] : nullptr);
  for (const bool waits_between : {false, true}) {
    for (const int n : bench::lengths) all.run(n, waits_between);
  }
}
