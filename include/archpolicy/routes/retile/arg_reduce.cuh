// CUB's ArgMin and ArgMax under a tile.
#pragma once

#include <algorithm>
#include <cstdint>

#include <archpolicy/routes/retile/reduce.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

#if ARCHPOLICY_DETAIL_KNOWS_CCCL

#if CCCL_VERSION >= 3004000
template <bool Largest>
using arg_op = std::conditional_t<Largest, cub::detail::arg_max, cub::detail::arg_min>;
#else
template <bool Largest>
using arg_op = std::conditional_t<Largest, cub::ArgMax, cub::ArgMin>;
#endif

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

// The older form, whose result is a pair. `when_empty` takes no part in any other result.
template <class Family, class Tile, bool Largest, class Value, class In, class Out>
static cudaError_t launch_arg_pair(void* temp, std::size_t& bytes, In in, Out out, int count, const Value& when_empty,
                                   cudaStream_t stream) {
  using pair = cub::KeyValuePair<int, Value>;
  return cub_detail::launch_reduce<Family, Tile, pair>(
      temp, bytes, cub::ArgIndexInputIterator<In, int, Value>(in), out, count, arg_op<Largest>{},
      cub::detail::reduce::empty_problem_init_t<pair>{{1, when_empty}}, identity{}, stream);
}

// As in CUB, an empty input writes nothing.
template <class Family, class Tile, bool Largest, class Value, class In, class ValueOut, class IndexOut>
static cudaError_t launch_arg_reduce(void* temp, std::size_t& bytes, In in, ValueOut value_out, IndexOut index_out,
                                     std::int64_t count, cudaStream_t stream) {
  using result = part_result<Value, arg_op<Largest>, ValueOut, IndexOut>;
  // Short of 2^31 by more than any tile, so that the kernel's offsets cannot overflow.
  constexpr std::int64_t longest = (1LL << 31) - (1 << 20);
  constexpr std::size_t reserved = sizeof(typename result::best) + alignof(typename result::best);

  const auto run_part = [&](void* part_temp, std::size_t& part_bytes, std::int64_t first, void* so_far) {
    const std::int64_t items = std::clamp<std::int64_t>(count - first, 0, longest);
    const result out{value_out, index_out, static_cast<typename result::best*>(so_far), first, first + items == count};
    return cub_detail::launch_arg_pair<Family, Tile, Largest>(part_temp, part_bytes, in + first, out,
                                                              static_cast<int>(items), Value{}, stream);
  };
  if (temp == nullptr) {
    const cudaError_t error = run_part(nullptr, bytes, 0, nullptr);
    // The answer must also serve CUB's own call, whose kernel may fit twice the blocks, and which adds two arrays.
    if (error == cudaSuccess) bytes = 2 * bytes + reserved + 1024;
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

#else

template <class Family, class Tile, bool Largest, class Value, class In, class Out>
static cudaError_t launch_arg_pair(void* temp, std::size_t& bytes, In in, Out out, int count, const Value&,
                                   cudaStream_t stream) {
  if constexpr (Largest) {
    return cub::DeviceReduce::ArgMax(temp, bytes, in, out, count, stream);
  } else {
    return cub::DeviceReduce::ArgMin(temp, bytes, in, out, count, stream);
  }
}

template <class Family, class Tile, bool Largest, class Value, class In, class ValueOut, class IndexOut>
static cudaError_t launch_arg_reduce(void* temp, std::size_t& bytes, In in, ValueOut value_out, IndexOut index_out,
                                     std::int64_t count, cudaStream_t stream) {
  if constexpr (Largest) {
    return cub::DeviceReduce::ArgMax(temp, bytes, in, value_out, index_out, count, stream);
  } else {
    return cub::DeviceReduce::ArgMin(temp, bytes, in, value_out, index_out, count, stream);
  }
}

#endif

}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
