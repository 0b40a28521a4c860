// cub::DeviceTopK and cub::DeviceBatchedTopK, from CCCL 3.6 on.
#include <cub/device/device_batched_topk.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_topk.cuh>
#include <cuda/argument>
#include <cuda/iterator>

#include "peers.cuh"

namespace bench {
namespace {

namespace execution = cuda::execution;

template <class T>
auto rows_of(T* first, long long stride) {
  return cuda::make_strided_iterator(cuda::make_counting_iterator(first), stride);
}

// CUB picks its kernel by compile-time bounds, so it gets the tightest that hold the shape.
template <int MaxLength, int MaxK, class Ordering>
ready_call batched(const topk_task<float>& task, Ordering ordering) {
  return with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceBatchedTopK::MaxPairs(
        scratch, bytes, rows_of(task.in, task.length), rows_of(task.values, task.k),
        cuda::make_constant_iterator(cuda::make_counting_iterator(0)), rows_of(task.indices, task.k),
        cuda::args::immediate{task.length, cuda::args::bounds<1, MaxLength>()},
        cuda::args::immediate{task.k, cuda::args::bounds<1, MaxK>()}, cuda::args::immediate{task.rows},
        cuda::std::execution::env{
            execution::require(execution::determinism::not_guaranteed, execution::tie_break::unspecified, ordering)});
  });
}

template <int MaxLength, int MaxK>
ready_call batched(const topk_task<float>& task) {
  return task.sorted ? batched<MaxLength, MaxK>(task, execution::output_ordering::sorted)
                     : batched<MaxLength, MaxK>(task, execution::output_ordering::unsorted);
}

ready_call unsorted(const topk_task<float>& task) {
  return with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceTopK::MaxPairs(
        scratch, bytes, task.in, task.values, cuda::make_counting_iterator(0), task.indices, task.length, task.k,
        cuda::std::execution::env{
            execution::require(execution::determinism::not_guaranteed, execution::output_ordering::unsorted)});
  });
}

}  // namespace

ready_call cub_batched_topk(const topk_task<float>& task) {
  if (task.length <= 256 && task.k <= 8) return batched<256, 8>(task);
  if (task.length <= 16384 && task.k <= 128) return batched<16384, 128>(task);
  if (task.length <= 65536 && task.k <= 2048) return batched<65536, 2048>(task);
  if (task.length <= 131072 && task.k <= 128) return batched<131072, 128>(task);
  if (task.length <= (1 << 20) && task.k <= 128) return batched<1 << 20, 128>(task);
  return {};
}

// It has no sorted output, so a radix sort follows it.
ready_call cub_topk(const topk_task<float>& task) {
  if (task.rows != 1) return {};
  if (!task.sorted) return unsorted(task);
  const auto values = std::make_shared<array<float>>(task.k);
  const auto indices = std::make_shared<array<int>>(task.k);
  const ready_call select = unsorted({task.in, values->get(), indices->get(), 1, task.length, task.k, false});
  const ready_call sort = with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairsDescending(scratch, bytes, values->get(), task.values, indices->get(),
                                                     task.indices, task.k);
  });
  return [=] {
    select();
    sort();
  };
}

}  // namespace bench
