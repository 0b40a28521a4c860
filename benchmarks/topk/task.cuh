// One timed top-k: its input, its outputs, and the check of a result.
#pragma once

#include "harness/memory.cuh"

#include <functional>
#include <memory>

namespace bench {

template <class T>
struct topk_task {
  const T* in;
  T* values;
  int* indices;
  long long rows;
  int length;
  int k;
  bool sorted;
};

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

// Marks the selected items, and finds each row's worst. A block for each row.
template <class T>
static __global__ void mark_selected(topk_task<T> task, unsigned* marks, int* worst, unsigned* faults) {
  const long long row = blockIdx.x;
  const T* in = task.in + row * task.length;
  const T* values = task.values + row * task.k;
  const int* indices = task.indices + row * task.k;
  for (int slot = threadIdx.x; slot < task.k; slot += blockDim.x) {
    const int index = indices[slot];
    const long long at = row * task.length + index;
    const T value = values[slot];
    if (index < 0 || index >= task.length || in[index] != value ||
        (atomicOr(&marks[at / 32], 1u << at % 32) & 1u << at % 32) != 0 ||
        (task.sorted && slot > 0 && values[slot - 1] < value)) {
      atomicAdd(faults, 1);
    }
  }
  if (threadIdx.x != 0) return;
  int last = 0;
  for (int slot = 1; slot < task.k; ++slot) {
    const T value = values[slot];
    const T lowest = values[last];
    if (value < lowest || (value == lowest && indices[slot] > indices[last])) last = slot;
  }
  worst[row] = last;
}

// No item that was left out may beat its row's worst.
template <class T>
static __global__ void find_missed(topk_task<T> task, const unsigned* marks, const int* worst, bool tie_rule,
                                   unsigned* faults) {
  const long long at = blockIdx.x * static_cast<long long>(blockDim.x) + threadIdx.x;
  if (at >= task.rows * task.length || (marks[at / 32] & 1u << at % 32) != 0) return;
  const long long row = at / task.length;
  const long long slot = row * task.k + worst[row];
  const T value = task.in[at];
  const T lowest = task.values[slot];
  if (value > lowest || (tie_rule && value == lowest && at % task.length < task.indices[slot])) atomicAdd(faults, 1);
}

// Whether the outputs hold the k largest of every row. The inputs have no NaN.
template <class T>
bool is_exact(const topk_task<T>& task, bool tie_rule) {
  const long long items = task.rows * task.length;
  array<unsigned> marks(items / 32 + 1);
  array<int> worst(task.rows);
  array<unsigned> faults(1);
  check(cudaMemset(marks.get(), 0, marks.size() * sizeof(unsigned)));
  check(cudaMemset(faults.get(), 0, sizeof(unsigned)));
  mark_selected<<<static_cast<unsigned>(task.rows), 128>>>(task, marks.get(), worst.get(), faults.get());
  find_missed<<<static_cast<unsigned>((items + 255) / 256), 256>>>(task, marks.get(), worst.get(), tie_rule,
                                                                   faults.get());
  check(cudaGetLastError());
  return faults.read()[0] == 0;
}

}  // namespace bench
