// The inputs that CUB's algorithms are tuned on, and the checks of their results. Every result is exact in any order of
// operations, so one check serves all policies. It runs on the device.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

#include <archpolicy/dispatch.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

// Murmur3's finaliser.
__host__ __device__ inline std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ x >> 33) * 0xff51afd7ed558ccd;
  x = (x ^ x >> 33) * 0xc4ceb9fe1a85ec53;
  return x ^ x >> 33;
}

// Items are the differences of these, so the sum of any run of them is small. They are small themselves, since
// CUB adds the even and the odd items of a 16-bit float apart.
__host__ __device__ inline int height(long long i) { return static_cast<int>(scramble(i) >> 61); }

template <class T>
__device__ T from_int(long long value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return static_cast<T>(value);
  } else {
    return T(static_cast<float>(value));
  }
}

// Any bits of an integer. A finite value, never zero and of either sign, of a floating-point type.
template <class T>
__device__ T random_key(long long i) {
  const std::uint64_t bits = scramble(i + 1);
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(bits);
  } else {
    const double magnitude = 0.001 + static_cast<double>(bits >> 11) * 0x1p-43;
    return T((bits & 1) != 0 ? magnitude : -magnitude);
  }
}

template <class T>
__device__ std::uint64_t fingerprint(T item) {
  std::uint64_t bits = 0;
  memcpy(&bits, &item, sizeof(T));
  return scramble(bits + 1);
}

namespace {

template <class Term>
__global__ void add_up(long long count, Term term, unsigned long long* total) {
  unsigned long long sum = 0;
  const long long step = 1LL * gridDim.x * blockDim.x;
  for (long long i = 1LL * blockIdx.x * blockDim.x + threadIdx.x; i < count; i += step) sum += term(i);
  if (sum != 0) atomicAdd(total, sum);
}

// The device memory of one tuning.
class workspace {
 public:
  workspace() = default;
  workspace(const workspace&) = delete;
  workspace& operator=(const workspace&) = delete;
  ~workspace() {
    for (void* each : arrays_) cudaFree(each);
  }

  status outcome() const { return outcome_; }

  template <class T>
  T* array(std::size_t count) {
    void* data = nullptr;
    if (outcome_.ok()) outcome_ = status::from_cuda(cudaMalloc(&data, count * sizeof(T)), "memory to tune with");
    if (data != nullptr) arrays_.push_back(data);
    return static_cast<T*>(data);
  }

  // Calls a CUB algorithm for its size and then for its work.
  template <class Algorithm>
  status run(Algorithm algorithm) {
    std::size_t bytes = 0;
    if (const cudaError_t code = algorithm(nullptr, bytes); code != cudaSuccess) return status::from_cuda(code, "CUB");
    if (bytes > temp_bytes_) temp_ = array<char>(temp_bytes_ = bytes + bytes / 8);
    return outcome_.ok() ? status::from_cuda(algorithm(temp_, bytes), "CUB") : outcome_;
  }

  // Calls `term` for each index, and says whether the terms come to zero modulo 2^64.
  template <class Term>
  bool cancels(long long count, Term term) {
    unsigned long long total = 1;
    cudaMemset(total_, 0, sizeof(total));
    add_up<<<1024, 256>>>(count, term, total_);
    cudaMemcpy(&total, total_, sizeof(total), cudaMemcpyDeviceToHost);
    return total == 0;
  }

 private:
  status outcome_;
  std::vector<void*> arrays_;
  unsigned long long* total_ = array<unsigned long long>(1);
  char* temp_ = nullptr;
  std::size_t temp_bytes_ = 0;
};

}  // namespace

// Each of these has `set`, which writes item `i` and spoils the output, and `faults`, whose terms cancel if it is
// right.

template <class Item, class Accum>
struct reduce_data {
  Item* in;
  Accum* out;

  // A reduce adds items that lie far apart, and a 16-bit float holds no large sum exactly: that gets a few ones.
  static constexpr bool sparse = !std::is_arithmetic_v<Accum>;
  __device__ static long long gap(long long count) { return count / 250 + 1; }

  __device__ void set(long long i, long long count) const {
    in[i] = from_int<Item>(sparse ? (count - 1 - i) % gap(count) == 0 : height(i + 1) - height(i));
    if (i == 0) *out = from_int<Accum>(-100);
  }
  __device__ std::uint64_t faults(long long i, long long count) const {
    return i == 0 && !(*out == from_int<Accum>(sparse ? (count - 1) / gap(count) + 1 : height(count) - height(0)));
  }
};

template <class Item>
struct arg_reduce_data {
  Item* in;
  Item* value;
  std::int64_t* index;

  __device__ void set(long long i, long long count) const {
    in[i] = from_int<Item>(i == count / 3 * 2 || i == count - 1 ? 100 : height(i));
    if (i == 0) *index = -1;
  }
  __device__ std::uint64_t faults(long long i, long long count) const {
    return i == 0 && !(*index == count / 3 * 2 && *value == from_int<Item>(100));
  }
};

template <class Item>
struct scan_data {
  Item* in;
  Item* out;

  __device__ void set(long long i, long long) const {
    in[i] = from_int<Item>(height(i + 1) - height(i));
    out[i] = from_int<Item>(-100);
  }
  __device__ std::uint64_t faults(long long i, long long) const {
    return !(out[i] == from_int<Item>(height(i + 1) - height(0)));
  }
};

// A value is a function of its key. The output is right if it is in order and has the input's fingerprints.
template <class Key, class Value>
struct sort_data {
  static constexpr bool has_values = !std::is_empty_v<Value>;
  Key* in;
  Key* out;
  Value* values_in;
  Value* values_out;

  __device__ static Value value_for(Key key) { return from_int<Value>(fingerprint(key) >> 50); }

  __device__ void set(long long i, long long) const {
    out[i] = in[i] = random_key<Key>(i);
    if constexpr (has_values) values_out[i] = values_in[i] = value_for(in[i]);
  }
  __device__ std::uint64_t faults(long long i, long long) const {
    bool wrong = i > 0 && out[i] < out[i - 1];
    if constexpr (has_values) wrong = wrong || !(values_out[i] == value_for(out[i]));
    return fingerprint(out[i]) - fingerprint(in[i]) + wrong;
  }
};

}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
