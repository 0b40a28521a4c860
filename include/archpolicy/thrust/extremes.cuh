// Thrust's searches for the first of the smallest and the first of the largest items.
#pragma once

#include <thrust/extrema.h>

#include <archpolicy/routes/arg_reduce.cuh>
#include <archpolicy/thrust/run.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace thrust_detail {

enum extremes_wanted { smallest = 1, largest = 2, both = smallest | largest };

// With `both`, the smallest is first.
template <class Item, extremes_wanted Wanted>
struct winners {
  static constexpr int count = Wanted == both ? 2 : 1;

  std::int64_t indices[count];
  Item items[count];
};

template <class Item, extremes_wanted Wanted, class Less>
struct contest {
  using result = winners<Item, Wanted>;

  struct joiner {
    Less less;

    __device__ result operator()(result left, result right) const {
      Less is_less = less;
#pragma unroll
      for (int i = 0; i < result::count; ++i) {
        const bool wants_largest = Wanted == largest || i == 1;
        Item& ahead = wants_largest ? left.items[i] : right.items[i];
        Item& behind = wants_largest ? right.items[i] : left.items[i];
        if (is_less(ahead, behind) || (right.indices[i] < left.indices[i] && !is_less(behind, ahead))) {
          left.items[i] = right.items[i];
          left.indices[i] = right.indices[i];
        }
      }
      return left;
    }
  } join;

  __device__ result operator()(const Item& item, std::int64_t index) const {
    result one;
#pragma unroll
    for (int i = 0; i < result::count; ++i) {
      one.items[i] = item;
      one.indices[i] = index;
    }
    return one;
  }
};

// The output of a search that keeps only the indices, whose type any host can construct.
struct found_indices {
  std::int64_t indices[2];

  template <class Item, extremes_wanted Wanted>
  __device__ void operator=(const winners<Item, Wanted>& found) {
    indices[0] = found.indices[0];
    indices[1] = found.indices[found.count - 1];
  }
};

struct unwanted_value {
  using iterator_category = std::output_iterator_tag;
  using value_type = void;
  using difference_type = std::ptrdiff_t;
  using pointer = void;
  using reference = void;

  __host__ __device__ unwanted_value operator*() const { return {}; }
  template <class T>
  __device__ void operator=(const T&) const {}
};

namespace {

// Of a user's policies, only a forced route applies to Thrust's own kernel.
template <class P>
using route_only = std::conditional_t<
    std::is_base_of_v<tuned::cub_kernels, P>, tuned::cub_kernels,
    std::conditional_t<std::is_base_of_v<tuned::own_kernels, P>, tuned::own_kernels, cub_detail::no_policies>>;

template <extremes_wanted Wanted, class Policy, class In, class Less>
found_indices stock_search(Policy& exec, In first, In last, Less less) {
  if constexpr (Wanted == both) {
    const auto found = thrust::cuda_cub::minmax_element(exec, first, last, less);
    return {{found.first - first, found.second - first}};
  } else if constexpr (Wanted == smallest) {
    return {{thrust::cuda_cub::min_element(exec, first, last, less) - first}};
  } else {
    return {{thrust::cuda_cub::max_element(exec, first, last, less) - first}};
  }
}

template <extremes_wanted Wanted, class P, class M, class In, class Less>
found_indices find_extremes(policy<P, M>& exec, In first, In last, Less less) {
  using item = value_t<In>;
  const long long count = thrust_detail::length_of(first, last);
  found_indices found{};
  if (count == 0) return found;
  if constexpr (Wanted != both && std::is_pointer_v<cub_detail::unwrapped_t<In>> && cub_detail::has_class<item> &&
                (is_ascending<Less, item> || is_descending<Less, item>)) {
    exec.fetch(found.indices[0], [&](exact_scratch temp, std::int64_t* out) {
      return cub_detail::run_arg_reduce<cub_detail::arg_reduce_family<P, item, true>,
                                        (Wanted == largest) == is_ascending<Less, item>>(
          temp, cub_detail::unwrap(first), unwanted_value{}, out, count, exec.stream);
    });
    return found;
  } else {
    // Any items and any order. CUB's route is Thrust's own algorithm.
    using rule = contest<item, Wanted, Less>;
    cub_detail::indexed_reduce_call<typename rule::result, cub_detail::unwrapped_t<In>, found_indices*, rule> call{
        {}, cub_detail::unwrap(first), nullptr, count, {{less}}, exec.stream};
    return thrust_detail::fetch_or_thrust<cub_detail::arg_reduce_family<route_only<P>, item, false>>(
        exec, call, call.out, [&](auto& same) { return thrust_detail::stock_search<Wanted>(same, first, last, less); });
  }
}

template <class P, class M, class In, class Less>
In min_element(policy<P, M>& exec, In first, In last, Less less) {
  return first + thrust_detail::find_extremes<smallest>(exec, first, last, less).indices[0];
}

template <class P, class M, class In, class Less>
In max_element(policy<P, M>& exec, In first, In last, Less less) {
  return first + thrust_detail::find_extremes<largest>(exec, first, last, less).indices[0];
}

template <class P, class M, class In, class Less>
thrust::pair<In, In> minmax_element(policy<P, M>& exec, In first, In last, Less less) {
  const found_indices found = thrust_detail::find_extremes<both>(exec, first, last, less);
  return {first + found.indices[0], first + found.indices[1]};
}

template <class P, class M, class In>
In min_element(policy<P, M>& exec, In first, In last) {
  return thrust_detail::min_element(exec, first, last, ::cuda::std::less<value_t<In>>{});
}

template <class P, class M, class In>
In max_element(policy<P, M>& exec, In first, In last) {
  return thrust_detail::max_element(exec, first, last, ::cuda::std::less<value_t<In>>{});
}

template <class P, class M, class In>
thrust::pair<In, In> minmax_element(policy<P, M>& exec, In first, In last) {
  return thrust_detail::minmax_element(exec, first, last, ::cuda::std::less<value_t<In>>{});
}

}  // namespace

}  // namespace thrust_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
