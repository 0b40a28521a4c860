// The calls. Each is a plain struct of arguments, with contiguous iterators as pointers. Both CUB's classes and the
// Thrust policies make them, and run.cuh takes one to our kernel or to CUB's. Every call has:
//
//   count, stream        The length by which its route is chosen, and its stream.
//   item                 The type of an input item.
//   rows                 If CUB's route is the stock call: the names of its stored rows.
#pragma once

#include <archpolicy/core/math.hpp>
#include <archpolicy/routes/cccl.cuh>
#include <archpolicy/routes/pointers.cuh>

// A program may have put only `include` on its path.
#if __has_include(<archpolicy/common/host/chooser.cuh>)
#define ARCHPOLICY_DETAIL_HAS_KERNELS 1
#else
#define ARCHPOLICY_DETAIL_HAS_KERNELS 0
#endif

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

// The names under which a tuning header has rows for CUB's kernel, and for the route.
#define ARCHPOLICY_DETAIL_ROWS(NAME)                          \
  struct NAME##_rows {                                        \
    static constexpr const char* name = "cub_" #NAME;         \
    static constexpr const char* route_name = #NAME "_route"; \
  }
ARCHPOLICY_DETAIL_ROWS(select);
ARCHPOLICY_DETAIL_ROWS(by_key);
ARCHPOLICY_DETAIL_ROWS(segments);
ARCHPOLICY_DETAIL_ROWS(fixed_segments);
ARCHPOLICY_DETAIL_ROWS(segmented_sort);
ARCHPOLICY_DETAIL_ROWS(merge_sort);
ARCHPOLICY_DETAIL_ROWS(topk);
#undef ARCHPOLICY_DETAIL_ROWS

// The base of a call. Stored rows describe only calls that read a pointer.
template <class In, class Rows = void>
struct call_of {
  using item = value_t<In>;
  using rows = Rows;
  static constexpr bool reads_pointer = std::is_pointer_v<In>;
};

template <class Accum, class In, class Out, class Op, class Transform, class Init>
struct reduce_call : call_of<In> {
  In in;
  Out out;
  long long count;
  Op op;
  Transform transform;
  Init init;
  cudaStream_t stream;
};

// The first of the largest or smallest of some numbers, compared as `Value`s. `sink(0, value, index)` takes it, and
// the index is -1 if there are none. `ByFunctor` says that they are compared by `cub::ArgMin` or `cub::ArgMax`.
template <bool Largest, bool ByFunctor, class Value, class In, class Sink>
struct arg_reduce_call : call_of<In> {
  In in;
  Sink sink;
  long long count;
  cudaStream_t stream;
};

// A reduction of at least one item, where `op(item, index)` makes an `Accum` and `op.join` joins two.
template <class Accum, class In, class Out, class Op>
struct indexed_reduce_call : call_of<In> {
  In in;
  Out out;
  long long count;
  Op op;
  cudaStream_t stream;
};

// Without an initial value, which for a whole array is `cub::NullType`, the scan is inclusive. With one it is
// exclusive, unless `Inclusive`.
template <bool Inclusive, class Accum, class In, class Out, class Op, class Init>
struct scan_call : call_of<In> {
  In in;
  Out out;
  long long count;
  Op op;
  Init init;
  cudaStream_t stream;
};

// The `k` first keys in the order of a radix sort, or the last, with their values unless those are `absent`.
template <class Keys, class KeysOut, class Values, class ValuesOut>
struct topk_call : call_of<Keys, topk_rows> {
  Keys keys;
  KeysOut keys_out;
  Values values;
  ValuesOut values_out;
  long long count;
  long long k;
  bool smallest;
  cudaStream_t stream;
};

struct select_tag {};
struct partition_tag {};
struct unique_tag {};

// `Kind` is one of those tags. Without a `Test`, a flag is converted to bool, and items are compared by `==`.
template <class Kind, class In, class Flags, class Out, class CountOut, class Test>
struct select_call : call_of<In, select_rows> {
  In in;
  Flags flags;
  Out out;
  CountOut count_out;
  long long count;
  Test test;
  cudaStream_t stream;
};

// Without `Values`, it counts each run's items. `Key` is the type in which the caller's library compares keys.
template <class Key, class Accum, class Keys, class Values, class KeysOut, class Out, class CountOut, class Equal,
          class Op>
struct reduce_by_key_call : call_of<Keys, by_key_rows> {
  Keys keys;
  Values values;
  KeysOut keys_out;
  Out out;
  CountOut count_out;
  long long count;
  Equal equal;
  Op op;
  cudaStream_t stream;
};

// With an `Init`, it is exclusive.
template <class Accum, class Keys, class Values, class Out, class Equal, class Op, class Init>
struct scan_by_key_call : call_of<Keys, by_key_rows> {
  Keys keys;
  Values values;
  Out out;
  long long count;
  Equal equal;
  Op op;
  Init init;
  cudaStream_t stream;
};

// A reduce, arg reduce or scan of each segment. The `count` is that of the segments, and `each` has none.
template <class Call, class Begins, class Ends>
struct segments_call : call_of<decltype(Call::in), segments_rows> {
  Call each;
  long long count;
  Begins begins;
  Ends ends;
  cudaStream_t stream;
};

// The same for segments of one size, which is the count of `each`. This `count` is that of all their items.
template <class Call>
struct rows_call : call_of<decltype(Call::in), fixed_segments_rows> {
  Call each;
  long long row_count;
  long long count;
  cudaStream_t stream;
};

// The length that a line of the route table counts.
template <class Call>
long long route_length(const Call& call) {
  return call.count;
}
template <class Call>
long long route_length(const rows_call<Call>& call) {
  return call.each.count;
}

