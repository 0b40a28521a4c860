#include "workloads/topk.cuh"

#include "sweep.cuh"

template <class... Types>
static void sweep_types(std::FILE* csv) {
  (bench::sweep<bench::topk_workload<Types>>(csv, "topk", bench::type_name<Types>()), ...);
}

void bench::sweep_topk(std::FILE* csv) { sweep_types<std::int8_t, __half, float, std::int64_t>(csv); }
