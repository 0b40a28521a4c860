// Thrust's sorts of zipped keys, and with zipped values.
#include <thrust/iterator/zip_iterator.h>

#include "thrust_sides.cuh"

namespace bench {
namespace {

struct half_of {
  long_key key;
  int shift;

  __device__ int operator()(std::uint64_t i) const { return static_cast<int>(key(i) >> shift); }
};

struct box {
  float4 low;
  float4 high;
};

}  // namespace

void add_zip_sorts(std::vector<long_sort>& all) {
  all.push_back(through_thrust(
      "zip", "two i32", 8,
      [](const long_problem& p, long_key keys) {
        fill(p.at<int>(0), p.count, half_of{keys, 42});
        fill(p.at<int>(4), p.count, half_of{keys, 0});
      },
      [](auto policy, const long_problem& p) {
        const auto keys = thrust::make_zip_iterator(p.at<int>(0), p.at<int>(4));
        thrust::stable_sort(policy, keys, keys + p.count);
      }));
  all.push_back(through_thrust(
      "zip", "i32+36 bytes", 40,
      [](const long_problem& p, long_key keys) {
        fill(p.at<int>(0), p.count, half_of{keys, 0});
        fill(p.at<unsigned>(4), std::size_t{9} * p.count);
      },
      [](auto policy, const long_problem& p) {
        thrust::stable_sort_by_key(policy, p.at<int>(0), p.at<int>(0) + p.count,
                                   thrust::make_zip_iterator(p.at<unsigned>(4), p.at<box>(8)));
      }));
}

}  // namespace bench
