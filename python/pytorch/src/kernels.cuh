// The calls of archpolicy's algorithms for one type. The build makes a file for each type, which includes this.
#pragma once

#include <stdexcept>

#include <archpolicy/algorithms.cuh>
#include <archpolicy/thrust/call_slot.cuh>

#include "calls.hpp"
#include "columns.cuh"
#include "ranks.cuh"
#include "runs.cuh"
#include "transpose.cuh"

namespace archpolicy_torch {

namespace detail = archpolicy::detail;

// Item i is `at(i)`.
template <class Reference, class At, class Value = std::decay_t<Reference>>
struct indexed {
  using value_type = Value;

  At at;
  std::int64_t first = 0;

  __device__ Reference operator[](std::int64_t i) const { return at(first + i); }
  __host__ __device__ indexed operator+(std::int64_t step) const { return {at, first + step}; }
};

// Item i is the length before offset i.
struct checked_length {
  offsets_call call;

  __device__ std::int64_t operator()(std::int64_t i) const {
    return i == 0 ? 0
                  : static_cast<std::int64_t>(min(static_cast<std::uint64_t>(call.lengths[i - 1]),
                                                  static_cast<std::uint64_t>(call.items + 1)));
  }
};

// Where a segment's sum goes. With `offsets` it is divided by the length.
template <class T>
struct sum_or_mean {
  using sum = std::conditional_t<sizeof(T) == 2, float, T>;

  T* out;
  const std::int64_t* offsets;

  __device__ sum_or_mean operator()(std::int64_t i) const {
    return {out + i, offsets != nullptr ? offsets + i : nullptr};
  }
  __device__ operator sum() const { return detail::convert<sum>(*out); }
  __device__ void operator=(sum total) const {
    *out = detail::convert<T>(offsets != nullptr ? total / static_cast<sum>(offsets[1] - offsets[0]) : total);
  }
};

// As in PyTorch, a NaN wins.
struct extreme {
  bool is_max;

  template <class T>
  __device__ T operator()(T a, T b) const {
    using number = std::conditional_t<sizeof(T) == 2, float, T>;
    const auto left = detail::convert<number>(a);
    const auto right = detail::convert<number>(b);
    return isnan(right) || (is_max ? left < right : right < left) ? b : a;
  }
};

namespace {

void check(const archpolicy::status& outcome) {
  if (!outcome.ok()) throw std::runtime_error(outcome.message());
}

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  cudaGetLastError();
  throw std::runtime_error(cudaGetErrorString(error));
}

cudaStream_t stream_of(const context& on) { return static_cast<cudaStream_t>(on.stream); }

template <class T>
T* allocate(const context& on, std::int64_t count) {
  return static_cast<T*>(on.allocate(count * sizeof(T)));
}

// `call(scratch, bytes, stream)` is one of archpolicy's. A single byte stands for no scratch.
template <class Call>
void enqueue(const context& on, Call call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes, stream_of(on)));
  check(call(bytes > 1 ? on.allocate(bytes) : &bytes, bytes, stream_of(on)));
}

#define ENQUEUE(ALGORITHM, ...)                                          \
  enqueue(on, [&](void* data, std::size_t& bytes, cudaStream_t stream) { \
    return archpolicy::ALGORITHM(data, bytes, __VA_ARGS__, stream);      \
  })

// Calls `work(in, values, indices)` on rows, for which it writes `width` results each. Along any dimension but the
// last, the input and the results pass through scratch. `indices` may be null.
template <class T, class Value, class Work>
void on_rows(const context& on, const operand& in, Value* values, std::int64_t* indices, std::int64_t width,
             Work work) {
  const auto* rows = static_cast<const T*>(in.data);
  if (in.shape.inner > 1 && in.is_contiguous) {
    T* const copy = allocate<T>(on, in.shape.items());
    check(enqueue_transpose(stream_of(on), in.shape, rows, copy));
    rows = copy;
  }
  if (in.shape.inner == 1 || width == 1) return work(rows, values, indices);
  const cuboid results{in.shape.outer, in.shape.inner, width};
  auto* const row_values = allocate<Value>(on, results.items());
  auto* const row_indices = indices != nullptr ? allocate<std::int64_t>(on, results.items()) : nullptr;
  work(rows, row_values, row_indices);
  check(enqueue_transpose(stream_of(on), results, row_values, values, row_indices, indices));
}

// Orders the first k of each row, by `algorithm(scratch, bytes, in, values, indices)`. A small tensor takes `ranks` if
// the algorithm would need scratch, and so several launches.
template <class T, class Algorithm>
void order(const context& on, const operand& in, T* values, std::int64_t* indices, std::int64_t k, bool descending,
           Algorithm algorithm) {
  if (in.shape.items() == 0 || k == 0) return;
  const auto* const items = static_cast<const T*>(in.data);
  std::size_t bytes = 0;
  check(algorithm(nullptr, bytes, items, values, indices));
  if (in.is_contiguous && (in.shape.inner > 1 || bytes > 1) && suits_ranks(in.shape))
    return check(enqueue_ranks(stream_of(on), in.shape, items, values, indices, k, descending));
  on_rows<T>(on, in, values, indices, k,
             [&](auto... arrays) { check(algorithm(bytes > 1 ? on.allocate(bytes) : &bytes, bytes, arrays...)); });
}

