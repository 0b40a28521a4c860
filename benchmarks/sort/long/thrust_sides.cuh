// Both sides of a sort through Thrust.
#pragma once

#include <archpolicy/thrust.cuh>

#include "rig.cuh"

namespace bench {

// `sort(policy, problem)` makes the call.
template <class Fill, class Sort>
static long_sort through_thrust(const char* algorithm, const char* type, int item_bytes, Fill fill_input, Sort sort) {
  return {algorithm,
          type,
          item_bytes,
          {pattern::random, pattern::sixteen, pattern::copies, pattern::ascending, pattern::equal, pattern::periodic},
          fill_input,
          [=](long_problem p, pattern) { sort(archpolicy::par_nosync(p.scratch).with<BENCH_POLICIES>(), p); },
          [=](long_problem p, pattern) { sort(thrust::cuda::par_nosync(p.scratch), p); }};
}

}  // namespace bench
