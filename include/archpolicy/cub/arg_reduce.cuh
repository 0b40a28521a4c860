// ArgMin and ArgMax under our policies.
#pragma once

#include <cstdint>

#include <archpolicy/cub/dispatch.cuh>
#include <archpolicy/cub/families.cuh>
#include <archpolicy/cub/versions/reduce.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

// CUB's kernel carries 32-bit indices, so a long input goes in parts. CUB's own loop over them cannot be told which
// image was loaded. This takes the result of one part; the parts run in order on one stream.
template <class Value, class Op, class ValueOut, class IndexOut>
struct part_result {
  using best = cub::KeyValuePair<std::int64_t, Value>;
  using iterator_category = std::output_iterator_tag;
  using value_type = void;
  using difference_type = std::ptrdiff_t;
  using pointer = void;
  using reference = void;

  ValueOut value_out;
  IndexOut index_out;
  best* so_far;
  std::int64_t first;
  bool is_last;

  __host__ __device__ part_result operator*() const { return *this; }

  __device__ void operator=(const cub::KeyValuePair<int, Value>& found) {
    best result(first + found.key, found.value);
    if (first > 0) result = Op{}(*so_far, result);
    if (is_last) {
      *value_out = result.value;
      *index_out = result.key;
    } else {
      *so_far = result;
    }
  }
};

namespace {

template <class Family, class Op, class Value, class In, class Out>
cudaError_t run_arg_part(void* temp, std::size_t& bytes, In in, Out out, int count,
                         const cub::KeyValuePair<int, Value>& when_empty, cudaStream_t stream) {
  using pair = cub::KeyValuePair<int, Value>;
  const cub::ArgIndexInputIterator<In, int, Value> indexed(in);
  return cub_detail::dispatch_call<Family>(
      temp, bytes, count, [&](auto family, auto tile, std::size_t& its_bytes, long long items) {
        return launch_reduce<decltype(family), decltype(tile), pair>(temp, its_bytes, indexed, out,
                                                                     static_cast<int>(items), Op{},
                                                                     if_empty<pair>{when_empty}, identity{}, stream);
      });
}

// As in CUB, an empty input writes nothing.
template <class Family, class Op, class In, class ValueOut, class IndexOut>
cudaError_t run_arg_reduce(void* temp, std::size_t& bytes, In in, ValueOut value_out, IndexOut index_out,
                           std::int64_t count, cudaStream_t stream) {
  using value = stored_t<ValueOut, value_t<In>>;
  using result = part_result<value, Op, ValueOut, IndexOut>;
  // Short of 2^31 by more than any tile, so that the kernel's offsets cannot overflow.
  constexpr std::int64_t longest = (1LL << 31) - (1 << 20);
  constexpr std::size_t reserved = sizeof(typename result::best) + alignof(typename result::best);

  const auto run_part = [&](void* part_temp, std::size_t& part_bytes, std::int64_t first, void* so_far) {
    const std::int64_t items = std::clamp<std::int64_t>(count - first, 0, longest);
    const result out{value_out, index_out, static_cast<typename result::best*>(so_far), first, first + items == count};
    return run_arg_part<Family, Op, value>(part_temp, part_bytes, in + first, out, static_cast<int>(items),
                                           {1, value{}}, stream);
  };
  if (temp == nullptr) {
    const cudaError_t error = run_part(nullptr, bytes, 0, nullptr);
    if (error == cudaSuccess) bytes += reserved;
    return error;
  }
  if (bytes <= reserved) return cudaErrorInvalidValue;

  std::size_t rest = bytes - reserved;
  char* const end = static_cast<char*>(temp) + rest;
  char* const so_far = end + (-reinterpret_cast<std::uintptr_t>(end) & (alignof(typename result::best) - 1));
  for (std::int64_t first = 0; first < count; first += longest) {
    if (const cudaError_t error = run_part(temp, rest, first, so_far); error != cudaSuccess) return error;
  }
  return cudaSuccess;
}

template <class Policies, class In, class Value>
using arg_family_for =
    arg_reduce_family<Policies, Value, std::is_pointer_v<unwrapped_t<In>> && std::is_same_v<value_t<In>, Value>>;

// Defines NAME in both forms: with two outputs, and the older one with a cub::KeyValuePair. These signatures differ
// between versions, so ours cannot hide CUB's one by one. It hides them all, and passes on each call that it cannot
// take.
#define ARCHPOLICY_DETAIL_ARG_FORMS(NAME, OP, WHEN_EMPTY)                                                          \
  template <class Policies>                                                                                        \
  struct NAME##_forms {                                                                                            \
    template <class In, class ValueOut, class IndexOut>                                                            \
    static cudaError_t NAME(void* temp, std::size_t& bytes, In in, ValueOut value_out, IndexOut index_out,         \
                            std::int64_t count, cudaStream_t stream = nullptr) {                                   \
      using family = arg_family_for<Policies, In, stored_t<ValueOut, value_t<In>>>;                                \
      return run_arg_reduce<family, OP>(temp, bytes, cub_detail::unwrap(in), value_out, index_out, count, stream); \
    }                                                                                                              \
    template <class In, class Out>                                                                                 \
    static cudaError_t NAME(void* temp, std::size_t& bytes, In in, Out out, int count,                             \
                            cudaStream_t stream = nullptr) {                                                       \
      using value = typename stored_t<Out, cub::KeyValuePair<int, value_t<In>>>::Value;                            \
      return run_arg_part<arg_family_for<Policies, In, value>, OP, value>(                                         \
          temp, bytes, cub_detail::unwrap(in), out, count,                                                         \
          {1, static_cast<value>(extremes<value_t<In>>::WHEN_EMPTY())}, stream);                                   \
    }                                                                                                              \
  };                                                                                                               \
  template <class Void, class... Args>                                                                             \
  constexpr bool takes_##NAME = false;                                                                             \
  template <class... Args>                                                                                         \
  constexpr bool takes_##NAME<std::void_t<decltype(NAME##_forms<void>::NAME(std::declval<Args>()...))>, Args...> = \
      true

#define ARCHPOLICY_DETAIL_PASS_ON(NAME)                                                                       \
  using NAME##_forms<Policies>::NAME;                                                                         \
  template <class... Args, std::enable_if_t<!takes_##NAME<void, Args...> && !ends_in_zero<Args...>, int> = 0> \
  static auto NAME(Args&&... args)->decltype(cub::DeviceReduce::NAME(std::forward<Args>(args)...)) {          \
    return cub::DeviceReduce::NAME(std::forward<Args>(args)...);                                              \
  }

ARCHPOLICY_DETAIL_ARG_FORMS(ArgMin, arg_min, highest);
ARCHPOLICY_DETAIL_ARG_FORMS(ArgMax, arg_max, lowest);

// A literal 0 for the stream, which is an int once forwarded.
template <class... Args>
constexpr bool ends_in_zero = false;
template <class Temp, class Bytes, class In, class ValueOut, class IndexOut, class Count>
constexpr bool ends_in_zero<Temp, Bytes, In, ValueOut, IndexOut, Count, int> = true;

template <class Policies>
struct with_arg_forms : cub::DeviceReduce, ArgMin_forms<Policies>, ArgMax_forms<Policies> {
  ARCHPOLICY_DETAIL_PASS_ON(ArgMin)
  ARCHPOLICY_DETAIL_PASS_ON(ArgMax)
};

#undef ARCHPOLICY_DETAIL_ARG_FORMS
#undef ARCHPOLICY_DETAIL_PASS_ON

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
