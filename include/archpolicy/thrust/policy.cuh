// The execution policy. Thrust reads no tuning from one, but finds its stream, its memory and its algorithms by ADL.
#pragma once

#include <thrust/execution_policy.h>
#include <thrust/pair.h>

#include <archpolicy/cub.cuh>
#include <archpolicy/thrust/memory.cuh>

// Local to the translation unit, and with it each of Thrust's own templates that takes the policy.
ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace thrust_detail {
namespace {

template <class Policies, class Memory>
struct policy : thrust::cuda::execution_policy<policy<Policies, Memory>> {
  Memory memory;
  cudaStream_t stream;

  constexpr policy(Memory from, cudaStream_t on_stream) : memory(from), stream(on_stream) {}

  /// The same on this stream.
  policy on(cudaStream_t other) const { return {memory, other}; }

  /// The same under your own policies, as in `tuned::with`.
  template <class Others>
  policy<Others, Memory> with() const {
    return {memory, stream};
  }

  /// The same with scratch from an allocator of device memory, as in `thrust::cuda::par(allocator)`.
  template <class Allocator>
  policy<Policies, allocator_memory<Allocator>> operator()(Allocator&& allocator) const {
    return {{std::forward<Allocator>(allocator)}, stream};
  }

  // Calls a CUB algorithm for its size and then for its work, calls `then` to queue more, and waits. The scratch is
  // held through the wait, or the pool would hand its memory back to the system and the next call would map it again.
  template <class Algorithm, class Then>
  void run(Algorithm algorithm, Then then) {
    std::size_t bytes = 0;
    check_call(algorithm(nullptr, bytes));
    const scratch<char, Memory> temp(memory, bytes > 0 ? bytes : 1, stream);
    check_call(algorithm(temp.get(), bytes));
    then();
    check(cudaStreamSynchronize(stream), "archpolicy::par: failed to synchronize");
  }

 private:
  static void check_call(cudaError_t code) {
    if (code != cudaSuccess) check(code, tuned::explain().c_str());
  }
};

template <class Policies, class Memory>
__host__ __device__ cudaStream_t get_stream(policy<Policies, Memory>& exec) {
  return exec.stream;
}

template <class T, class Policies, class Memory>
thrust::pair<T*, std::ptrdiff_t> get_temporary_buffer(policy<Policies, Memory>& exec, std::ptrdiff_t count) {
  return {static_cast<T*>(exec.memory.allocate(count * sizeof(T), exec.stream)), count};
}

template <class Pointer, class Policies, class Memory>
void return_temporary_buffer(policy<Policies, Memory>& exec, Pointer data, std::ptrdiff_t count) {
  auto* const raw = thrust::raw_pointer_cast(data);
  exec.memory.release(raw, count * sizeof(*raw), exec.stream);
}

}  // namespace
}  // namespace thrust_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
