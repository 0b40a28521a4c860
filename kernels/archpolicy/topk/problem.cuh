// One call as the kernels see it: where a row's items are, and where its results go.
#pragma once

#include <archpolicy/common/batch.cuh>
#include <archpolicy/topk/options.cuh>
#include <archpolicy/topk/rank.cuh>

namespace archpolicy::kernels_detail::topk {

// Direction, index width and the choice of outputs are values and not types, so one kernel serves them all.
template <class T>
struct problem {
  const bits_of<T>* in;
  batch shape;
  std::int64_t k;
  integer_array lengths;
  direction<T> order;

  bits_of<T>* values;  // May be null, as may `indices`.
  void* indices;
  int index_bytes;
  const void* ids;
  std::int64_t ids_stride;
};

__device__ __forceinline__ std::int64_t load_integer(const void* items, int item_bytes, std::int64_t at) {
  return item_bytes == 8 ? static_cast<const std::int64_t*>(items)[at] : static_cast<const std::int32_t*>(items)[at];
}

template <class T, class Position>
struct row {
  const problem<T>& call;
  std::int64_t index;
  const bits_of<T>* in;
  Position length;
  Position k;  // At most `length`.

  __device__ row(const problem<T>& p, std::int64_t row_index)
      : call(p), index(row_index), in(p.in + row_index * p.shape.stride) {
    length = static_cast<Position>(p.shape.length);
    k = static_cast<Position>(p.k);
    if (p.lengths.data != nullptr) {
      const std::int64_t given = load_integer(p.lengths.data, p.lengths.item_bytes, index);
      if (given < p.shape.length) length = given > 0 ? static_cast<Position>(given) : 0;
      if (length < p.k) k = length;
    }
  }

  __device__ void emit(Position slot, word_of<T> bits, Position position) const {
    const std::int64_t at = static_cast<std::int64_t>(position);
    write(slot, bits,
          call.ids != nullptr ? load_integer(call.ids, call.index_bytes, index * call.ids_stride + at) : at);
  }

  __device__ void emit(Position slot, rank_of<T, Position> item) const {
    emit(slot, call.order.loses_bits(item.key) ? in[item.position] : call.order.bits(item.key), item.position);
  }

  __device__ void pad(std::int64_t slot) const { write(slot, call.order.padding(), -1); }

  // Fills what a short row leaves of its output, shared among `workers` threads.
  __device__ void pad(std::int64_t worker, std::int64_t workers) const {
    if (call.lengths.data == nullptr) return;
#pragma unroll 1
    for (std::int64_t slot = k + worker; slot < call.k; slot += workers) pad(slot);
  }

 private:
  __device__ void write(std::int64_t slot, word_of<T> bits, std::int64_t id) const {
    const std::int64_t at = index * call.k + slot;
    if (call.values != nullptr) call.values[at] = static_cast<bits_of<T>>(bits);
    if (call.indices == nullptr) return;
    if (call.index_bytes == 8) {
      static_cast<std::int64_t*>(call.indices)[at] = id;
    } else {
      static_cast<std::int32_t*>(call.indices)[at] = static_cast<std::int32_t>(id);
    }
  }
};

}  // namespace archpolicy::kernels_detail::topk
