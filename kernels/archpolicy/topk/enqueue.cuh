// Checks the arguments of top-k, turns them into the kernels' parameters, and hands those to the chooser.
#pragma once

#include <archpolicy/common/host/arguments.cuh>
#include <archpolicy/topk/chooser.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

// Whether the options give each row a start or a length.
constexpr bool has_row_bounds(const topk_options& options) {
  return options.lengths.data != nullptr || options.starts.data != nullptr;
}

// Segments are given as `shape.rows` rows of at most `shape.length` items.
template <class Source, class Index>
params<Source> describe(const input_in<Source>& in, item_in<Source>* values, Index* indices, const batch& shape,
                        std::int64_t k, const topk_options& options) {
  using T = item_in<Source>;
  static_assert(has_order_key<T>, "archpolicy: top-k takes integers, float, double, __half or __nv_bfloat16");
  static_assert(std::is_integral_v<Index> && (sizeof(Index) == 4 || sizeof(Index) == 8),
                "archpolicy: top-k's indices must be integers of 32 or 64 bits");
  params<Source> args{in,
                      {shape.rows, shape.length, is_segmented<Source> ? 0 : shape.stride},
                      k,
                      direction<T>(options.smallest),
                      is_segmented<Source> || has_row_bounds(options) || options.ks.data != nullptr,
                      row_integers(options.lengths),
                      row_integers(options.starts),
                      row_integers(options.ks),
                      options.shared_ids};
  args.set_outputs(values, indices, sizeof(Index), options.ids.data);
  return args;
}

template <class Source>
problem problem_of(const params<Source>& p, const topk_options& options) {
  return {p.shape,
          p.k,
          options.sorted,
          p.index_bytes,
          is_segmented<Source> || has_row_bounds(options),
          options.ks.data == nullptr && !is_masked<Source>};
}

template <class Source>
status check_sizes(const params<Source>& p, const topk_options& options) {
  const long long k = p.k;
  const long long length = p.shape.length;
  if constexpr (is_segmented<Source>) {
    if (status checked = detail::check_segments("topk", p.in.parts, true); !checked.ok()) return checked;
    if (has_row_bounds(options)) return bad_argument("topk: segments take neither lengths nor starts");
    if (status checked = check_shape("topk", length); !checked.ok()) return checked;
    if (length > 0 && p.shape.rows > (std::int64_t{1} << 62) / length) {
      return bad_argument("topk: the count of segments x length is past the limit of 2^62");
    }
  } else if (status checked = check_shape("topk", p.shape); !checked.ok()) {
    return checked;
  }
  if (k < 0) return bad_argument("topk: k is %lld", k);
  if (k > length && !p.is_ragged) return bad_argument("topk: k %lld is more than length %lld", k, length);
  if (k > 0 && p.shape.rows > max_items / k) return bad_argument("topk: rows x k is past the limit of 2^48 items");
  if (p.index_bytes == 4 && length > max_narrow_length) {
    return bad_argument("topk: indices of 32 bits cannot hold the positions of length %lld: use 64 bits", length);
  }
  if (p.index_bytes == 4 && options.sorted && k > max_narrow_length) {
    return bad_argument("topk: a sorted k of %lld needs indices of 64 bits", k);
  }
  if (p.ids != nullptr && options.ids.item_bytes != p.index_bytes) {
    return bad_argument("topk: ids have %d bits, but indices have %d", 8 * options.ids.item_bytes, 8 * p.index_bytes);
  }
  if constexpr (is_masked<Source>) {
    const long long words = p.in.mask.words_per_row;
    if (words < 0 || words > max_items / max_of<std::int64_t>(p.shape.rows, 1) ||
        (words > 0 && !is_segmented<Source> && words < ceil_div<long long>(length, 32))) {
      return bad_argument("topk: a mask of %lld words for each row does not suit length %lld", words, length);
    }
  }
  return {};
}

