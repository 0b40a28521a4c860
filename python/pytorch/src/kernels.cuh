// The calls of archpolicy's algorithms for one type. The build makes a file for each type, which includes this.
#pragma once

#include <stdexcept>

#include <archpolicy/algorithms.cuh>

#include "calls.hpp"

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

template <class T>
struct differs_from_last {
  const T* items;

  __device__ std::int64_t operator()(std::int64_t i) const { return i > 0 && !(items[i - 1] == items[i]) ? 1 : 0; }
};

struct scattered {
  std::int64_t* out;
  const std::int64_t* indices;

  __device__ std::int64_t& operator()(std::int64_t i) const { return out[indices[i]]; }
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

// `call(scratch, bytes, stream)` is one of archpolicy's. A single byte stands for no scratch.
template <class Call>
void enqueue(const context& on, Call call) {
  const auto stream = static_cast<cudaStream_t>(on.stream);
  const auto check = [](const archpolicy::status& outcome) {
    if (!outcome.ok()) throw std::runtime_error(outcome.message());
  };
  std::size_t bytes = 0;
  check(call(nullptr, bytes, stream));
  check(call(bytes > 1 ? on.allocate(bytes) : &bytes, bytes, stream));
}

#define ENQUEUE(ALGORITHM, ...)                                          \
  enqueue(on, [&](void* data, std::size_t& bytes, cudaStream_t stream) { \
    return archpolicy::ALGORITHM(data, bytes, __VA_ARGS__, stream);      \
  })

template <class T>
void topk(const topk_call& call, const context& on) {
  archpolicy::topk_options options;
  options.smallest = !call.largest;
  options.sorted = call.sorted;
  ENQUEUE(topk, static_cast<const T*>(call.in), static_cast<T*>(call.values), call.indices, call.shape, call.k,
          options);
}

template <class T>
void sort(const sort_call& call, const context& on) {
  ENQUEUE(sort_indices, static_cast<const T*>(call.in), static_cast<T*>(call.values), call.indices, call.shape,
          archpolicy::sort_options{call.descending});
}

template <class T>
void cumsum(const cumsum_call& call, const context& on) {
  using sum = std::conditional_t<std::is_integral_v<T>, std::int64_t, T>;
  ENQUEUE(inclusive_sum, static_cast<const T*>(call.in), static_cast<sum*>(call.out), call.shape);
}

template <class T>
void unique(const unique_call& call, const context& on) {
  auto* const sorted = static_cast<T*>(on.allocate(call.length * sizeof(T)));
  const T* const keys = sorted;
  if (call.inverse == nullptr) {
    ENQUEUE(sort_keys, static_cast<const T*>(call.in), sorted, call.length, archpolicy::sort_options{});
  } else {
    auto* const indices = static_cast<std::int64_t*>(on.allocate(call.length * sizeof(std::int64_t)));
    sort<T>({call.in, sorted, indices, call.length, false}, on);
    const indexed<std::int64_t, differs_from_last<T>> heads{{keys}};
    const indexed<std::int64_t&, scattered> inverse{{call.inverse, indices}};
    ENQUEUE(inclusive_sum, heads, inverse, call.length);
  }
  if (call.counts == nullptr) {
    ENQUEUE(unique, keys, static_cast<T*>(call.values), call.count, call.length);
  } else {
    ENQUEUE(run_length_encode, keys, static_cast<T*>(call.values), call.counts, call.count, call.length);
  }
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
  ENQUEUE(reduce, in, static_cast<T*>(call.out), parts, extreme{is_max},
          detail::convert<T>(is_max ? -INFINITY : INFINITY));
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
