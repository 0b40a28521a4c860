// The parts of a sort, on items that are no numbers: the warp's network, the radix pass and the merge of runs.
#include <archpolicy/common/device/digit_tile.cuh>
#include <archpolicy/common/device/run_search.cuh>
#include <archpolicy/common/device/sort_network.cuh>

#include "support/rows.cuh"

namespace {

using namespace test;
namespace detail = archpolicy::detail;

constexpr unsigned threads = 256;
constexpr unsigned tile = threads * 4;

struct pair {
  unsigned key;
  unsigned position;

  __host__ __device__ friend bool operator<(const pair& a, const pair& b) {
    return a.key != b.key ? a.key < b.key : a.position < b.position;
  }
};

struct by_key {
  __device__ unsigned operator()(const pair& item) const { return item.key; }
  __device__ by_key plus(unsigned) const { return {}; }
};

std::vector<pair> make_pairs(unsigned count) {
  return generate<pair>(count, [&](unsigned i) { return pair{static_cast<unsigned>(mix(i + count) % 7 * 42), i}; });
}

__global__ void sort_warp(pair* all) {
  pair own[4];
  for (int i = 0; i < 4; ++i) own[i] = all[threadIdx.x * 4 + i];
  detail::sort_in_network(own);
  for (int i = 0; i < 4; ++i) all[threadIdx.x * 4 + i] = own[i];
}

__global__ void __launch_bounds__(threads) sort_tiles(pair* all, unsigned count) {
  using items = detail::digit_tile<pair, detail::no_value, threads, tile / threads, false>;
  __shared__ items::storage shared;
  items own(shared, min(tile, count - blockIdx.x * tile));
  own.load_keys(all + blockIdx.x * tile);
  own.pass(archpolicy::current_arch{}, by_key{});
  own.store(all, nullptr, blockIdx.x * tile);
}

// Two threads share each item's searches.
__global__ void merge_runs(const pair* runs, pair* merged, unsigned count) {
  __shared__ unsigned shares[threads];
  const unsigned at = min(blockIdx.x * threads / 2 + threadIdx.x % (threads / 2), count - 1);
  const unsigned slice = threadIdx.x / (threads / 2);
  const unsigned lower = detail::count_in_other_runs(runs, count, tile, at / tile, runs[at], runs[at], slice, 2);
  const unsigned rank = at % tile + detail::sum_of_slices(shares, lower, 2);
  if (slice == 0) merged[rank] = runs[at];
}

TEST_CASE("sanitize: the network sorts a warp's items") {
  auto expected = make_pairs(128);
  const buffer<pair> items(expected);
  sort_warp<<<1, 32>>>(items.get());
  std::sort(expected.begin(), expected.end());
  CHECK(first_difference(items.read(), expected) == -1);
}

TEST_CASE("sanitize: a radix pass keeps the order of ties, and the merge takes any number of runs") {
  for (const unsigned count : {1u, 2u, 31u, 130u, tile - 1, tile, tile + 1, 2 * tile, 5 * tile + 1, 11 * tile - 7}) {
    CAPTURE(count);
    auto expected = make_pairs(count);
    const buffer<pair> runs(expected);
    const buffer<pair> merged(count);
    sort_tiles<<<(count + tile - 1) / tile, threads>>>(runs.get(), count);
    merge_runs<<<(2 * count + threads - 1) / threads, threads>>>(runs.get(), merged.get(), count);
    std::sort(expected.begin(), expected.end());
    CHECK(first_difference(merged.read(), expected) == -1);
  }
}

}  // namespace
