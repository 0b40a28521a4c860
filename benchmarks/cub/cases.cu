// The cases of the type BENCH_ITEM. Each input has one exact result, so ours must equal CUB's bit for bit.
#include "cases.cuh"
#include "comparison.cuh"

namespace bench {
namespace {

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

}  // namespace

template <class T>
void run_cub_cases(report& results) {
  comparison both(results, sizeof(T) << 28);
  array<T> in(1 << 28);
  T* const out = both.output<T>();
  // The index of an argmax stands behind its value.
  auto* const index = both.output<std::int64_t>() + 1;

  for (const int n : lengths) {
    const auto compare = [&](const char* algorithm, const char* input, double floor, std::size_t out_bytes, auto call) {
      both.compare({algorithm, type_name<T>(), input, n, floor}, out_bytes, call);
    };
    const std::size_t bytes = n * sizeof(T);

    fill(in.get(), n);
    const double read = both.clock.read_floor(in.get(), bytes);
    const double copy = both.clock.copy_floor(in.get(), out, bytes);
    compare("cub_argmax", "random", read, 16, [&](auto library, void* t, std::size_t& b) {
      return decltype(library)::reduce::ArgMax(t, b, in.get(), out, index, n);
    });
    compare("cub_max", "random", read, sizeof(T), [&](auto library, void* t, std::size_t& b) {
      return decltype(library)::reduce::Max(t, b, in.get(), out, n);
    });
    compare("cub_sort", "random", copy, bytes, [&](auto library, void* t, std::size_t& b) {
      return decltype(library)::sort::SortKeys(t, b, in.get(), out, n);
    });

    constexpr bool sparse = !std::is_arithmetic_v<T>;
    if constexpr (!std::is_integral_v<T>) fill(in.get(), n, addend<T>{sparse ? n / 500 + 1 : 1});
    compare("cub_sum", sparse ? "sparse" : "random", read, sizeof(T), [&](auto library, void* t, std::size_t& b) {
      return decltype(library)::reduce::Sum(t, b, in.get(), out, n);
    });
    if constexpr (!std::is_integral_v<T>) fill(in.get(), n, difference<T>{});
    compare("cub_scan", "random", copy, bytes, [&](auto library, void* t, std::size_t& b) {
      return decltype(library)::scan::InclusiveSum(t, b, in.get(), out, n);
    });
  }
}

template void run_cub_cases<BENCH_ITEM>(report&);

}  // namespace bench
