// The primitives in blocks of two and three dimensions, and of fewer threads than their storage allows.
#include <archpolicy/primitives.cuh>

#include "support/rows.cuh"

namespace {

using namespace archpolicy;
using namespace test;

constexpr int most_threads = 256;
constexpr int bytes = 5000;

// Each is an interval of the ranks, which `join` checks for gaps and for items that do not exist.
struct results {
  interval of_warp;
  interval in_warp;
  interval of_block;
  interval for_all;
  scanned<interval> in_block;
  int sum;
};

struct any_block {
  struct policy {
    int threads;
  };
  static constexpr bool block_at_launch = true;
  __host__ __device__ static constexpr policy select(target) { return {most_threads}; }

  template <class Arch>
  __device__ static void run(Arch arch, results* all, const std::uint8_t* in, std::uint8_t* out) {
    __shared__ block_storage<interval, most_threads> storage[3];
    __shared__ block_storage<int, most_threads> numbers;
    const unsigned rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    const interval own = interval::item(rank);
    all[rank] = {warp_reduce(arch, own, join{}),
                 warp_scan(arch, own, join{}).inclusive,
                 block_reduce(arch, storage[0], own, join{}),
                 block_all_reduce(arch, storage[1], own, join{}),
                 block_scan(arch, storage[2], own, join{}),
                 block_all_reduce(arch, numbers, 1, plus{})};

    using loader = block_load<Arch, most_threads>;
    __shared__ uint4 tile[bytes / vector_bytes + 2];
    __shared__ typename loader::storage load_storage;
    loader load(load_storage);
    const std::uint8_t* items = load.start(tile, in, bytes);
    load.wait();
    block_store<most_threads>(arch, out, items, bytes);
  }
};

bool spans(const interval& seen, int begin, int end) {
  return seen.begin == begin && seen.end == end && seen.faults == 0;
}

TEST_CASE("sanitize: collectives and copies take any block") {
  const auto items = generate<std::uint8_t>(bytes + 1, exact_item<std::uint8_t>);
  const buffer<std::uint8_t> in(items);
  for (const dim3 block :
       {dim3(256), dim3(32, 8), dim3(8, 4, 3), dim3(5, 7, 7), dim3(225), dim3(33), dim3(3, 3), dim3(1)}) {
    const int threads = static_cast<int>(block.x * block.y * block.z);
    CAPTURE(threads);
    const buffer<results> all(threads);
    const buffer<std::uint8_t> out(std::vector<std::uint8_t>(items.size(), items[0]));
    REQUIRE_OK(prepare<any_block>().launch(grid(1).with_block(block), nullptr, all.get(), in.get() + 1, out.get() + 1));
    CHECK(first_difference(out.read(), items) == -1);

    const std::vector<results> seen = all.read();
    CHECK(spans(seen[0].of_block, 0, threads));
    for (int rank = 0; rank < threads; ++rank) {
      const results& own = seen[rank];
      const int first = rank / warp_size * warp_size;
      CAPTURE(rank);
      if (rank == first) CHECK(spans(own.of_warp, first, std::min(first + warp_size, threads)));
      if (rank > 0) CHECK(spans(own.in_block.exclusive, 0, rank));
      CHECK(spans(own.in_warp, first, rank + 1));
      CHECK(spans(own.for_all, 0, threads));
      CHECK(spans(own.in_block.inclusive, 0, rank + 1));
      CHECK(spans(own.in_block.total, 0, threads));
      CHECK(own.sum == threads);
    }
  }
}

}  // namespace