template <class T>
void topk(const topk_call& call, const context& on) {
  archpolicy::topk_options options;
  options.smallest = !call.largest;
  options.sorted = call.sorted;
  order(on, call.in, static_cast<T*>(call.values), call.indices, call.k, call.largest,
        [&](void* data, std::size_t& bytes, const T* in, T* values, std::int64_t* indices) {
          return archpolicy::topk(data, bytes, in, values, indices, call.in.rows(), call.k, options, stream_of(on));
        });
}

template <class T>
void sort(const sort_call& call, const context& on) {
  order(on, call.in, static_cast<T*>(call.values), call.indices, call.in.shape.length, call.descending,
        [&](void* data, std::size_t& bytes, const T* in, T* values, std::int64_t* indices) {
          return archpolicy::sort_indices(data, bytes, in, values, indices, call.in.rows(),
                                          archpolicy::sort_options{call.descending}, stream_of(on));
        });
}

template <class T>
void cumsum(const cumsum_call& call, const context& on) {
  using sum = std::conditional_t<std::is_integral_v<T>, std::int64_t, T>;
  if (call.in.shape.items() == 0) return;
  auto* const sums = static_cast<sum*>(call.out);
  if (call.in.shape.inner > 1 && call.in.is_contiguous) {
    using columns = column_sums<T, sum>;
    const auto plan = archpolicy::prepare<columns>();
    check(plan.status());
    const auto strips = columns::divide(call.in.shape, plan.device().sm_count);
    if (columns::suits(strips, plan.device().sm_count))
      return check(plan.launch(strips.count(), stream_of(on), strips, static_cast<const T*>(call.in.data), sums));
  }
  on_rows<T>(on, call.in, sums, nullptr, call.in.shape.length,
             [&](const T* in, sum* out, std::int64_t*) { ENQUEUE(inclusive_sum, in, out, call.in.rows()); });
}

template <class T>
void unique(const unique_call& call, const context& on) {
  if (call.length == 0) return;
  const auto* const in = static_cast<const T*>(call.in);
  T* const keys = allocate<T>(on, call.length);
  auto* const indices = call.inverse != nullptr ? allocate<std::int64_t>(on, call.length) : nullptr;
  if (indices == nullptr) {
    ENQUEUE(sort_keys, in, keys, call.length, archpolicy::sort_options{});
  } else {
    ENQUEUE(sort_indices, in, keys, indices, batch(call.length), archpolicy::sort_options{});
  }

  // The kernel writes the count to the host's memory if it can, which saves a copy.
  const archpolicy::thrust_detail::call_slot slot(true);
  auto* const on_host = static_cast<std::int64_t*>(slot.result(sizeof(std::int64_t)));
  auto* const count = on_host != nullptr ? on_host : allocate<std::int64_t>(on, 1);
  if (indices != nullptr || call.length <= runs<T>::most_keys_without_shares) {
    check(enqueue_runs<T>(on, call, keys, indices, count));
  } else if (call.counts == nullptr) {  // These two read the keys only once.
    ENQUEUE(unique, static_cast<const T*>(keys), static_cast<T*>(call.values), count, call.length);
  } else {
    ENQUEUE(run_length_encode, static_cast<const T*>(keys), static_cast<T*>(call.values), call.counts, count,
            call.length);
  }
  if (on_host == nullptr) check(cudaMemcpyAsync(call.count, count, sizeof(*count), cudaMemcpyDefault, stream_of(on)));
  check(cudaStreamSynchronize(stream_of(on)));
  if (on_host != nullptr) *call.count = *on_host;
}

template <class T>
void segment_reduce(const segments_call& call, const context& on) {
  const auto* const in = static_cast<const T*>(call.in);
  const archpolicy::segments parts(call.count, call.offsets);
  if (call.kind == reduction::sum || call.kind == reduction::mean) {
    using sink = sum_or_mean<T>;
    const indexed<sink, sink, typename sink::sum> out{
        {static_cast<T*>(call.out), call.kind == reduction::mean ? call.offsets : nullptr}};
    return ENQUEUE(sum, in, out, parts);
  }
  const bool is_max = call.kind == reduction::max;
  enqueue(on, [&](void* data, std::size_t& bytes, cudaStream_t stream) {
    return detail::reduce::fold<detail::reduce::commutative<extreme>>(
        "segment_reduce", {data, bytes}, in, static_cast<T*>(call.out), parts, extreme{is_max}, detail::unchanged{},
        detail::convert<T>(is_max ? -INFINITY : INFINITY), stream);
  });
}

template <class T>
void offsets(const offsets_call& call, const context& on) {
  const indexed<std::enable_if_t<sizeof(T) != 0, std::int64_t>, checked_length> lengths{{call}};
  ENQUEUE(inclusive_sum, lengths, call.offsets, call.count + 1);
}

template <class T>
void sample(const sample_call& call, const context& on) {
  ENQUEUE(sample, static_cast<const T*>(call.logits), call.tokens, call.shape, call.options);
}

#undef ENQUEUE

template <class T>
bool add_kernels(std::string_view name) {
  kernels& all = built_kernels()[name] = {topk<T>, sort<T>, cumsum<T>};
  if constexpr (sizeof(T) >= 4) all.unique = unique<T>;
  if constexpr (detail::is_float<T>) all.segment_reduce = segment_reduce<T>, all.offsets = offsets<T>;
  if constexpr (detail::sample::is_logit<T>) all.sample = sample<T>;
  return true;
}

}  // namespace
}  // namespace archpolicy_torch
