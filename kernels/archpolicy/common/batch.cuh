// The shape of an algorithm's input.
#pragma once

#include <cstdint>

#include <archpolicy/dispatch.cuh>

namespace archpolicy {

/// Rows of `length` items whose starts are `stride` items apart. A plain length converts to one row.
struct batch {
  std::int64_t rows;
  std::int64_t length;
  std::int64_t stride;

  constexpr batch(std::int64_t items) : batch(1, items) {}

  // Templates, so that sizes of any integer type may stand in braces.
  template <class Rows, class Length>
  constexpr batch(Rows row_count, Length row_length) : batch(row_count, row_length, row_length) {}
  template <class Rows, class Length, class Stride>
  constexpr batch(Rows row_count, Length row_length, Stride row_stride)
      : rows(row_count), length(row_length), stride(row_stride) {}
};

namespace kernels_detail {

// No card holds this many, and byte offsets below it cannot overflow.
inline constexpr std::int64_t max_items = std::int64_t{1} << 48;

template <class... Args>
status bad_argument(const char* format, Args... args) {
  return status::error(cudaErrorInvalidValue, format, args...);
}

inline status check(const char* algorithm, const batch& shape) {
  const long long rows = shape.rows;
  const long long length = shape.length;
  const long long stride = shape.stride;
  if (rows < 0) return bad_argument("%s: rows is %lld", algorithm, rows);
  if (length < 0) return bad_argument("%s: length is %lld", algorithm, length);
  if (stride < length) return bad_argument("%s: stride %lld is less than length %lld", algorithm, stride, length);
  if (rows > max_items / (stride > 0 ? stride : 1)) {
    return bad_argument("%s: rows %lld x stride %lld is past the limit of 2^48 items", algorithm, rows, stride);
  }
  return {};
}

template <class Int>
__host__ __device__ constexpr Int ceil_div(Int value, Int step) {
  return (value + step - 1) / step;
}

}  // namespace kernels_detail
}  // namespace archpolicy
