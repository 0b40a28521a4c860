// One timed top-k: its input, its outputs, and the check of a result.
#pragma once

#include <memory>

#include "verify.cuh"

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

inline constexpr int check_threads = 128;

// Marks the selected items, and finds the slot of each row's worst. Each row has a block.
template <class T>
static __global__ void mark_selected(topk_task<T> task, unsigned* marks, int* worst) {
  const long long row = blockIdx.x;
  const T* in = task.in + row * task.length;
  const T* values = task.values + row * task.k;
  const int* indices = task.indices + row * task.k;
  const auto is_worse = [&](int a, int b) {
    return values[a] < values[b] || (values[a] == values[b] && indices[a] > indices[b]);
  };
  __shared__ int worst_of_thread[check_threads];
  int last = 0;
  bool is_wrong = false;
  for (int slot = threadIdx.x; slot < task.k; slot += check_threads) {
    const int index = indices[slot];
    const long long at = row * task.length + index;
    is_wrong = is_wrong || index < 0 || index >= task.length || in[index] != values[slot] ||
               (atomicOr(&marks[at / 32], 1u << at % 32) & 1u << at % 32) != 0 ||
               (task.sorted && slot > 0 && values[slot - 1] < values[slot]);
    if (is_worse(slot, last)) last = slot;
  }
  worst_of_thread[threadIdx.x] = last;
  is_wrong = __syncthreads_or(is_wrong) != 0;
  if (threadIdx.x != 0) return;
  for (int thread = 1; thread < check_threads && thread < task.k; ++thread) {
    if (is_worse(worst_of_thread[thread], last)) last = worst_of_thread[thread];
  }
  worst[row] = is_wrong ? -1 : last;
}

// No item that was left out may beat its row's worst.
template <class T>
struct missed_item {
  topk_task<T> task;
  const unsigned* marks;
  const int* worst;
  bool tie_rule;

  __device__ bool operator()(long long at) const {
    const long long row = at / task.length;
    if (worst[row] < 0) return true;
    if ((marks[at / 32] & 1u << at % 32) != 0) return false;
    const long long slot = row * task.k + worst[row];
    const T value = task.in[at];
    const T lowest = task.values[slot];
    return value > lowest || (tie_rule && value == lowest && at % task.length < task.indices[slot]);
  }
};

// Whether the outputs hold the k largest of every row. The inputs have no NaN.
template <class T>
static bool is_exact(const topk_task<T>& task, bool tie_rule) {
  const long long items = task.rows * task.length;
  const std::size_t mark_words = items / 32 + 1;
  static std::unique_ptr<array<unsigned>> words;  // An allocation takes longer than most checks, so it is kept.
  if (words == nullptr || words->size() < mark_words + task.rows)
    words = std::make_unique<array<unsigned>>(mark_words + task.rows);
  int* const worst = reinterpret_cast<int*>(words->get() + mark_words);
  check(cudaMemset(words->get(), 0, mark_words * sizeof(unsigned)));
  mark_selected<<<static_cast<unsigned>(task.rows), check_threads>>>(task, words->get(), worst);
  return none_wrong(items, missed_item<T>{task, words->get(), worst, tie_rule});
}

}  // namespace bench
