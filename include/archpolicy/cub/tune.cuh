// The tuner, for CUB's algorithms. Each function tries a space of policies against CUB's own, on the kind of call that
// takes rows, and adds rows to a tuner. It then compares the two routes, and adds a row for
// that. `Space` and `sizes` are as for `tune`; a size must be below 2^31.
#pragma once

#include <climits>

#include <archpolicy/cub.cuh>
#include <archpolicy/cub/tune_data.cuh>
#include <archpolicy/tune.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

namespace cub_detail {

template <class Data, bool Set>
struct each_item {
  Data data;
  long long count;

  __device__ std::uint64_t operator()(long long i) const {
    if constexpr (Set) data.set(i, count);
    return Set ? 0 : data.faults(i, count);
  }
};

// `Family` with one route forced.
template <class Family, class Route>
struct routed : Family {
  using policies = Route;
};

// `make(memory, longest)` returns the data, and `call(family, temp, data, count)` makes the call on it.
template <class Family, const auto& Space, std::size_t ItemBytes, class Make, class Call>
static status tune_on(tuner& to, const std::vector<long long>& sizes, Make make, Call call) {
  long long longest = 1;
  for (const long long size : sizes) longest = (std::max)(longest, size);
  if (longest > INT_MAX) return status::error(cudaErrorInvalidValue, "a size of %lld is not below 2^31", longest);
  if (device gpu; !current_device(gpu).ok()) return current_device(gpu);

  workspace memory;
  auto data = make(memory, longest);
  if (!memory.outcome().ok()) return memory.outcome();
  const auto reset = [&](long long count) { memory.cancels(count, each_item<decltype(data), true>{data, count}); };
  const auto run = [&](auto family, long long count) {
    return memory.run([&](void* temp, std::size_t& bytes) {
      return call(family, given_scratch{temp, bytes}, data, static_cast<int>(count));
    });
  };
  const auto check = [&](long long count) {
    return memory.cancels(count, each_item<decltype(data), false>{data, count});
  };

  const status tiled = archpolicy::tune<routed<Family, tuned::cub_kernels>, Space>(to, sizes, reset, run, check);
  if constexpr (ARCHPOLICY_DETAIL_HAS_KERNELS != 0) {
    if (!tiled.ok()) return tiled;
    return archpolicy::tune_paths<route_family<Family>>(
        to, sizes, 2, [](const route_policy& p, long long count) { return p.lengths(ItemBytes).has(count) ? 2U : 1U; },
        reset,
        [&](int path, long long count) -> status {
          return path == 0 ? run(routed<Family, tuned::own_kernels>{}, count)
                           : run(routed<Family, tuned::cub_kernels>{}, count);
        },
        check);
  } else {
    return tiled;
  }
}

}  // namespace cub_detail

namespace tuned {

/// Sums of `Item`s in an accumulator of type `Accum`.
template <class Item, class Accum, const auto& Space>
[[nodiscard]] static status tune_reduce(tuner& to, const std::vector<long long>& sizes) {
  using namespace cub_detail;
  return tune_on<reduce_family<no_policies, Item, Accum, true>, Space, sizeof(Item)>(
      to, sizes,
      [](workspace& memory, long long count) {
        return reduce_data<Item, Accum>{memory.array<Item>(count), memory.array<Accum>(1)};
      },
      [](auto family, given_scratch temp, auto data, int count) {
        return cub_detail::run_reduce<decltype(family), Accum>(temp, data.in, data.out, count, ::cuda::std::plus<>{},
                                                               identity{}, Accum{}, nullptr);
      });
}

/// ArgMax, whose rows serve ArgMin too.
template <class Item, const auto& Space>
[[nodiscard]] static status tune_arg_reduce(tuner& to, const std::vector<long long>& sizes) {
  using namespace cub_detail;
  return tune_on<arg_reduce_family<no_policies, Item, true>, Space, sizeof(Item)>(
      to, sizes,
      [](workspace& memory, long long count) {
        return arg_reduce_data<Item>{memory.array<Item>(count), memory.array<Item>(1), memory.array<std::int64_t>(1)};
      },
      [](auto family, given_scratch temp, auto data, int count) {
        return cub_detail::run_arg_reduce<decltype(family), true>(temp, data.in, data.value, data.index, count,
                                                                  nullptr);
      });
}

/// Prefix sums of `Item`s in an accumulator of type `Accum`.
template <class Item, class Accum, const auto& Space>
[[nodiscard]] static status tune_scan(tuner& to, const std::vector<long long>& sizes) {
  using namespace cub_detail;
  return tune_on<scan_family<no_policies, Item, Accum, true>, Space, sizeof(Item)>(
      to, sizes,
      [](workspace& memory, long long count) {
        return scan_data<Item>{memory.array<Item>(count), memory.array<Item>(count)};
      },
      [](auto family, given_scratch temp, auto data, int count) {
        return cub_detail::run_scan<decltype(family), Accum, false>(temp, data.in, data.out, ::cuda::std::plus<>{},
                                                                    cub_detail::cub::NullType{}, count, nullptr);
      });
}

/// Radix sorts. `Value` is cub::NullType for keys alone.
template <class Key, class Value, const auto& Space>
[[nodiscard]] static status tune_sort(tuner& to, const std::vector<long long>& sizes) {
  using namespace cub_detail;
  using data_type = sort_data<Key, Value>;
  return tune_on<sort_family<no_policies, Key, Value, true>, Space, sizeof(Key)>(
      to, sizes,
      [](workspace& memory, long long count) {
        const long long values = data_type::has_values ? count : 0;
        return data_type{memory.array<Key>(count), memory.array<Key>(count), memory.array<Value>(values),
                         memory.array<Value>(values)};
      },
      [](auto family, given_scratch temp, auto data, int count) {
        const sort_arrays<Key, Value> arrays{data.in, data.out, data.values_in, data.values_out, false};
        const sort_call<Key, Value> call{{}, arrays, count, false, 0, sizeof(Key) * 8, nullptr};
        return cub_detail::run_sort<decltype(family), false, int>(temp, call);
      });
}

}  // namespace tuned
ARCHPOLICY_DETAIL_END_NAMESPACE
