// `tuned::` beside stock CUB of the same version, and the floors.
//
//   bench_cub [CSV]
#include "cases.cuh"

template <class... Types>
void run_all(bench::report& results) {
  (bench::run_cub_cases<Types>(results), ...);
}

int main(int argc, char** argv) {
  archpolicy::device gpu;
  bench::check(archpolicy::current_device(gpu));
  std::printf("%s\n", gpu.name);
  bench::report results(argc > 1 ? argv[1] : nullptr);
  run_all<std::int8_t, std::int16_t, std::int32_t, std::int64_t, __half, __nv_bfloat16, float, double>(results);
  bench::run_iterator_cases(results);
  bench::run_struct_cases(results);
}
