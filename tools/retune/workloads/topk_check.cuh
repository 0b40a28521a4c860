// One timed top-k: its input, its outputs, and the check of a result.
#pragma once

#include <archpolicy/common/device/order.cuh>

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

// Rows that are not the task's own: row i holds the items from `begins[i]` up to `ends[i]`, and the begins ascend.
struct row_bounds {
  const long long* begins = nullptr;
  const long long* ends = nullptr;
};

// A result is exact if its items are distinct and right, and if no item that it leaves out beats its row's worst.
template <class T>
struct topk_check {
  struct worst_item {
    unsigned long long negated_key;
    unsigned long long position;
  };

  topk_task<T> task;
  row_bounds bounds;
  bool tie_rule;
  worst_item* worst;  // Of each row.
  unsigned* marks;    // A bit for each selected item.

  __device__ long long begin(long long row) const { return bounds.begins ? bounds.begins[row] : row * task.length; }
  __device__ long long length(long long row) const { return bounds.ends ? bounds.ends[row] - begin(row) : task.length; }

  __device__ static auto bits(T item) {
    archpolicy::detail::unsigned_of<sizeof(T)> word;
    memcpy(&word, &item, sizeof(T));
    return word;
  }
  __device__ unsigned long long negated_key(long long at) const {
    return ~static_cast<unsigned long long>(archpolicy::detail::order_key<T>(bits(task.in[at])));
  }

  __device__ static void raise(unsigned long long& most, unsigned long long value) {
    if (value > *static_cast<volatile unsigned long long*>(&most)) atomicMax(&most, value);
  }

  __device__ bool is_wrong_slot(long long slot) const {
    const long long row = slot / task.k;
    const int index = task.indices[slot];
    if (slot % task.k >= length(row)) return index != -1;
    if (index < 0 || index >= length(row)) return true;
    const long long at = begin(row) + index;
    raise(worst[row].negated_key, negated_key(at));
    return (task.values != nullptr && bits(task.values[slot]) != bits(task.in[at])) ||
           (atomicOr(&marks[at / 32], 1u << at % 32) & 1u << at % 32) != 0;
  }

  __device__ bool is_out_of_order(long long slot) const {
    const long long row = slot / task.k;
    const int index = task.indices[slot];
    if (index < 0) return false;
    const unsigned long long key = negated_key(begin(row) + index);
    if (key == worst[row].negated_key) raise(worst[row].position, index);
    if (!task.sorted || slot % task.k == 0) return false;
    const unsigned long long ahead = negated_key(begin(row) + task.indices[slot - 1]);
    return ahead > key || (tie_rule && ahead == key && task.indices[slot - 1] > index);
  }

  __device__ bool is_missed(long long at) const {
    long long row = bounds.begins ? 0 : at / task.length;
    for (long long step = 1 << 30; bounds.begins && step > 0; step /= 2) {
      if (row + step < task.rows && bounds.begins[row + step] <= at) row += step;
    }
    const long long position = at - begin(row);
    if (position < 0 || position >= length(row) || (marks[at / 32] & 1u << at % 32) != 0) return false;
    const unsigned long long key = negated_key(at);
    return key < worst[row].negated_key || (tie_rule && key == worst[row].negated_key &&
                                            static_cast<unsigned long long>(position) < worst[row].position);
  }
};

template <class T, int Stage>
struct check_stage : topk_check<T> {
  __device__ bool operator()(long long i) const {
    return Stage == 0 ? this->is_wrong_slot(i) : Stage == 1 ? this->is_out_of_order(i) : this->is_missed(i);
  }
};

// Whether the outputs hold the k largest of every row. The values may be null. With `bounds`, the input has `items`.
template <class T>
static bool is_exact(const topk_task<T>& task, bool tie_rule, row_bounds bounds = {}, long long items = 0) {
  using worst_item = typename topk_check<T>::worst_item;
  if (bounds.begins == nullptr) items = task.rows * task.length;
  const std::size_t size = task.rows + items / (8 * sizeof(worst_item)) + 1;
  static std::unique_ptr<array<worst_item>> memory;  // An allocation takes longer than most checks, so it is kept.
  if (memory == nullptr || memory->size() < size) memory = std::make_unique<array<worst_item>>(size);
  check(cudaMemset(memory->get(), 0, size * sizeof(worst_item)));
  const topk_check<T> all{task, bounds, tie_rule, memory->get(),
                          reinterpret_cast<unsigned*>(memory->get() + task.rows)};
  return none_wrong(task.rows * task.k, check_stage<T, 0>{all}) &&
         none_wrong(task.rows * task.k, check_stage<T, 1>{all}) && none_wrong(items, check_stage<T, 2>{all});
}

}  // namespace bench
