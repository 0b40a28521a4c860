// A routed call, in a form that lets any setting make it through stock and through the drop-in.
#pragma once

#include <cuda_runtime.h>

#include <cub/util_type.cuh>

#include <cstddef>
#include <cstdint>
#include <new>
#include <string>
#include <vector>

namespace conformance {

// Sums of it wrap, so that every order of additions has the same result.
using item = unsigned;

// The arguments of any call. The inputs of a shorter problem are the start of a longer one's.
struct problem {
  const item* in;
  const item* runs;  // Equal items come in runs of 1 to 64.
  const char* flags;
  const int* offsets;
  int count;
  int segments;  // So many end within `count` items,
  int covered;   // and have this many in all.
  item* out;
  item* other_out;
  long long* number;
  cub::DoubleBuffer<item> keys;    // A copy of `in`, for the calls that overwrite their input.
  cub::DoubleBuffer<item> values;  // A copy of `runs`.
  cudaStream_t stream;
};

// An allocator that gives every request the end of one buffer, or what lies before the requests that it has not got
// back.
struct one_buffer {
  using value_type = char;

  char* end;
  std::size_t size;
  bool aligns;
  int requests = 0;
  std::size_t held = 0;

  char* allocate(std::size_t bytes) {
    if (held + room_for(bytes) > size) throw std::bad_alloc();
    ++requests;
    held += room_for(bytes);
    return end - held;
  }
  void deallocate(char*, std::size_t bytes) { held -= room_for(bytes); }
  std::size_t room_for(std::size_t bytes) const { return aligns ? (bytes + 255) / 256 * 256 : bytes; }
};

// One of these is set. Thrust's call returns its result as a number, and without an allocator finds its own scratch.
struct way {
  cudaError_t (*in_cub)(problem&, void* temp, std::size_t& bytes) = nullptr;
  long long (*in_thrust)(problem&, one_buffer* allocator) = nullptr;
};

struct call {
  std::string name;
  way stock;
  way ours;

  bool is_thrusts() const { return stock.in_thrust != nullptr; }
};

void add_cub_calls(std::vector<call>& calls);
void add_thrust_calls(std::vector<call>& calls);

// The path and route of this thread's last call.
std::string last_route();

// Two items as one key.
inline const std::uint64_t* wide(const item* items) { return reinterpret_cast<const std::uint64_t*>(items); }
inline std::uint64_t* wide(item* items) { return reinterpret_cast<std::uint64_t*>(items); }

struct is_odd {
  __host__ __device__ bool operator()(item value) const { return value % 2 != 0; }
};

struct scramble {
  __host__ __device__ item operator()(item value) const { return value * 2654435761U; }
};

// It has ties, so only a stable sort gives stock's result.
struct by_low_bits {
  __host__ __device__ bool operator()(item left, item right) const { return left % 65536 < right % 65536; }
};

struct exclusive_or {
  __host__ __device__ item operator()(item left, item right) const { return left ^ right; }
};

}  // namespace conformance
