// Times one long sort on both sides, and holds the two results to the same bits.
#pragma once

#include <functional>

#include "harness/report.cuh"
#include "keys.cuh"

// With BENCH_OWN_KERNELS our side is our kernel at every length, to check a route on inputs that the sweep lacks.
#ifdef BENCH_OWN_KERNELS
#define BENCH_POLICIES archpolicy::tuned::own_kernels
#else
#define BENCH_POLICIES bench::default_policies
#endif

namespace bench {

struct default_policies {};

// A side sorts `data`, which holds a copy of the input. Or it sorts `input` into `data`.
struct long_problem {
  int count;
  const char* input;
  char* data;
  bump_allocator scratch;

  // The array that starts after so many bytes of each item.
  template <class T>
  T* at(std::size_t item_offset) const {
    return reinterpret_cast<T*>(data + item_offset * count);
  }
  template <class T>
  const T* input_at(std::size_t item_offset) const {
    return reinterpret_cast<const T*>(input + item_offset * count);
  }
};

struct long_sort {
  const char* algorithm;
  const char* type;
  int item_bytes;
  std::vector<pattern> patterns;
  std::function<void(const long_problem&, long_key)> fill;  // It writes `data`.
  std::function<void(long_problem, pattern)> ours;
  std::function<void(long_problem, pattern)> stock;
};

void add_number_sorts(std::vector<long_sort>& all);
void add_comparator_sorts(std::vector<long_sort>& all);
void add_zip_sorts(std::vector<long_sort>& all);
void add_sorted_topk(std::vector<long_sort>& all);

}  // namespace bench
