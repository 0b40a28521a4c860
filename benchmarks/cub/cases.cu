// The cases of the type BENCH_ITEM. Each input has one exact result, so ours must equal CUB's bit for bit.
#include <archpolicy/cub.cuh>

#include "cases.cuh"
#include "harness/timer.cuh"
#include "workloads/verify.cuh"

namespace bench {
namespace {

// The even powers of two, and lengths that the tuner never saw.
constexpr int lengths[] = {1 << 16, 170'003, 1 << 18,    1 << 20, 3'000'017,
                           1 << 22, 1 << 24, 50'000'017, 1 << 26, 1 << 28};

// From -3 to 3 at one place in `spacing`, and else 0: no partial sum grows past what the type holds exactly.
template <class T>
struct addend {
  int spacing;
  __device__ T operator()(std::uint64_t i) const {
    const std::uint64_t bits = random_bits(i);
    return static_cast<T>((bits >> 32) % spacing == 0 ? static_cast<float>(bits % 7) - 3 : 0.0f);
  }
};

// Differences of random levels: the sum of any run of them is small.
template <class T>
struct difference {
  __device__ T operator()(std::uint64_t i) const {
    return static_cast<T>(static_cast<float>(random_bits(i + 1) >> 61) - static_cast<float>(random_bits(i) >> 61));
  }
};

struct byte_differs {
  const void* a;
  const void* b;
  __device__ bool operator()(std::int64_t i) const {
    return static_cast<const char*>(a)[i] != static_cast<const char*>(b)[i];
  }
};

struct ours {
  using reduce = archpolicy::tuned::DeviceReduce;
  using scan = archpolicy::tuned::DeviceScan;
  using sort = archpolicy::tuned::DeviceRadixSort;
};
struct stock {
  using reduce = cub::DeviceReduce;
  using scan = cub::DeviceScan;
  using sort = cub::DeviceRadixSort;
};

}  // namespace

template <class T>
void run_cub_cases(report& results) {
  timer clock;
  const std::string peer = "cub-" + std::to_string(CUB_MAJOR_VERSION) + "." + std::to_string(CUB_MINOR_VERSION);
  array<T> in(1 << 28), out(1 << 28), expected(1 << 28);
  array<char> temp(in.size() * sizeof(T) * 2);
  // The index of an argmax stands behind its value.
  auto* const index = reinterpret_cast<std::int64_t*>(out.get()) + 1;

  for (const int n : lengths) {
    const auto compare = [&](const char* algorithm, const char* input, double floor, std::size_t out_bytes, auto call) {
      const auto time = [&](auto library) {
        check(cudaMemset(out.get(), 0xA5, out_bytes));
        return clock.time([&] {
          std::size_t bytes = temp.size();
          check(call(library, temp.get(), bytes));
        });
      };
      const two_times us = take_turns(
          n, 15, [&] { return time(ours{}); },
          [&] {
            const double median = time(stock{});
            check(cudaMemcpy(expected.get(), out.get(), out_bytes, cudaMemcpyDefault));
            return median;
          });
      if (!none_wrong(out_bytes, byte_differs{out.get(), expected.get()})) {
        check(archpolicy::status::error(cudaErrorUnknown, "%s of %d %s differs from CUB's", algorithm, n,
                                        type_name<T>()));
      }
      results.add({algorithm, type_name<T>(), 1, n, 0, input, us.ours, peer, us.peer, floor});
    };
    const long long wide_n = n;
    const std::size_t bytes = n * sizeof(T);

    fill(in.get(), n);
    const double read = clock.read_floor(in.get(), bytes);
    const double copy = clock.copy_floor(in.get(), out.get(), bytes);
    compare("cub_argmax", "random", read, 16, [&](auto library, void* t, std::size_t& b) {
      return decltype(library)::reduce::ArgMax(t, b, in.get(), out.get(), index, wide_n);
    });
    compare("cub_sort", "random", copy, bytes, [&](auto library, void* t, std::size_t& b) {
      return decltype(library)::sort::SortKeys(t, b, in.get(), out.get(), n);
    });

    constexpr bool sparse = !std::is_arithmetic_v<T>;
    if constexpr (!std::is_integral_v<T>) fill(in.get(), n, addend<T>{sparse ? n / 500 : 1});
    compare("cub_sum", sparse ? "sparse" : "random", read, sizeof(T), [&](auto library, void* t, std::size_t& b) {
      return decltype(library)::reduce::Sum(t, b, in.get(), out.get(), wide_n);
    });
    if constexpr (!std::is_integral_v<T>) fill(in.get(), n, difference<T>{});
    compare("cub_scan", "random", copy, bytes, [&](auto library, void* t, std::size_t& b) {
      return decltype(library)::scan::InclusiveSum(t, b, in.get(), out.get(), wide_n);
    });
  }
}

template void run_cub_cases<BENCH_ITEM>(report&);

}  // namespace bench