// This is for a call that has something to write.
template <class Source>
status check_pointers(const params<Source>& p, const topk_options& options) {
  using T = item_in<Source>;
  const batch& shape = p.shape;
  const void* in = nullptr;
  bit_mask mask{};
  if constexpr (is_in_memory<Source>) {
    in = p.in.items;
    if (in == nullptr && shape.length > 0) return bad_argument("topk: in is null");
  }
  if constexpr (is_masked<Source>) {
    mask = p.in.mask;
    if (mask.words == nullptr && shape.length > 0) return bad_argument("topk: mask is null");
  }
  if constexpr (is_segmented<Source>) {
    if (status checked = detail::check_segments("topk", p.in.parts, false); !checked.ok()) return checked;
  }
  if (p.values == nullptr && p.indices == nullptr) return bad_argument("topk: values and indices are both null");

  struct array {
    const char* name;
    const void* data;
    std::int64_t item_bytes;
    std::int64_t items;

    std::uintptr_t begin() const { return reinterpret_cast<std::uintptr_t>(data); }
    std::uintptr_t end() const { return begin() + static_cast<std::uintptr_t>(item_bytes * items); }
  };
  // Of segments, the host does not know which items are read.
  const std::int64_t columns = is_segmented<Source> ? 0 : shape.length;
  const std::int64_t items = (shape.rows - 1) * shape.stride + columns;
  constexpr int outputs = 2;
  const array arrays[] = {{"values", p.values, sizeof(T), shape.rows * p.k},
                          {"indices", p.indices, p.index_bytes, shape.rows * p.k},
                          {"in", in, sizeof(T), items},
                          {"ids", p.ids, p.index_bytes, p.shared_ids ? columns : items},
                          {"mask", mask.words, sizeof(*mask.words),
                           (shape.rows - 1) * mask.words_per_row + ceil_div<std::int64_t>(columns, 32)},
                          {"lengths", options.lengths.data, options.lengths.item_bytes, shape.rows},
                          {"starts", options.starts.data, options.starts.item_bytes, shape.rows},
                          {"ks", options.ks.data, options.ks.item_bytes, shape.rows}};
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

// The type of the indices, or 64 bits if there are none.
template <class Indices>
using index_of = std::conditional_t<std::is_null_pointer_v<Indices>, std::int64_t, std::remove_pointer_t<Indices>>;

// The values for an input. The form without scratch must not take the other form's scratch for its input.
template <class In>
using values_for =
    item_in<source_for<std::enable_if_t<!std::is_same_v<In, void*> && !std::is_null_pointer_v<In>, In>>>*;

// The tests and the tuner give a `Path`, which then runs in place of the chosen one.
template <class Path = void, class In, class Indices, class Segments = no_segments>
static status enqueue(const context& ctx, const In& in, values_for<In> values, Indices indices, const batch& shape,
                      std::int64_t k, const topk_options& options, const Segments& parts = {}) {
  using Index = index_of<Indices>;
  using Source = source_for<In, Segments>;
  const job<Source, position_for<Index>> whole{
      topk::describe<Source, Index>(topk::make_input(in, parts), values, indices, shape, k, options)};
  if (status checked = topk::check_sizes(whole, options); !checked.ok()) return checked;
  if (shape.rows == 0 || k == 0) return {};
  if (!ctx.memory.is_query()) {
    if (status checked = topk::check_pointers(whole, options); !checked.ok()) return checked;
  }
  // Signed and unsigned indices share their kernels.
  using route = std::conditional_t<std::is_void_v<Path>, chooser<Source, std::make_signed_t<Index>>, Path>;
  status outcome = detail::run_on<route>(topk::problem_of(whole, options), whole, ctx);
  // Whether a sort follows depends on the path, and so on the shape.
  if (static per_context loading; options.sorted && outcome.ok() && !loading.is_done()) {
    topk::load_sort_steps<Source, position_for<Index>>();
    loading.set_done();
  }
  return outcome;
}

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
