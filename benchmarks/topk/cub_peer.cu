// cub::DeviceTopK and cub::DeviceBatchedTopK, from CCCL 3.6 on.
#include <cub/device/device_batched_topk.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_topk.cuh>
#include <cuda/argument>
#include <cuda/iterator>

#include "peers.cuh"

namespace bench {
namespace {

namespace execution = cuda::execution;

template <class First>
auto rows_of(First first, long long stride) {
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

// A call for each row.
ready_call unsorted(const topk_task<float>& task) {
  return with_scratch([=](void* scratch, std::size_t& bytes) {
    cudaError_t code = cudaSuccess;
    for (long long row = 0; row < task.rows && code == cudaSuccess; ++row) {
      code =
          cub::DeviceTopK::MaxPairs(scratch, bytes, task.in + row * task.length, task.values + row * task.k,
                                    cuda::make_counting_iterator(0), task.indices + row * task.k, task.length, task.k,
                                    cuda::std::execution::env{execution::require(
                                        execution::determinism::not_guaranteed, execution::output_ordering::unsorted)});
    }
    return code;
  });
}

// An unsorted top-k and then a sort: one for each of a few rows, and else the segmented one.
ready_call then_sort(const topk_task<float>& task, ready_call (*prepare)(const topk_task<float>&)) {
  const auto values = std::make_shared<array<float>>(task.rows * task.k);
  const auto indices = std::make_shared<array<int>>(task.rows * task.k);
  const ready_call select = prepare({task.in, values->get(), indices->get(), task.rows, task.length, task.k, false});
  if (!select) return {};
  const ready_call sort = with_scratch([=](void* scratch, std::size_t& bytes) {
    if (task.rows > 1 && task.rows * 8192 > task.k) {
      const auto offsets = rows_of(0LL, task.k);
      return cub::DeviceSegmentedRadixSort::SortPairsDescending(scratch, bytes, values->get(), task.values,
                                                                indices->get(), task.indices, task.rows * task.k,
                                                                task.rows, offsets, offsets + 1);
    }
    cudaError_t code = cudaSuccess;
    for (long long at = 0; at < task.rows * task.k && code == cudaSuccess; at += task.k) {
      code = cub::DeviceRadixSort::SortPairsDescending(scratch, bytes, values->get() + at, task.values + at,
                                                       indices->get() + at, task.indices + at, task.k);
    }
    return code;
  });
  return [=] {
    select();
    sort();
  };
}

}  // namespace

ready_call cub_batched_topk(const topk_task<float>& task) {
  if (task.length <= 256 && task.k <= 8) return batched<256, 8>(task);
  if (task.length <= 128) return batched<128, 128>(task);
  if (task.length <= 1024) return batched<1024, 1024>(task);
  if (task.length <= 4096 && task.k <= 2048) return batched<4096, 2048>(task);
  if (task.length <= 16384 && task.k <= 128) return batched<16384, 128>(task);
  if (task.length <= 65536 && task.k <= 2048) return batched<65536, 2048>(task);
  if (task.length <= 131072 && task.k <= 128) return batched<131072, 128>(task);
  if (task.length <= (1 << 20) && task.k <= 128) return batched<1 << 20, 128>(task);
  if (task.sorted) return then_sort(task, cub_batched_topk);
  if (task.length <= (1 << 21)) return batched<1 << 21, 1 << 21>(task, execution::output_ordering::unsorted);
  return {};
}

// It takes one array and has no sorted output. Shorter rows are for the batched form.
ready_call cub_topk(const topk_task<float>& task) {
  if (task.rows > 1 && task.length <= 1 << 20) return {};
  return task.sorted ? then_sort(task, unsorted) : unsorted(task);
}

}  // namespace bench
