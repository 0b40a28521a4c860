#pragma once

#include "harness/report.cuh"
#include "workloads/inputs.cuh"

namespace bench {

// Times each algorithm on items of one type.
template <class T>
void run_cub_cases(report& results);

// Times sums and scans through iterators, and of structs.
void run_iterator_cases(report& results);
void run_struct_cases(report& results);

}  // namespace bench
