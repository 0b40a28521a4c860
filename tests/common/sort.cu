// The block sort and the merge of runs are stable.
#include <archpolicy/common/device/block_sort.cuh>

#include "support/rows.cuh"

namespace {

using namespace test;

constexpr unsigned threads = 128;
constexpr unsigned per_thread = 4;
constexpr unsigned tile = threads * per_thread;
constexpr int last_key = 6;

struct pair {
  int key;
  int position;

  __host__ __device__ friend bool operator<(const pair& a, const pair& b) { return a.key < b.key; }
};

__global__ void sort_tiles(pair* all, unsigned count) {
  __shared__ pair items[tile];
  pair* const own = all + blockIdx.x * tile;
  const unsigned size = min(tile, count - blockIdx.x * tile);
  archpolicy::detail::block_merge_sort<per_thread, false>(items, size, pair{last_key, -1},
                                                          [&](unsigned i) { return own[i]; });
  for (unsigned i = threadIdx.x; i < size; i += threads) own[i] = items[i];
}

__global__ void merge_runs(const pair* runs, pair* merged, unsigned count) {
  for (unsigned i = threadIdx.x; i < count; i += threads) {
    merged[archpolicy::detail::merged_slot<false>(runs, count, tile, i, runs[i])] = runs[i];
  }
}

TEST_CASE("sanitize: ties keep their order, also those with the padding") {
  for (const unsigned count : {1u, 2u, 5u, 31u, 130u, tile - 1, tile, tile + 1, tile + 300, 2 * tile}) {
    CAPTURE(count);
    auto expected = generate<pair>(count, [&](int i) {
      return pair{static_cast<int>(mix(i + count) % (last_key + 1)), i};
    });
    const buffer<pair> runs(expected);
    const buffer<pair> merged(count);
    sort_tiles<<<(count + tile - 1) / tile, threads>>>(runs.get(), count);
    merge_runs<<<1, threads>>>(runs.get(), merged.get(), count);
    std::stable_sort(expected.begin(), expected.end());
    CHECK(first_difference(merged.read(), expected) == -1);
  }
}

}  // namespace
