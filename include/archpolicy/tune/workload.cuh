// A user's problems, by number. Nothing that is built on this depends on their type.
#pragma once

#include <functional>
#include <type_traits>
#include <vector>

#include <archpolicy/runtime/status.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

struct workload {
  std::vector<long long> items;  // The size of each problem, which gives its size class.
  std::function<void(std::size_t)> reset;
  std::function<bool(std::size_t)> check;

  // Runs a problem once from a reset, and checks its result. `outcome` is the verdict on `run`. The status that is
  // returned is a failure only after a sticky error, which ends the tuning.
  ARCHPOLICY_DETAIL_OWN_RUNTIME status try_once(std::size_t problem, const std::function<status()>& run,
                                                const char* what, status& outcome) const {
    reset(problem);
    if (status set = status::from_cuda(cudaDeviceSynchronize(), "the reset failed"); !set.ok()) return set;
    outcome = run();
    if (status ran = status::from_cuda(cudaDeviceSynchronize(), what); !ran.ok()) return ran;
    if (outcome.ok() && !check(problem)) {
      outcome = status::error(cudaErrorAssert, "WRONG RESULT on problem %zu, of size %lld", problem, items[problem]);
    }
    return {};
  }
};

// The arguments must outlive the result.
template <class Problem, class Reset, class Check>
workload make_workload(const std::vector<Problem>& problems, Reset& reset, Check& check) {
  workload made{
      {}, [&](std::size_t i) { reset(problems[i]); }, [&](std::size_t i) -> bool { return check(problems[i]); }};
  for (const Problem& each : problems) {
    if constexpr (std::is_integral_v<Problem>) {
      made.items.push_back(each);
    } else {
      made.items.push_back(each.items());
    }
  }
  return made;
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
