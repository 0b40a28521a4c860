// Reductions and scans of structs of integers, of up to 1 GiB in all.
#include "cases.cuh"
#include "comparison.cuh"

namespace bench {
namespace {

template <int Words>
struct words {
  unsigned each[Words];

  __host__ __device__ words operator+(words other) const {
    for (int i = 0; i < Words; ++i) other.each[i] += each[i];
    return other;
  }
};

template <int Words>
void run(comparison& both, const void* memory) {
  using item = words<Words>;
  const auto* const in = static_cast<const item*>(memory);
  item* const out = both.output<item>();
  const std::string type = "struct" + std::to_string(sizeof(item));
  for (const int n : lengths) {
    const std::size_t bytes = n * sizeof(item);
    if (bytes > 1 << 30) break;
    both.compare(
        {"cub_sum", type.c_str(), "random", n, both.clock.read_floor(in, bytes)}, sizeof(item),
        [&](auto library, void* t, std::size_t& b) { return decltype(library)::reduce::Sum(t, b, in, out, n); });
    both.compare(
        {"cub_scan", type.c_str(), "random", n, both.clock.copy_floor(in, out, bytes)}, bytes,
        [&](auto library, void* t, std::size_t& b) { return decltype(library)::scan::InclusiveSum(t, b, in, out, n); });
  }
}

}  // namespace

void run_struct_cases(report& results) {
  comparison both(results, 1 << 30);
  array<unsigned> in(1 << 28);
  fill(in.get(), in.size());
  run<2>(both, in.get());
  run<3>(both, in.get());
  run<4>(both, in.get());
  run<8>(both, in.get());
  run<16>(both, in.get());
  run<32>(both, in.get());
}

}  // namespace bench
