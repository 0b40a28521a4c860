// A user's problems, by number. Nothing that is built on this depends on their type.
#pragma once

#include <functional>
#include <type_traits>
#include <vector>

#include <archpolicy/policy/sized.cuh>
#include <archpolicy/runtime/status.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

struct workload {
  struct label {
    int class_number;
    text name;  // For messages.
  };
  std::vector<label> problems;
  bool has_bad_size = false;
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
      outcome = status::error(cudaErrorAssert, "WRONG RESULT on %s", problems[problem].name.c_str());
    }
    return {};
  }
};

template <class Problem>
long long items_of(const Problem& problem) {
  if constexpr (std::is_integral_v<Problem>) {
    return problem;
  } else {
    return problem.items();
  }
}

// The arguments must outlive the result.
template <class Family, class Problem, class Reset, class Check>
workload make_workload(const std::vector<Problem>& problems, Reset& reset, Check& check) {
  workload made{
      {}, false, [&](std::size_t i) { reset(problems[i]); }, [&](std::size_t i) -> bool { return check(problems[i]); }};
  for (const Problem& each : problems) {
    text name = text().append("problem %zu, of ", made.problems.size());
    if constexpr (classes_of<Family>::are_own) {
      const int number = detail::own_class_of<Family>(each);
      const word own = name_of_class(classes_of<Family>::names, number);
      made.problems.push_back({number, name.append("class %.*s", own.size(), own.begin)});
    } else {
      const long long items = detail::items_of(each);
      made.has_bad_size |= items < 1;
      made.problems.push_back({static_cast<int>(size_class_of(items)), name.append("size %lld", items)});
    }
  }
  return made;
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
