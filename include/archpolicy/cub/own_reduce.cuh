// CUB's reductions as jobs of our kernels. own_kernels.cuh says what each struct has.
#pragma once

#include <archpolicy/cub/own_call.cuh>
#include <archpolicy/reduce/enqueue.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

// CUB asks no more of a reduction's output than `*out = result`.
template <class Out>
struct only_result {
  Out out;

  __device__ decltype(auto) operator[](std::int64_t) { return *out; }
};

namespace {

// One row is no faster on the path for rows, so that kernel is left out.
template <class Arch, class In, class Out, class Kind, class Transform, class Result>
struct reduce_on {
  using chooser =
      detail::without_first_path<detail::reduce::chooser<detail::input_of<In>, Out, Kind, Transform, Result>>;

  static std::size_t scratch_up_to(long long count) {
    return chooser::scratch_up_to(Arch::target, count) + detail::scratch_alignment;
  }

  static status run(detail::scratch&& memory, const typename chooser::reducer& job, long long count,
                    cudaStream_t stream) {
    if (status valid = detail::check_shape("reduce", count); !valid.ok()) return valid;
    return detail::run_chosen<chooser>(batch(count), job, {memory, stream});
  }
};

template <class Accum, class In, class Out, class Op, class Transform, class Init>
struct own_reduce : own_call<In, Accum> {
  // For no items CUB writes `init` itself, so that must survive its trip through the accumulator.
  static constexpr bool keeps_init = [] {
    if constexpr (std::is_arithmetic_v<Init> && std::is_arithmetic_v<Accum>) {
      return std::is_same_v<std::common_type_t<Init, Accum>, Accum> &&
             (std::is_same_v<Init, Accum> || sizeof(Init) < sizeof(Accum) || std::is_same_v<Out, Accum*>);
    } else {
      return std::is_same_v<Init, Accum>;
    }
  }();
  static constexpr const char* refusal =
      keeps_init ? own_call<In, Accum>::refusal : "the accumulator cannot hold the initial value";

  // Items that are computed may take any time. CUB's kernel balances a long input of them better, and ours gains
  // nothing on what CUB's does in one block.
  static constexpr route ahead = std::is_pointer_v<In> && std::is_same_v<Transform, identity>
                                     ? route{always_own}
                                     : route{{4096 * sizeof(value_t<In>), route_policy::never},
                                             nullptr,
                                             16384 / detail::greater(sizeof(Accum), sizeof(int)) + 1};

  static constexpr bool is_plain = std::is_same_v<Transform, identity> && detail::has_order_key<value_t<In>>;
  using result = std::conditional_t<is_plain, result_for<Op, value_t<In>, Accum, Out>, Accum>;
  using output = std::conditional_t<std::is_pointer_v<Out>, Out, only_result<Out>>;
  // Our own operators have faster instructions for integers.
  static constexpr bool compares = is_plain && detail::is_integer<Accum> && std::is_same_v<value_t<In>, Accum>;
  static constexpr bool is_max = compares && is_any_of<Op, ::cuda::maximum<>, ::cuda::maximum<Accum>>;
  static constexpr bool is_min = compares && is_any_of<Op, ::cuda::minimum<>, ::cuda::minimum<Accum>>;
  using other_op = std::conditional_t<is_max, maximum, std::conditional_t<is_min, minimum, joining<Accum, Op>>>;
  using transform = std::conditional_t<(is_plain && adds_numbers<Op, Accum>) || is_max || is_min, detail::unchanged,
                                       giving<Accum, Transform>>;
  using kind = std::conditional_t<adds_numbers<Op, Accum>, plus, detail::reduce::commutative<other_op>>;
  template <class Arch>
  using on = reduce_on<Arch, In, output, kind, transform, result>;

  In in;
  Out out;
  long long count;
  Op op;
  Transform apply;
  Init init;
  cudaStream_t stream;

  own_reduce(In from, Out to, long long length, Op join, Transform each, Init first, cudaStream_t queue)
      : in(from), out(to), count(length), op(join), apply(each), init(first), stream(queue) {}

  template <class Arch>
  static std::size_t scratch_up_to(Arch, long long length) {
    return on<Arch>::scratch_up_to(length);
  }

  template <class Reducer, class To>
  Reducer job(const To& to) const {
    const auto first = static_cast<Accum>(init);
    if constexpr (is_max || is_min) {
      return {in, to, {}, {}, {first, true}};
    } else if constexpr (!adds_numbers<Op, Accum>) {
      return {in, to, {op}, {apply}, {first, true}};
    } else if constexpr (is_plain) {
      return {in, to, {}, {}, detail::to_accumulator<result, plus>(first)};
    } else {
      return {in, to, {}, {apply}, detail::to_accumulator<result, plus>(first)};
    }
  }

  template <class Arch>
  status run(Arch, void* temp, std::size_t& bytes) const {
    return on<Arch>::run({temp, bytes}, job<typename on<Arch>::chooser::reducer>(output{out}), count, stream);
  }
};

// The first of the largest or smallest of some numbers, compared as `Value`s. `Sink` takes it and its index, which is
// -1 if there are none.
template <bool Largest, class Value, class In, class Sink>
struct own_extreme : own_call<In, Value> {
  static constexpr bool is_plain =
      std::is_pointer_v<In> && std::is_same_v<value_t<In>, Value> && detail::has_order_key<Value>;
  static constexpr const char* refusal =
      is_plain ? own_call<In, Value>::refusal : "archpolicy's argmin and argmax take contiguous numbers";

  using kind = std::conditional_t<Largest, detail::reduce::largest<void>, detail::reduce::smallest<void>>;
  template <class Arch>
  using on = reduce_on<Arch, In, Sink, kind, detail::unchanged, Value>;

  In in;
  Sink sink;
  long long count;
  cudaStream_t stream;

  own_extreme(In from, Sink to, long long length, cudaStream_t queue)
      : in(from), sink(to), count(length), stream(queue) {}

  template <class Arch>
  static std::size_t scratch_up_to(Arch, long long length) {
    return on<Arch>::scratch_up_to(length);
  }

  template <class Arch>
  status run(Arch, void* temp, std::size_t& bytes) const {
    return on<Arch>::run({temp, bytes}, {in, sink, nullptr, {}}, count, stream);
  }
};

// A reduction of at least one item, where `op(item, index)` makes an `Accum` and `op.join` joins two.
template <class Accum, class In, class Out, class Op>
struct own_indexed_reduce : own_call<In, Accum> {
  In in;
  Out out;
  long long count;
  Op op;
  cudaStream_t stream;

  own_indexed_reduce(In from, Out to, long long length, Op each, cudaStream_t queue)
      : in(from), out(to), count(length), op(each), stream(queue) {}

  template <class Arch>
  status run(Arch, void* temp, std::size_t& bytes) const {
    using on = reduce_on<Arch, In, Out, detail::reduce::commutative<decltype(op.join)>, Op, Accum>;
    return on::run({temp, bytes}, {in, out, op.join, op, {}}, count, stream);
  }
};

}  // namespace

}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
