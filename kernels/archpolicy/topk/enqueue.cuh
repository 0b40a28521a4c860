// Checks the arguments of top-k and hands them to the chooser.
#pragma once

#include <archpolicy/topk/arguments.cuh>
#include <archpolicy/topk/chooser.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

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
