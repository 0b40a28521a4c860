// The division of an array at any address into aligned vectors and an unaligned head and tail.
#pragma once

#include <archpolicy/primitives/pack.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// `Count` is the type of the array's length. `T` must divide a vector.
template <class T, class Count>
struct aligned_split {
  static constexpr int per_vector = vector_bytes / sizeof(T);

  int head;    // The items before the first vector.
  Count body;  // The items in whole vectors.
  Count length;

  __device__ aligned_split(const T* first, Count items) : length(items) {
    head = static_cast<int>(-reinterpret_cast<std::uintptr_t>(first) % vector_bytes / sizeof(T));
    if (length < static_cast<Count>(head)) head = static_cast<int>(length);
    body = (length - head) & ~Count{per_vector - 1};
  }

  // The items of the head and the tail together. There are fewer than two vectors' worth.
  __device__ int unaligned() const { return static_cast<int>(length - body); }

  // The index in the array of the `nth` of those.
  __device__ Count index_of_unaligned(int nth) const { return nth < head ? nth : nth + body; }
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
