#include "workloads/reduce.cuh"

#include "sweep.cuh"

template <class... Types>
static void sweep_types(std::FILE* csv) {
  (bench::sweep<bench::reduce_workload<Types>>(csv, "sum", bench::type_name<Types>()), ...);
}

void bench::sweep_reduce(std::FILE* csv) { sweep_types<std::int8_t, __half, float, std::int64_t>(csv); }
