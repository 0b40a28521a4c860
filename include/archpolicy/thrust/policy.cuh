// The execution policy. Thrust reads no tuning from one, but finds its stream, its memory and its algorithms by ADL.
// It is local to the translation unit, and with it each of Thrust's own templates that takes the policy.
#pragma once

#include <thrust/execution_policy.h>
#include <thrust/pair.h>

#include <archpolicy/cub.cuh>
#include <archpolicy/thrust/memory.cuh>
#include <archpolicy/thrust/result_slot.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace thrust_detail {
namespace {

using cub_detail::value_t;
namespace thrust_functors = cub_detail::thrust_functors;

// Without `Waits`, an algorithm that returns nothing from the device does not wait for its stream.
template <class Policies, class Memory, bool Waits>
struct policy : thrust::cuda::execution_policy<policy<Policies, Memory, Waits>> {
  using call_scratch = scratch<Memory>;

  Memory memory{};
  cudaStream_t stream = nullptr;

  constexpr policy() {}
  constexpr policy(Memory from, cudaStream_t on_stream) : memory(std::move(from)), stream(on_stream) {}

  /// The same on this stream.
  policy on(cudaStream_t other) const { return {memory, other}; }

  /// The same under your own policies, as in `tuned::with`.
  template <class Others>
  policy<Others, Memory, Waits> with() const {
    return {memory, stream};
  }

  /// The same with scratch from an allocator, or from a pointer to a memory resource, as in `thrust::cuda::par(...)`.
  template <class Source>
  auto operator()(Source&& source) const {
    using from = allocator_memory<decltype(thrust::cuda::par(std::forward<Source>(source)))>;
    return policy<Policies, from, Waits>(from{thrust::cuda::par(std::forward<Source>(source))}, stream);
  }

  // `enqueue(scratch)` makes a call of the CUB layer.
  template <class Enqueue>
  void run(Enqueue enqueue, bool must_wait = Waits) {
    call_scratch temp(memory, stream, must_wait);
    if (const cudaError_t code = enqueue(&temp); code != cudaSuccess)
      thrust_detail::throw_on(code, tuned::explain().c_str());
    if (!must_wait) return;
    temp.release_before_wait();
    thrust_detail::throw_on(cudaStreamSynchronize(stream), "archpolicy::par: failed to synchronize");
    temp.release_after_wait();
  }

  // `enqueue(scratch, out)` also writes a `T`, which replaces `result`.
  template <class T, class Enqueue>
  void fetch(T& result, Enqueue enqueue) {
    void* const to = static_cast<void*>(std::addressof(result));
    const result_slot slot(sizeof(T));
    call_scratch spare(memory, stream, false);
    T* const out = slot.for_device() != nullptr ? static_cast<T*>(slot.for_device()) : spare.template allocate<T>(1);
    run(
        [&](call_scratch* temp) {
          const cudaError_t code = enqueue(temp, out);
          return code != cudaSuccess || slot.for_host() != nullptr
                     ? code
                     : cudaMemcpyAsync(to, out, sizeof(T), cudaMemcpyDefault, stream);
        },
        true);
    if (slot.for_host() != nullptr) std::memcpy(to, slot.for_host(), sizeof(T));
  }
};

template <class P, class M, bool W>
__host__ __device__ cudaStream_t get_stream(policy<P, M, W>& exec) {
  return exec.stream;
}

template <class P, class M, bool W>
__host__ __device__ bool must_perform_optional_stream_synchronization(policy<P, M, W>&) {
  return W;
}

template <class T, class P, class M, bool W>
thrust::pair<T*, std::ptrdiff_t> get_temporary_buffer(policy<P, M, W>& exec, std::ptrdiff_t count) {
  return {static_cast<T*>(exec.memory.allocate(count * sizeof(T), exec.stream)), count};
}

template <class Pointer, class P, class M, bool W>
void return_temporary_buffer(policy<P, M, W>& exec, Pointer data, std::ptrdiff_t count) {
  auto* const raw = thrust::raw_pointer_cast(data);
  exec.memory.release(raw, count * sizeof(*raw), exec.stream);
}

template <class Compare, class Key, template <class> class... Orders>
constexpr bool is_order = (cub_detail::is_any_of<Compare, Orders<Key>, Orders<void>> || ...);

template <class Compare, class Key>
constexpr bool is_descending = is_order<Compare, Key, thrust_functors::greater, ::cuda::std::greater>;

template <class Compare, class Key>
constexpr bool is_ascending = is_order<Compare, Key, thrust_functors::less, ::cuda::std::less>;

// The length of a range that is reduced.
template <class In>
long long length_of(In first, In last) {
  const long long count = last - first;
  if (count < 0) thrust_detail::throw_on(cudaErrorInvalidValue, "archpolicy::par: the range ends before it begins");
  return count;
}

}  // namespace
}  // namespace thrust_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
