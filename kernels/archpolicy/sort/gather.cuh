// Values that are not one aligned word of up to 8 bytes. The sort moves their indices, and then they move once.
#pragma once

#include <archpolicy/sort/job.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sort {

// A thread copies one `Part` of a value.
template <class Part>
struct gather_values : path_family {
  static constexpr const char* name = "sort_gather";
  static constexpr std::uint64_t in_gap = ~std::uint64_t{0};  // The index of an item that is in no row or segment.

  struct policy {
    int threads;
  };

  __host__ __device__ static constexpr policy select(target) { return {256}; }

  template <class Arch>
  __device__ static void run(Arch, const Part* from, Part* to, const std::uint64_t* indices, std::uint64_t count,
                             unsigned parts) {
    const std::uint64_t step = std::uint64_t{gridDim.x} * Arch::policy.threads;
    for (std::uint64_t i = std::uint64_t{blockIdx.x} * Arch::policy.threads + threadIdx.x; i < count * parts;
         i += step) {
      const std::uint64_t index = indices[i / parts];
      if (index != in_gap) to[i] = from[index * parts + i % parts];
    }
  }
};

// `sort(memory, indices)` sorts with the indices into the whole array as values.
template <class Value, class Sort>
static status sort_then_gather(scratch& memory, const Value* from, Value* to, std::int64_t extent, cudaStream_t stream,
                               Sort sort) {
  using part = unsigned_of<min_of<std::size_t>(alignof(Value), 8)>;
  constexpr unsigned parts = sizeof(Value) / sizeof(part);
  const auto plan = archpolicy::prepare<gather_values<part>>();
  if (!plan) return plan.status();

  // The scratch holds the sort's own, and the indices.
  std::size_t inner_bytes = 0;
  scratch query(nullptr, inner_bytes);
  const status asked = sort(query, nullptr);
  if (!asked.ok()) return asked;
  scratch_layout layout;
  const auto inner = layout.add<unsigned char>(inner_bytes);
  const auto listed = layout.add<std::uint64_t>(extent);
  if (status got = memory.acquire(layout.bytes()); !got.ok() || memory.is_query()) return got;

  // Set every index to `in_gap`, which the sort then replaces outside the gaps.
  std::uint64_t* const indices = listed.in(memory.data());
  if (extent > 0) {
    const cudaError_t marked = cudaMemsetAsync(indices, 0xff, listed.bytes, stream);
    if (marked != cudaSuccess) return status::from_cuda(marked, "marking the gaps");
  }
  scratch given(inner.in(memory.data()), inner_bytes);
  const status sorted = sort(given, indices);
  if (!sorted.ok()) return sorted;

  // Gather the values. The kernel strides, so its grid can be capped well within CUDA's limit.
  const auto blocks = min_of<std::int64_t>(ceil_div<std::int64_t>(extent * parts, plan.policy().threads), 1 << 24);
  const status gathered = plan.launch(blocks, stream, reinterpret_cast<const part*>(from), reinterpret_cast<part*>(to),
                                      indices, static_cast<std::uint64_t>(extent), parts);
  return gathered.ok() ? sorted : gathered;
}

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