// `Value` is `cub::NullType` for keys alone. Unless a sort `may_overwrite`, it never writes the first of each pair, and
// its result is in the other.
template <class Key, class Value>
struct sort_arrays {
  using value = Value;

  Key* keys;
  Key* other_keys;
  Value* values;
  Value* other_values;
  bool may_overwrite;
};

template <class Key, class Value>
struct sort_call : call_of<Key*> {
  sort_arrays<Key, Value> arrays;
  long long count;
  bool descending;
  int begin_bit;
  int end_bit;
  cudaStream_t stream;
  bool* ends_in_other = nullptr;  // The sort of an array that may overwrite says here where its result is.
};

// A stable sort by a comparator. Keys alone have a `cub::NullType*` for their values.
template <class KeysIn, class KeysOut, class ValuesIn, class ValuesOut, class Less>
struct merge_sort_call : call_of<KeysOut, merge_sort_rows> {
  KeysIn keys_in;
  KeysOut keys_out;
  ValuesIn values_in;
  ValuesOut values_out;
  long long count;
  Less less;
  cudaStream_t stream;
};

// A key that may hold a pointer counts as a short input, which is CUB's.
template <class In, class KeysOut, class... Rest>
long long route_length(const merge_sort_call<In, KeysOut, Rest...>& call) {
  return cub_detail::may_hold_pointer(static_cast<const value_t<KeysOut>*>(nullptr)) ? 0 : call.count;
}

// Thrust's radix sort in place, with values that are not contiguous.
template <class Key, class Values>
struct zipped_sort_call : call_of<Key*, merge_sort_rows> {
  Values values;
  long long count;
  cudaStream_t stream;
};

// `ByRadix` says that stock's call is DeviceSegmentedRadixSort's.
template <class Key, class Value, class Begins, class Ends, bool ByRadix>
struct segment_sort_call : sort_call<Key, Value> {
  using rows = segmented_sort_rows;

  long long segment_count;
  Begins begins;
  Ends ends;
};

namespace {

// A call's adapter to our kernels, with CUB's results. The headers in native/ specialise it, and give it:
//
//   refusal                              Why our kernels cannot take a call of these types, or null.
//   name, call_class                     Its line in the route table.
//   supports(target)
//   scratch_up_to(call, target, count)   The caller's scratch for any input up to this length.
//   run(call, temp, bytes)               Enqueues the work or, if `temp` is null, gives the scratch of this call alone.
//
// The last two are templates on an unused type, `Lazy`. So an adapter that refuses a call never names its kernels.
template <class Call>
struct native {
  static constexpr const char* refusal = "archpolicy's kernels folder is not on the include path";
};

template <class Kind, class In, class Flags, class Out, class CountOut, class Test>
auto make_select(In in, Flags flags, Out out, CountOut count_out, long long count, Test test, cudaStream_t stream) {
  return select_call<Kind, unwrapped_t<In>, unwrapped_t<Flags>, Out, CountOut, Test>{
      {}, cub_detail::unwrap(in), cub_detail::unwrap(flags), out, count_out, count, test, stream};
}

template <class Key, class Accum, class Keys, class Values, class KeysOut, class Out, class CountOut, class Equal,
          class Op>
auto make_reduce_by_key(Keys keys, Values values, KeysOut keys_out, Out out, CountOut count_out, long long count,
                        Equal equal, Op op, cudaStream_t stream) {
  return reduce_by_key_call<Key, Accum, unwrapped_t<Keys>, unwrapped_t<Values>, KeysOut, Out, CountOut, Equal, Op>{
      {}, cub_detail::unwrap(keys), cub_detail::unwrap(values), keys_out, out, count_out, count, equal, op, stream};
}

inline constexpr cub::NullType* no_values = nullptr;

template <class KeysIn, class KeysOut, class ValuesIn, class ValuesOut, class Less>
auto make_merge_sort(KeysIn keys_in, KeysOut keys_out, ValuesIn values_in, ValuesOut values_out, long long count,
                     Less less, cudaStream_t stream) {
  return merge_sort_call<unwrapped_t<KeysIn>, unwrapped_t<KeysOut>, unwrapped_t<ValuesIn>, unwrapped_t<ValuesOut>,
                         Less>{{},
                               cub_detail::unwrap(keys_in),
                               cub_detail::unwrap(keys_out),
                               cub_detail::unwrap(values_in),
                               cub_detail::unwrap(values_out),
                               count,
                               less,
                               stream};
}

// CUB's accumulator for a scan. An inclusive one starts from an item.
template <class In, class Op, class Init>
using scan_accumulator =
    accumulator_t<Op, value_t<In>, std::conditional_t<std::is_same_v<Init, absent>, value_t<In>, Init>>;

template <class Accum, class Keys, class Values, class Out, class Equal, class Op, class Init>
auto make_scan_by_key(Keys keys, Values values, Out out, long long count, Equal equal, Op op, Init init,
                      cudaStream_t stream) {
  return scan_by_key_call<Accum, unwrapped_t<Keys>, unwrapped_t<Values>, Out, Equal, Op, Init>{
      {}, cub_detail::unwrap(keys), cub_detail::unwrap(values), out, count, equal, op, init, stream};
}

// As in CUB, a negative count of segments is none.
ARCHPOLICY_HOST_DEVICE constexpr long long at_least_none(long long count) { return detail::max_of(count, 0LL); }

template <class Call, class Begins, class Ends>
segments_call<Call, Begins, Ends> over_offsets(const Call& each, long long count, Begins begins, Ends ends,
                                               cudaStream_t stream) {
  return {{}, each, at_least_none(count), begins, ends, stream};
}

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
