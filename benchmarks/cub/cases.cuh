#pragma once

#include "harness/report.cuh"
#include "harness/timer.cuh"

namespace bench {

// Times each algorithm on items of one type.
template <class T>
void run_cub_cases(timer& clock, report& results);

}  // namespace bench
