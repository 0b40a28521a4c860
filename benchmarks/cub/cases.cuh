#pragma once

#include "harness/report.cuh"
#include "workloads/inputs.cuh"

namespace bench {

// Times each algorithm on items of one type.
template <class T>
void run_cub_cases(report& results);

}  // namespace bench
