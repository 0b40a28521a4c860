// One call as the kernels see it: where a row's items are, and where its results go.
#pragma once

#include <archpolicy/common/host/batch.cuh>
#include <archpolicy/topk/filter.cuh>
#include <archpolicy/topk/options.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

// Direction, index width and the choice of outputs are values and not types, so one kernel serves them all.
template <class T>
struct params {
  const bits_of<T>* in;
  batch shape;
  std::int64_t k;
  integer_array lengths;
  direction<T> order;
  sign_flip<T> flip_sign;

  bits_of<T>* values;  // It may be null, as may `indices`.
  void* indices;
  int index_bytes;
  const void* ids;
  std::int64_t ids_stride;
};

// The job of every top-k path. `Position` is the unsigned type that is as wide as the call's indices.
template <class T, class Position>
struct job : params<T> {};

template <class Index>
using position_for = std::conditional_t<sizeof(Index) == 8, unsigned long long, unsigned>;

__device__ __forceinline__ std::int64_t load_integer(const void* items, int item_bytes, std::int64_t at) {
  return item_bytes == 8 ? static_cast<const std::int64_t*>(items)[at] : static_cast<const std::int32_t*>(items)[at];
}

// Where one row's results go.
template <class T>
class output {
 public:
  __device__ output(const params<T>& call, std::int64_t row_index)
      : call_(call),
        row_(row_index),
        values_(reinterpret_cast<std::uintptr_t>(call.values) + row_index * call.k * sizeof(T)),
        indices_(reinterpret_cast<std::uintptr_t>(call.indices) + row_index * call.k * call.index_bytes) {}

  template <class Position>
  __device__ void write(Position slot, word_of<T> bits, Position position) const {
    auto id = static_cast<std::int64_t>(position);
    if (call_.ids != nullptr) id = load_integer(call_.ids, call_.index_bytes, row_ * call_.ids_stride + id);
    store(slot, bits, id);
  }

  __device__ void pad(std::int64_t slot) const { store(slot, call_.order.padding(), -1); }

 private:
  template <class Slot>
  __device__ void store(Slot slot, word_of<T> bits, std::int64_t id) const {
    if (call_.values != nullptr) at<bits_of<T>>(values_, slot) = static_cast<bits_of<T>>(bits);
    if (call_.indices == nullptr) return;
    if (call_.index_bytes == 8) {
      at<std::int64_t>(indices_, slot) = id;
    } else {
      at<std::int32_t>(indices_, slot) = static_cast<std::int32_t>(id);
    }
  }

  template <class Item, class Slot>
  __device__ static Item& at(std::uintptr_t first, Slot slot) {
    return static_cast<Item*>(__cvta_global_to_generic(first))[slot];
  }

  const params<T>& call_;
  std::int64_t row_;
  std::uintptr_t values_;  // These are addresses, since an output that is not wanted is null.
  std::uintptr_t indices_;
};

template <class T, class Position>
struct row {
  const params<T>& call;
  std::int64_t index;
  const bits_of<T>* in;
  Position length;
  Position k;  // It is at most `length`.

  __device__ row(const params<T>& p, std::int64_t row_index)
      : call(p), index(row_index), in(p.in + row_index * p.shape.stride) {
    length = static_cast<Position>(p.shape.length);
    k = static_cast<Position>(p.k);
    if (__builtin_expect(p.lengths.data != nullptr, 0)) {
      const std::int64_t given = load_integer(p.lengths.data, p.lengths.item_bytes, index);
      if (given < p.shape.length) length = given > 0 ? static_cast<Position>(given) : 0;
      if (static_cast<std::int64_t>(length) < p.k) k = length;
    }
  }

  // Fills what a short row leaves of its output, shared among `workers` threads.
  __device__ void pad(std::int64_t worker, std::int64_t workers) const {
    if (call.lengths.data == nullptr) return;
    const output<T> out(call, index);
#pragma unroll 1
    for (std::int64_t slot = k + worker; slot < call.k; slot += workers) out.pad(slot);
  }

  __device__ void emit(Position slot, unique_key_of<T, Position> item) const {
    const word_of<T> bits = call.order.loses_bits(item.key) ? in[item.position] : call.order.bits(item.key);
    output<T>(call, index).write(slot, bits, item.position);
  }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
