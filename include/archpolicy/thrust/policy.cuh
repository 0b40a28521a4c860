// The execution policy. Thrust reads no tuning from one, but finds its stream, its memory and its algorithms by ADL.
// It is local to the translation unit, and with it each of Thrust's own templates that takes the policy.
#pragma once

#include <thrust/execution_policy.h>
#include <thrust/pair.h>

#include <archpolicy/routes/run.cuh>
#include <archpolicy/thrust/call_slot.cuh>
#include <archpolicy/thrust/memory.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace thrust_detail {
namespace {

using cub_detail::exact_scratch;
using cub_detail::is_ascending;
using cub_detail::is_descending;
using cub_detail::value_t;
namespace thrust_functors = cub_detail::thrust_functors;

template <class Policies, class Memory>
struct policy : thrust::cuda::execution_policy<policy<Policies, Memory>> {
  Memory memory{};
  cudaStream_t stream = nullptr;
  bool waits = true;  // Whether an algorithm that returns nothing from the device waits for its stream.

  constexpr policy() {}
  constexpr policy(Memory from, cudaStream_t on_stream, bool is_waiting)
      : memory(std::move(from)), stream(on_stream), waits(is_waiting) {}

  /// The same on this stream.
  policy on(cudaStream_t other) const { return {memory, other, waits}; }

  /// The same under your own policies, as in `tuned::with`.
  template <class Others>
  policy<Others, Memory> with() const {
    return {memory, stream, waits};
  }

  /// The same with scratch from an allocator, or from a pointer to a memory resource, as in `thrust::cuda::par(...)`.
  template <class Source>
  auto operator()(Source&& source) const {
    using from = allocator_memory<decltype(thrust::cuda::par(std::forward<Source>(source)))>;
    return policy<Policies, from>(from{thrust::cuda::par(std::forward<Source>(source))}, stream, waits);
  }

  // `enqueue(scratch)` makes a call of the CUB layer. It is called twice, and first for the size.
  template <class Enqueue>
  void run(Enqueue enqueue) {
    run_in(call_slot(waits && Memory::is_ours), waits, enqueue);
  }

  // The same for a call that needs more memory than Thrust's. If there is not so much, it does nothing and says so.
  template <class Enqueue>
  bool try_run(Enqueue enqueue) {
    return run_in(call_slot(waits && Memory::is_ours), waits, enqueue, true);
  }

  // `enqueue(scratch, out)` also writes a `T`, which replaces `result`.
  template <class T, class Enqueue>
  void fetch(T& result, Enqueue enqueue) {
    void* const to = static_cast<void*>(std::addressof(result));
    const call_slot slot(true);
    void* const mapped = slot.result(sizeof(T));
    // Without a slot, the result lies at the start of the scratch and is copied.
    const std::size_t front = mapped != nullptr ? 0 : detail::round_up(sizeof(T), array_alignment);
    run_in(slot, true, [&](exact_scratch temp) {
      const bool is_query = temp.data == nullptr;
      T* const out = static_cast<T*>(mapped != nullptr ? mapped : temp.data);
      std::size_t rest = is_query ? 0 : temp.bytes - front;
      const cudaError_t code = enqueue({is_query ? nullptr : static_cast<char*>(temp.data) + front, rest}, out);
      if (is_query) temp.bytes = front + detail::max_of<std::size_t>(rest, 1);
      if (code != cudaSuccess || is_query || mapped != nullptr) return code;
      return cudaMemcpyAsync(to, out, sizeof(T), cudaMemcpyDefault, stream);
    });
    if (mapped != nullptr) std::memcpy(to, mapped, sizeof(T));
  }

 private:
  template <class Enqueue>
  bool run_in(const call_slot& slot, bool must_wait, Enqueue enqueue, bool may_give_up = false) {
    const auto check = [](cudaError_t code) {
      if (code != cudaSuccess) thrust_detail::throw_on(code, tuned::explain().c_str());
    };
    std::size_t bytes = 1;
    check(enqueue(exact_scratch{nullptr, bytes}));

    // An allocator gets one request, as from Thrust. Without one, a single byte stands for no scratch.
    allocation<Memory> allocated(memory, stream);
    void* data = !Memory::is_ours ? nullptr : bytes <= 1 ? &bytes : slot.scratch(bytes);
    if (data == nullptr) data = may_give_up ? allocated.try_to_take(bytes) : allocated.take(bytes);
    if (data == nullptr && may_give_up) return false;
    const cudaError_t enqueued = enqueue(exact_scratch{data, bytes});
    // A call may fail after its first launch, and that kernel must end before another call gets the slot.
    if (enqueued != cudaSuccess && must_wait) static_cast<void>(cudaStreamSynchronize(stream));
    check(enqueued);

    // Our free is ordered by the stream, so the wait covers it. An allocator may hand the memory to another stream.
    if (Memory::is_ours) allocated.release();
    if (must_wait) thrust_detail::throw_on(cudaStreamSynchronize(stream), "archpolicy::par: failed to synchronize");
    return true;
  }
};

template <class P, class M>
__host__ __device__ cudaStream_t get_stream(policy<P, M>& exec) {
  return exec.stream;
}

template <class P, class M>
__host__ __device__ bool must_perform_optional_stream_synchronization(policy<P, M>& exec) {
  return exec.waits;
}

template <class T, class P, class M>
thrust::pair<T*, std::ptrdiff_t> get_temporary_buffer(policy<P, M>& exec, std::ptrdiff_t count) {
  constexpr bool is_copy = sizeof(T) > 1;  // Thrust's scratch is an array of bytes.
  return {static_cast<T*>(exec.memory.allocate(count * sizeof(T), exec.stream, is_copy)), count};
}

template <class Pointer, class P, class M>
void return_temporary_buffer(policy<P, M>& exec, Pointer data, std::ptrdiff_t count) {
  auto* const raw = thrust::raw_pointer_cast(data);
  exec.memory.release(raw, count * sizeof(*raw), exec.stream, exec.waits);
}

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
