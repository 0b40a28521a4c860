// Thrust under the policy of the loaded image: write `archpolicy::par` for `thrust::cuda::par`.
#pragma once

#include <archpolicy/thrust/algorithms.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// An execution policy for host code, with `.on(stream)`, `.with<Policies>()` and `(allocator)`. Reductions, scans and
/// radix sorts run as under `tuned::`; every other algorithm is Thrust's own. Scratch comes from the stream-ordered
/// pool. It waits for its stream and throws as `thrust::cuda::par` does.
[[maybe_unused]] constexpr thrust_detail::policy<cub_detail::no_policies, thrust_detail::pool_memory> par{{}, nullptr};

ARCHPOLICY_DETAIL_END_NAMESPACE
