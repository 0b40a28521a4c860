// Reductions over segments: their jobs, their path and the checks of their arguments.
#pragma once

#include <archpolicy/common/segments/path.cuh>
#include <archpolicy/reduce/enqueue.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::reduce {

// `Commutes` is what the caller promises. A sum of numbers always does.
template <class In, class Out, class Segments, class Op, class Transform, class Result, bool Commutes = false>
struct segment_reducer {
  using partial = accumulator_of<Result, Op>;
  static constexpr bool is_scan = false;
  static constexpr bool commutes = Commutes || is_number_sum<Result, Op>;
  static constexpr const char* type_class =
      is_tuned_call<In, Out, Result> && is_number_sum<Result, Op> && std::is_same_v<Transform, unchanged>
          ? type_class_of<Result>()
          : nullptr;

  In in;
  Out out;
  Segments shape;
  segmented_scan_for<Result, Op> scan;
  Transform transform;
  partial init;

  __device__ partial term(const item_of<In>& item, std::int64_t) const {
    return detail::to_accumulator<Result, Op>(Transform(transform)(item));
  }

  __device__ Op in_order() const { return scan.combine; }

  __device__ void finish(std::int64_t segment, std::int64_t, const optional_total<partial>& total) const {
    partial all = init;
    if (total.exists) scan.add(all, total.value, false);
    Out results = out;
    results[segment] = detail::convert<Result>(all);
  }
};

// The order of common/device/order.cuh, in which the first of equal items wins.
template <class Item, bool Largest>
struct ranked_order {
  using key = unsigned_of<sizeof(Item) <= 4 ? 4 : 8>;

  __device__ static key key_of(const Item& value) {
    return order_key<Item>(detail::bits_as<unsigned_of<sizeof(Item)>>(value));
  }
  __device__ static bool prefers_later(key earlier, key later) { return Largest ? later > earlier : later < earlier; }
};

template <class Item>
inline constexpr joined_class extreme_class{type_class_of<Item>(), "/extreme"};

// `sink(segment, value, index)` takes the first of a segment's best items, and its index there. Without items, the
// index is -1 and the value `worst`. `Index` is signed, and holds any index within a segment.
template <class In, class Sink, class Segments, class Index, class Order>
struct segment_extreme {
  using item = item_of<In>;
  static_assert(has_order_key<item>,
                "archpolicy: min, max, argmin and argmax take integers and floats. For other types call reduce");

  struct partial {
    typename Order::key key;
    Index index;
  };
  struct better {
    __device__ partial operator()(const partial& a, const partial& b) const {
      const bool is_earlier = b.index < a.index;
      const bool later_wins = Order::prefers_later(is_earlier ? b.key : a.key, is_earlier ? a.key : b.key);
      return detail::either(later_wins != is_earlier, b, a);
    }
  };
  struct better_later {
    __device__ partial operator()(const partial& a, const partial& b) const {
      return detail::either(Order::prefers_later(a.key, b.key), b, a);
    }
  };
  static constexpr bool is_scan = false;
  static constexpr bool commutes = true;
  static constexpr const char* type_class = extreme_class<item>.only_if(std::is_pointer_v<In>);

  In in;
  Sink sink;
  Segments shape;
  item worst;
  segmented_scan<partial, better, false> scan{};

  __device__ partial term(const item& value, std::int64_t position) const {
    return {Order::key_of(value), static_cast<Index>(position)};
  }

  __device__ better_later in_order() const { return {}; }

  __device__ void finish(std::int64_t segment, std::int64_t begin, const optional_total<partial>& best) const {
    if (!best.exists) return Sink(sink)(segment, worst, -1);
    In items = in;
    Sink{sink}(segment, static_cast<item>(items[begin + best.value.index]), best.value.index);
  }
};

template <class Job>
struct reduce_segments : segments_path<Job> {
  static constexpr const char* name = "reduce_segments";
};

// `in` may be null, since all the segments may be empty.
template <class Job>
static status enqueue_segments(const char* algorithm, scratch& memory, const Job& job, cudaStream_t stream) {
  if (status valid = detail::check_segments(algorithm, job.shape, memory.is_query()); !valid.ok()) return valid;
  if (status valid = detail::check_alignment(algorithm, "in", job.in); !valid.ok()) return valid;
  return detail::run_path<reduce_segments<Job>>(batch(job.shape.count), job, {memory, stream});
}

template <class Kind, class In, class Out, class Begins, class Ends, class Op, class Transform, class Init>
static status fold(const char* algorithm, scratch&& memory, In in, Out given_out, const segments<Begins, Ends>& given,
                   Op op, Transform transform, const Init& init, cudaStream_t stream) {
  using result = item_or<Out, Init>;
  const auto out = detail::unwrap(given_out);
  const auto shape = detail::unwrap_segments(given);
  if (status valid = detail::check_pointer(algorithm, "out", out, !memory.is_query() && shape.count > 0); !valid.ok()) {
    return valid;
  }
  const segment_reducer<input_of<In>, unwrapped<Out>, std::decay_t<decltype(shape)>, Op, Transform, result,
                        std::is_same_v<Kind, commutative<Op>>>
      job{detail::unwrap(in),
          out,
          shape,
          detail::make_segmented_scan<result>(op),
          transform,
          detail::to_accumulator<result, Op>(init)};
  return reduce::enqueue_segments(algorithm, memory, job, stream);
}

template <class Kind, class In, class Out, class Begins, class Ends>
static status add_up(const char* algorithm, scratch&& memory, In in, Out out, const segments<Begins, Ends>& shape,
                     cudaStream_t stream) {
  return reduce::fold<Kind>(algorithm, std::move(memory), in, out, shape, plus{}, unchanged{}, sum_of<In, Out>{},
                            stream);
}

template <template <class> class Kind, class In, class Out, class Index, class Begins, class Ends>
static status find_extreme(const char* algorithm, scratch&& memory, In in, Out values, Index* indices,
                           const segments<Begins, Ends>& given, cudaStream_t stream) {
  using item = item_of<In>;
  if constexpr (std::is_null_pointer_v<Out>) {
    return reduce::find_extreme<Kind>(algorithm, std::move(memory), in, static_cast<item*>(nullptr), indices, given,
                                      stream);
  } else {
    const auto shape = detail::unwrap_segments(given);
    if (status valid = reduce::check_outputs(algorithm, values, indices, !memory.is_query() && shape.count > 0);
        !valid.ok()) {
      return valid;
    }
    constexpr bool is_largest = std::is_same_v<Kind<Index>, largest<Index>>;
    constexpr bool is_narrow = sizeof(Index) + std::is_unsigned_v<Index> <= 4;
    using job = segment_extreme<input_of<In>, to_values_and_indices<Out, Index>, std::decay_t<decltype(shape)>,
                                std::conditional_t<is_narrow, int, std::int64_t>, ranked_order<item, is_largest>>;
    item worst{};
    constexpr auto bits = worst_bits<item, is_largest>();
    std::memcpy(static_cast<void*>(&worst), &bits, sizeof(worst));
    return reduce::enqueue_segments(algorithm, memory, job{detail::unwrap(in), {values, indices}, shape, worst},
                                    stream);
  }
}

}  // namespace detail::reduce
ARCHPOLICY_DETAIL_END_NAMESPACE
