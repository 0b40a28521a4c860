// Thrust by the fastest kernel for the loaded image: write `archpolicy::par` for `thrust::cuda::par`.
#pragma once

#include <archpolicy/core/push_macros.hpp>

// Thrust's algorithms for our policies. Each arity is there, because Thrust's shorter forms call their own longer ones
// directly, and would miss ours. The accumulators are Thrust's, which are not always CUB's.
#include <archpolicy/thrust/by_key.cuh>
#include <archpolicy/thrust/extremes.cuh>
#include <archpolicy/thrust/pooled_allocator.cuh>
#include <archpolicy/thrust/reduce.cuh>
#include <archpolicy/thrust/scan.cuh>
#include <archpolicy/thrust/select.cuh>
#include <archpolicy/thrust/sort.cuh>

#include <archpolicy/core/pop_macros.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// An execution policy for host code, with `.on(stream)`, `.with<Policies>()`, and `(allocator)` or `(&resource)`.
/// Reductions, scans, selects, the calls by key and radix sorts run as under `tuned::`; every other algorithm is
/// Thrust's own. Scratch stays mapped between calls: see `release_scratch`. It waits for its stream and throws as
/// `thrust::cuda::par` does.
[[maybe_unused]] constexpr thrust_detail::policy<cub_detail::no_policies, thrust_detail::pool_memory> par;

/// The same for `thrust::cuda::par_nosync`: it waits only where the host needs a result, or to free over 32 MiB.
[[maybe_unused]] constexpr thrust_detail::policy<cub_detail::no_policies, thrust_detail::pool_memory> par_nosync(
    {}, nullptr, false);

ARCHPOLICY_DETAIL_END_NAMESPACE
