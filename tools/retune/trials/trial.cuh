// What kernels.cu asks of each algorithm and each path. None of the problems is one of the benchmarks'.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <archpolicy/algorithms/list.cuh>

#include <vector>

namespace tuning {
namespace {

namespace detail = archpolicy::detail;
namespace algorithms = detail::algorithms;
using archpolicy::batch;
using archpolicy::status;
using item = TUNING_ITEM;

constexpr archpolicy::target built_target{{detail::compiled_archs[0] / 10}};

// For an entry of the list of algorithms: its `group` in groups.txt, and as its `type` some `workloads`.
template <class Entry>
struct tuning_of;

template <class... Workloads>
struct workloads {};

// For a family: the `space` of its policies, and its `problems()`. Each derives from `trial_of`.
template <class Family>
struct trial;

struct none {};

template <class Family>
struct trial_of {
  using policy = typename Family::policy;
  using helpers = none;  // Or a `path_list` of the other kernels that the path launches, and that have rows.
  template <class Candidate>
  using path = Candidate;  // The path that runs a candidate.

  static constexpr policy usual = Family::select(built_target);  // A space may vary it.
};

// The items in this many bytes.
constexpr int within(int bytes) { return bytes / sizeof(item); }

}  // namespace
}  // namespace tuning
