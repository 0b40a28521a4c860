#include "workloads/scan.cuh"

#include "sweep.cuh"

template <class... Types>
static void sweep_types(std::FILE* csv) {
  (bench::sweep<bench::scan_workload<Types>>(csv, "scan", bench::type_name<Types>()), ...);
}

void bench::sweep_scan(std::FILE* csv) { sweep_types<std::int8_t, __half, float, std::int64_t>(csv); }
