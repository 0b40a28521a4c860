// Thrust's algorithms for our policies. Each arity is there, because Thrust's shorter forms call their own longer ones
// directly, and would miss ours. The accumulators are Thrust's, which are not always CUB's.
#pragma once

#include <archpolicy/thrust/by_key.cuh>
#include <archpolicy/thrust/extremes.cuh>
#include <archpolicy/thrust/reduce.cuh>
#include <archpolicy/thrust/scan.cuh>
#include <archpolicy/thrust/select.cuh>
#include <archpolicy/thrust/sort.cuh>
