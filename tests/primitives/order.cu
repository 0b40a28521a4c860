// Block loads and stores are ordered with the block's own accesses to global memory.
#include <archpolicy/primitives.cuh>

#include "support/rows.cuh"

namespace {

using namespace archpolicy;
using namespace test;

constexpr int threads = 256;
constexpr int items = 4096;

// Each block goes twice over its tile: it writes, loads, reads, stores and reads again, and counts what is stale. Every
// load is a new object on the same storage.
template <copy_method Method>
__global__ void in_place(int* all, int stamp, unsigned* stale) {
  if constexpr (Method <= best_copy_method(current_arch::target)) {
    using loader = block_load<current_arch, threads, Method>;
    __shared__ alignas(vector_bytes) int buffer[items + 4];
    __shared__ typename loader::storage storage;
    int* const own = all + blockIdx.x * items;
    unsigned wrong = 0;
    for (int round = 0; round < 2; ++round, stamp += 2) {
      for (int i = threadIdx.x; i < items; i += threads) own[items - 1 - i] = stamp;
      __syncthreads();
      loader load(storage);
      int* const tile = load.start(buffer, own, items);
      load.wait();
      for (int i = threadIdx.x; i < items; i += threads) wrong += (tile[i]++ != stamp) + (own[i] != stamp);
      block_store<threads, Method>(current_arch{}, own, tile, items);
      __syncthreads();
      for (int i = threadIdx.x; i < items; i += threads) wrong += own[items - 1 - i] != stamp + 1;
      __syncthreads();
    }
    if (wrong != 0) atomicAdd(stale, wrong);
  }
}

template <copy_method Method>
void check_order(int blocks, int launches) {
  if (Method > best_copy_method(code)) return;
  const buffer<int> all(std::size_t{items} * blocks);
  const buffer<unsigned> stale(std::vector<unsigned>{0});
  for (int i = 0; i < launches; ++i) in_place<Method><<<blocks, threads>>>(all.get(), 4 * i, stale.get());
  CHECK(stale.read()[0] == 0);
  CHECK(all.read().back() == 4 * launches - 1);
}

TEST_CASE("a block never sees a stale tile") {
  check_order<copy_method::vectors>(2048, 100);
  check_order<copy_method::async>(2048, 100);
  check_order<copy_method::bulk>(2048, 1000);
}

TEST_CASE("sanitize: a loader's storage serves the next loader") { check_order<best_copy_method(code)>(2, 1); }

}  // namespace
