// From a caller's arguments to the kernels' parameters, or to a status that names the bad one.
#pragma once

#include <archpolicy/common/host/arguments.cuh>
#include <archpolicy/topk/params.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

template <class T, class Index>
params<T> describe(const T* in, T* values, Index* indices, const batch& shape, std::int64_t k,
                   const topk_options& options) {
  static_assert(has_order_key<T>, "archpolicy: top-k takes integers, float, double, __half or __nv_bfloat16");
  static_assert(std::is_integral_v<Index> && std::is_signed_v<Index> && (sizeof(Index) == 4 || sizeof(Index) == 8),
                "archpolicy: top-k's indices must be signed integers of 32 or 64 bits");
  const direction<T> order{options.smallest ? word_of<T>{0} : direction<T>::last_key};
  return {reinterpret_cast<const bits_of<T>*>(in),
          shape,
          k,
          options.lengths,
          order,
          sign_flip<T>::of(order),
          reinterpret_cast<bits_of<T>*>(values),
          indices,
          sizeof(Index),
          options.ids.data,
          options.shared_ids ? 0 : shape.stride};
}

template <class T>
status check_sizes(const params<T>& p, const topk_options& options) {
  const long long k = p.k;
  const long long length = p.shape.length;
  if (status checked = check_shape("topk", p.shape); !checked.ok()) return checked;
  if (k < 0) return bad_argument("topk: k is %lld", k);
  if (k > length && p.lengths.data == nullptr) return bad_argument("topk: k %lld is more than length %lld", k, length);
  if (k > 0 && p.shape.rows > max_items / k) return bad_argument("topk: rows x k is past the limit of 2^48 items");
  if (p.index_bytes == 4 && length > max_narrow_length) {
    return bad_argument("topk: indices of 32 bits cannot hold the positions of length %lld: use 64 bits", length);
  }
  if (p.ids != nullptr && options.ids.item_bytes != p.index_bytes) {
    return bad_argument("topk: ids have %d bits, but indices have %d", 8 * options.ids.item_bytes, 8 * p.index_bytes);
  }
  return {};
}

// This is for a call that has something to write.
template <class T>
status check_pointers(const params<T>& p) {
  if (p.in == nullptr && p.shape.length > 0) return bad_argument("topk: in is null");
  if (p.values == nullptr && p.indices == nullptr) return bad_argument("topk: values and indices are both null");

  struct array {
    const char* name;
    const void* data;
    std::int64_t item_bytes;
    std::int64_t items;

    std::uintptr_t begin() const { return reinterpret_cast<std::uintptr_t>(data); }
    std::uintptr_t end() const { return begin() + static_cast<std::uintptr_t>(item_bytes * items); }
  };
  const batch& shape = p.shape;
  constexpr int outputs = 2;
  const array arrays[] = {{"values", p.values, sizeof(T), shape.rows * p.k},
                          {"indices", p.indices, p.index_bytes, shape.rows * p.k},
                          {"in", p.in, sizeof(T), (shape.rows - 1) * shape.stride + shape.length},
                          {"ids", p.ids, p.index_bytes, (shape.rows - 1) * p.ids_stride + shape.length},
                          {"lengths", p.lengths.data, p.lengths.item_bytes, shape.rows}};
  for (const array& a : arrays) {
    if (a.data == nullptr) continue;
    if (a.begin() % a.item_bytes != 0) return bad_argument("topk: %s is not aligned to its items", a.name);
    for (const array* out = arrays; out < arrays + outputs && out < &a; ++out) {
      if (out->data != nullptr && out->begin() < a.end() && a.begin() < out->end()) {
        return bad_argument("topk: %s overlaps %s", out->name, a.name);
      }
    }
  }
  return {};
}

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
