// The peers, each in a file of its own, since each is optional. None is asked for a tie rule.
#pragma once

#include <cuda_bf16.h>

#include <functional>
#include <memory>
#include <vector>

#include "workloads/topk_check.cuh"

namespace bench {

// A call whose scratch is allocated, ready to be timed. Empty if its maker cannot take the task.
using ready_call = std::function<void()>;

// From a function in CUB's two-call style.
template <class Run>
ready_call with_scratch(Run run) {
  std::size_t bytes = 0;
  check(run(nullptr, bytes));
  const auto scratch = std::make_shared<array<char>>(bytes);
  return [=]() mutable { check(run(scratch->get(), bytes)); };
}

ready_call cub_topk(const topk_task<float>& task);
ready_call cub_batched_topk(const topk_task<float>& task);
ready_call flashinfer_topk(const topk_task<float>& task);

// A call for each of the peer's tunings that can take the task. With null values, only the indices are written.
std::vector<ready_call> sglang_topk(const topk_task<float>& task);
std::vector<ready_call> sglang_topk(const topk_task<__nv_bfloat16>& task);
std::vector<ready_call> deep_select_topk(const topk_task<float>& task);
std::vector<ready_call> deep_select_topk(const topk_task<__nv_bfloat16>& task);

}  // namespace bench
