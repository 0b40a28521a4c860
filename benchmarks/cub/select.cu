// Select, partition and the calls by key, through `tuned::` and through stock CUB.
//
//   bench_select [CSV]
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <archpolicy/scan.cuh>

#include "comparison.cuh"

namespace bench {

// An item's low 7 bits are uniform.
struct is_below {
  int bound;

  template <class T>
  __device__ bool operator()(T item) const {
    return (static_cast<int>(item) & 127) < bound;
  }
};

struct halved {
  __host__ __device__ int operator()(int item) const { return item / 2; }
};

// Each item starts a run with a chance of 1 in `mean`.
template <class T>
struct starts_run {
  unsigned mean;
  __device__ T operator()(std::uint64_t i) const { return random_bits(~i) % mean == 0 ? 1 : 0; }
};

namespace {

constexpr std::size_t most_bytes = std::size_t{1} << 30;
constexpr int select_lengths[] = {1 << 12, 10'007,  1 << 15,    1 << 16, 170'003,     600'011,
                                  1 << 20, 1 << 22, 10'000'019, 1 << 26, 100'000'007, 1 << 28};

class cases {
 public:
  explicit cases(report& results) : pair_(results, 2 * most_bytes + 256) { pair_.turns = 3; }

  template <class T>
  void run() {
    for (const int n : select_lengths) {
      if (n * sizeof(T) > most_bytes) continue;
      const bool is_large = n >= 1 << 26;
      fill(keys<T>(), n);
      for (const int percent : {50, 1, 99}) {
        if (percent == 50 || is_large) selections<T>(n, percent);
      }
      if constexpr (sizeof(T) == 4) iterators(n);
      for (const unsigned mean : {4, 100, 100'000}) {
        if (mean <= 100 || is_large) runs<T>(n, mean);
      }
    }
  }

 private:
  template <class T>
  void selections(int n, int percent) {
    const is_below test{(128 * percent + 50) / 100};
    const std::string input = "kept_" + std::to_string(percent);
    const std::size_t bytes = n * sizeof(T);
    compare<T>("select", input, n, bytes, bytes * test.bound / 128, bytes,
               [&](auto library, void* temp, std::size_t& size) {
                 return decltype(library)::select::If(temp, size, keys<T>(), out<T>(), count(), n, test);
               });
    compare<T>("partition", input, n, bytes, bytes, bytes, [&](auto library, void* temp, std::size_t& size) {
      return decltype(library)::partition::If(temp, size, keys<T>(), out<T>(), count(), n, test);
    });
  }

  void iterators(int n) {
    const std::size_t bytes = n * sizeof(int);
    const auto halves = thrust::make_transform_iterator(keys<int>(), halved{});
    compare<int>("select", "transform", n, bytes, bytes / 2, bytes, [&](auto library, void* temp, std::size_t& size) {
      return decltype(library)::select::If(temp, size, halves, out<int>(), count(), n, is_below{64});
    });
    compare<int>("select", "counting_flags", n, bytes, bytes / 2, bytes,
                 [&](auto library, void* temp, std::size_t& size) {
                   return decltype(library)::select::FlaggedIf(temp, size, thrust::counting_iterator<int>(0),
                                                               keys<int>(), out<int>(), count(), n, is_below{64});
                 });
    compare<int>("select", "byte_flags", n, bytes + n, bytes / 2, bytes,
                 [&](auto library, void* temp, std::size_t& size) {
                   return decltype(library)::select::FlaggedIf(temp, size, keys<int>(), keys<char>(), out<int>(),
                                                               count(), n, is_below{64});
                 });
    const auto pairs = thrust::make_transform_iterator(thrust::counting_iterator<int>(0), halved{});
    compare<int>("scan_by_key", "computed_keys", n, bytes, bytes, bytes,
                 [&](auto library, void* temp, std::size_t& size) {
                   return decltype(library)::scan::InclusiveSumByKey(temp, size, pairs, keys<int>(), out<int>(), n);
                 });
    compare<int>(
        "encode", "computed_keys", n, bytes, bytes, bytes + 8, [&](auto library, void* temp, std::size_t& size) {
          return decltype(library)::encode::Encode(temp, size, pairs, out<int>(), out<int>() + n / 2 + 1, count(), n);
        });
  }

  template <class T>
  void runs(int n, unsigned mean) {
    const std::string input = "runs_" + std::to_string(mean);
    const std::size_t bytes = n * sizeof(T);
    T* const values = keys<T>() + (n + 255) / 256 * 256;
    fill(values, n, starts_run<T>{mean});
    check(archpolicy::inclusive_sum(values, keys<T>(), n));
    fill(values, n);
    const std::size_t each = bytes / mean;
    // Room for the most runs that chance may give.
    const std::size_t room = (n / 3 + 255) / 256 * 256;
    T* const totals = out<T>() + room;

    compare<T>("unique", input, n, bytes, each, bytes, [&](auto library, void* temp, std::size_t& size) {
      return decltype(library)::select::Unique(temp, size, keys<T>(), out<T>(), count(), n);
    });
    compare<T>("encode", input, n, bytes, each + 4 * (n / mean), room * (sizeof(T) + 4),
               [&](auto library, void* temp, std::size_t& size) {
                 return decltype(library)::encode::Encode(temp, size, keys<T>(), out<T>(),
                                                          reinterpret_cast<int*>(totals), count(), n);
               });
    if constexpr (sizeof(T) >= 4) {
      compare<T>("reduce_by_key", input, n, 2 * bytes, 2 * each, 2 * room * sizeof(T),
                 [&](auto library, void* temp, std::size_t& size) {
                   return decltype(library)::reduce::ReduceByKey(temp, size, keys<T>(), out<T>(), values, totals,
                                                                 count(), cuda::std::plus<>{}, n);
                 });
      compare<T>("scan_by_key", input, n, 2 * bytes, bytes, bytes, [&](auto library, void* temp, std::size_t& size) {
        return decltype(library)::scan::InclusiveSumByKey(temp, size, keys<T>(), values, out<T>(), n);
      });
    }
  }

  template <class T, class Call>
  void compare(const char* algorithm, const std::string& input, int n, std::size_t read, std::size_t written,
               std::size_t checked, Call call) {
    const double floor = pair_.clock.move_floor(in_.get(), read, out<T>(), std::min(written, read));
    pair_.compare({algorithm, type_name<T>(), input.c_str(), n, floor}, 256 + checked, call);
  }

  template <class T>
  T* keys() const {
    return reinterpret_cast<T*>(in_.get());
  }
  int* count() const { return pair_.output<int>(); }
  template <class T>
  T* out() const {
    return pair_.output<T>() + 256 / sizeof(T);
  }

  comparison pair_;
  array<char> in_{2 * most_bytes};
};

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  archpolicy::device gpu;
  bench::check(archpolicy::current_device(gpu));
  std::printf("%s\n", gpu.name);
  bench::report results(argc > 1 ? argv[1] : nullptr);
  bench::cases all(results);
  all.run<std::int32_t>();
  all.run<std::int64_t>();
  all.run<std::int8_t>();
}
