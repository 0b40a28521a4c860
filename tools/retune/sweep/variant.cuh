// A routed call with its types, in a form in which the sweep can make it through stock CUB and through archpolicy.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace sweep {

// An array of whatever type a call wants.
struct memory {
  void* data;

  template <class T>
  T* as() const {
    return static_cast<T*>(data);
  }
};

enum class shape { array, rows, segments };

struct problem {
  int items;
  int count;  // Of rows or segments.
  int run;    // The mean length of a run of equal keys.
  int share;  // A predicate keeps this many of 256 items.
  memory in;
  memory other_in;  // Keys, values, flags or the indices of a gather.
  const int* offsets;
  memory out;
  memory other_out;
  int* number;
  cudaStream_t stream;
};

// Fills so many items of an array. A null one leaves it alone.
struct input {
  void (*fill)(memory, const problem&);
  int item_bytes;
};

using call = cudaError_t (*)(const problem&, void* temp, std::size_t& bytes);

struct variant {
  const char* name;  // It has no comma.
  shape form;
  int max_items;
  input in;
  input other_in;
  int out_bytes;  // What it writes for each item, on average. The floor writes as much.
  call stock;
  call ours;
  const char* (*explain)();
  bool stock_waits = false;                  // It waits for the device, and so cannot be in a graph.
  void (*settle)(const problem&) = nullptr;  // It sorts an output that may have any order.
};

inline std::vector<variant>& variants() {
  static std::vector<variant> all;
  return all;
}

}  // namespace sweep
