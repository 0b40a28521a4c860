// The user's program, built before and after tuning. The header is the only difference.
#ifdef TUNED
#include "histogram_tuning.cuh"
#endif

#include <archpolicy/dispatch.cuh>

#include <cstdio>

#include "histogram.cuh"

int main() {
  for (const long long count : {100'000, 100'000'000}) {
    const auto plan = archpolicy::prepare_for<histogram>(count);
    std::printf("%lld bytes: %s\n", count, plan.explain());
    if (!plan) return 1;
  }
}
