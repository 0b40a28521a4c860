// All the algorithms, and what each would do on a described GPU.
#pragma once

#include <archpolicy/algorithms/list.cuh>
#include <archpolicy/by_key.cuh>
#include <archpolicy/reduce.cuh>
#include <archpolicy/sample.cuh>
#include <archpolicy/scan.cuh>
#include <archpolicy/select.cuh>
#include <archpolicy/sort.cuh>
#include <archpolicy/topk.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// With no GPU at hand: calls `visit(name, path_choice)` for each algorithm that takes items of type `T`, with what a
/// typical call on this batch gets when `gpu` has loaded the code for `t`. Select and the calls by key take the batch
/// as one array, and the calls on segments take its rows. It compiles no kernel.
template <class T, class Visit>
static void explain_algorithms(const device& gpu, target t, batch shape, Visit visit) {
  detail::algorithms::all::for_each<T>([&](auto entry) {
    using type = decltype(entry);
    const status valid = detail::check_shape(type::name, shape);
    visit(type::name, valid.ok() ? detail::explain_choice<typename type::template route<T>>(
                                       type::name, gpu, t, type::template problem<T>(shape))
                                 : detail::no_path(valid.message()));
  });
}

ARCHPOLICY_DETAIL_END_NAMESPACE
