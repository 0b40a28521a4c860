// The routed algorithms of Thrust. A new one is one line.
#include <thrust/iterator/zip_iterator.h>

#include <archpolicy/thrust.cuh>

#include "call.cuh"

namespace conformance {

// The expression is a number, and uses `p` and `policy`.
#define THROUGH(SPACE, ...)                                                                              \
  way {                                                                                                  \
    nullptr, [](problem& p, one_buffer* allocator) {                                                     \
      const auto run = [&p](auto policy) -> long long { return __VA_ARGS__; };                           \
      return allocator ? run(SPACE::par_nosync(*allocator).on(p.stream)) : run(SPACE::par.on(p.stream)); \
    }                                                                                                    \
  }
#define CALL(...) calls.push_back({#__VA_ARGS__, THROUGH(thrust::cuda, __VA_ARGS__), THROUGH(archpolicy, __VA_ARGS__)})

#define IN p.in, p.in + p.count
#define RUNS p.runs, p.runs + p.count
#define KEYS p.keys.Current(), p.keys.Current() + p.count
#define WIDE_KEYS wide(p.keys.Current()), wide(p.keys.Current()) + (p.count + 1) / 2
#define VALUES p.values.Current(), p.values.Current() + p.count
#define QUARTER p.values.Current(), p.values.Current() + quarter(p)

// With the comparator of cub_calls.cu, the linker would give both files the kernels of one.
struct own_order : by_low_bits {};

static auto zipped_keys(problem& p) { return thrust::make_zip_iterator(p.values.Current(), p.keys.Current()); }

static int quarter(const problem& p) { return (p.count + 3) / 4; }

// Four items and one, for each of a quarter as many keys.
static auto zipped_values(problem& p) {
  return thrust::make_zip_iterator(reinterpret_cast<uint4*>(p.keys.Current()), p.values.Current() + quarter(p));
}

void add_thrust_calls(std::vector<call>& calls) {
  CALL(thrust::reduce(policy, IN));
  CALL(thrust::transform_reduce(policy, IN, scramble{}, 7U, exclusive_or{}));
  CALL(thrust::inner_product(policy, IN, p.runs, 7U));
  CALL(thrust::count(policy, p.flags, p.flags + p.count, char{1}));
  CALL(thrust::count_if(policy, IN, is_odd{}));
  CALL(thrust::min_element(policy, IN) - p.in);
  CALL(thrust::max_element(policy, IN) - p.in);
  CALL(thrust::minmax_element(policy, IN).first - p.in);

  CALL(thrust::inclusive_scan(policy, IN, p.out) - p.out);
  CALL(thrust::exclusive_scan(policy, IN, p.out, 7U) - p.out);
  CALL(thrust::transform_inclusive_scan(policy, IN, p.out, scramble{}, exclusive_or{}) - p.out);
  CALL(thrust::transform_exclusive_scan(policy, IN, p.out, scramble{}, 7U, exclusive_or{}) - p.out);

  CALL(thrust::copy_if(policy, IN, p.out, is_odd{}) - p.out);
  CALL(thrust::remove_copy_if(policy, IN, p.runs, p.out, is_odd{}) - p.out);
  CALL(thrust::remove_if(policy, KEYS, is_odd{}) - p.keys.Current());
  CALL(thrust::unique_copy(policy, RUNS, p.out) - p.out);
  CALL(thrust::unique(policy, VALUES) - p.values.Current());

  CALL(thrust::reduce_by_key(policy, RUNS, p.in, p.other_out, p.out).second - p.out);
  CALL(thrust::inclusive_scan_by_key(policy, RUNS, p.in, p.out) - p.out);
  CALL(thrust::exclusive_scan_by_key(policy, RUNS, p.in, p.out, 7U) - p.out);

  CALL((thrust::sort(policy, KEYS), 0));
  CALL((thrust::stable_sort_by_key(policy, VALUES, p.keys.Current()), 0));
  CALL((thrust::stable_sort_by_key(policy, WIDE_KEYS, p.values.Current()), 0));
  CALL((thrust::stable_sort_by_key(policy, KEYS, p.values.Current(), own_order{}), 0));
  CALL((thrust::sort(policy, zipped_keys(p), zipped_keys(p) + p.count), 0));
  CALL((thrust::stable_sort_by_key(policy, QUARTER, zipped_values(p)), 0));
  CALL((thrust::stable_sort_by_key(policy, QUARTER, zipped_values(p), own_order{}), 0));
}

}  // namespace conformance
