// Thrust's sorts by a comparator.
#include "thrust_sides.cuh"

namespace bench {
namespace {

struct record {
  unsigned row;
  unsigned column;
  float weight;
  unsigned id;
};

struct record_of {
  long_key key;

  __device__ record operator()(std::uint64_t i) const {
    return {static_cast<unsigned>(key(i) >> 48), static_cast<unsigned>(key(i)), 1, static_cast<unsigned>(i)};
  }
};

struct by_cell {
  __device__ bool operator()(const record& a, const record& b) const {
    return a.row != b.row ? a.row < b.row : a.column < b.column;
  }
};

struct by_value {
  __device__ bool operator()(std::uint64_t a, std::uint64_t b) const { return a < b; }
};

struct large_value {
  unsigned words[5];
};

struct by_look_up {
  const std::uint64_t* keys;

  __device__ bool operator()(unsigned a, unsigned b) const { return keys[a] < keys[b]; }
};

struct position_of {
  __device__ unsigned operator()(std::uint64_t i) const { return static_cast<unsigned>(i); }
};

void fill_pairs(const long_problem& p, long_key keys) {
  fill(p.at<std::uint64_t>(0), p.count, keys);
  fill(p.at<unsigned>(8), p.count, position_of{});
}

}  // namespace

void add_comparator_sorts(std::vector<long_sort>& all) {
  all.push_back(through_thrust(
      "comparator", "struct16", sizeof(record),
      [](const long_problem& p, long_key keys) { fill(p.at<record>(0), p.count, record_of{keys}); },
      [](auto policy, const long_problem& p) {
        thrust::stable_sort(policy, p.at<record>(0), p.at<record>(0) + p.count, by_cell{});
      }));
  all.push_back(through_thrust("comparator", "u64+u32", 12, fill_pairs, [](auto policy, const long_problem& p) {
    auto* const keys = p.at<std::uint64_t>(0);
    thrust::stable_sort_by_key(policy, keys, keys + p.count, p.at<unsigned>(8), by_value{});
  }));
  all.push_back(through_thrust(
      "comparator", "u64+20 bytes", 28,
      [](const long_problem& p, long_key keys) {
        fill(p.at<std::uint64_t>(0), p.count, keys);
        fill(p.at<unsigned>(8), std::size_t{5} * p.count);
      },
      [](auto policy, const long_problem& p) {
        auto* const keys = p.at<std::uint64_t>(0);
        thrust::stable_sort_by_key(policy, keys, keys + p.count, p.at<large_value>(8), by_value{});
      }));
  all.push_back(through_thrust("comparator", "index", 12, fill_pairs, [](auto policy, const long_problem& p) {
    thrust::stable_sort(policy, p.at<unsigned>(8), p.at<unsigned>(8) + p.count, by_look_up{p.at<std::uint64_t>(0)});
  }));
}

}  // namespace bench
