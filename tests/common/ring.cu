// The ring of tiles and its look-back under an algorithm that is not the scan: one that keeps the odd items, in order.
#include <archpolicy/common/device/tile_ring.cuh>
#include <archpolicy/common/host/clear.cuh>

#include "support/rows.cuh"

namespace {

using namespace archpolicy;
using namespace test;

struct odd_job {
  const int* in;
  int* out;
};

template <class Arch>
struct odd_tiles {
  static constexpr int threads = Arch::policy.threads;
  static constexpr bool loads_ahead = false;
  struct tile {
    std::int64_t row_start;
    std::int64_t first;
  };
  struct storage {
    int items[Arch::policy.stages][threads];
    block_storage<int, threads> scan;
  };

  storage& shared;
  odd_job job;
  batch shape;

  __device__ tile locate(unsigned row, unsigned index) const {
    return {row * shape.stride, std::int64_t{index} * threads};
  }
  __device__ void start_load(const tile& at, int stage) {
    const std::int64_t i = at.first + threadIdx.x;
    shared.items[stage][threadIdx.x] = i < shape.length ? job.in[at.row_start + i] : 0;
  }
  __device__ void wait_for_load(int) { __syncthreads(); }
  __device__ scanned<int> scan_threads(const tile&, int stage) {
    return block_scan(Arch{}, shared.scan, shared.items[stage][threadIdx.x] & 1, plus{});
  }
  __device__ void finish(const tile& at, detail::optional_total<int> prefix, int exclusive, int stage) {
    const int item = shared.items[stage][threadIdx.x];
    if ((item & 1) != 0) job.out[at.row_start + prefix.value + (threadIdx.x > 0 ? exclusive : 0)] = item;
    __syncthreads();
  }
};

struct keep_odd : detail::path_family {
  static constexpr const char* name = "keep_odd";
  struct policy {
    int threads;
    int stages;
  };
  __host__ __device__ static constexpr policy select(target) { return {128, 4}; }

  template <class Arch>
  __device__ static void run(Arch arch, odd_job job, batch shape, unsigned row_tiles,
                             detail::ring_scratch<int> memory) {
    __shared__ typename odd_tiles<Arch>::storage storage;
    odd_tiles<Arch> tiles{storage, job, shape};
    detail::run_tile_ring<Arch::policy.threads, Arch::policy.stages>(arch, tiles, detail::appender<plus, true>{},
                                                                     detail::optional_total<int>{0, true}, shape.rows,
                                                                     row_tiles, memory);
  }

  struct schedule : detail::basic_schedule {
    unsigned row_tiles;
    detail::scratch_array<unsigned> tickets_taken;
    detail::scratch_array<detail::tile_status<int>> statuses;
  };

  static schedule schedule_for(const detail::resources<policy>& at, const batch& shape) {
    schedule s{};
    s.row_tiles = detail::ceil_div<std::int64_t>(shape.length, at.policy.threads);
    s.tickets_taken = s.scratch.add<unsigned>(1);
    s.statuses = s.scratch.add<detail::tile_status<int>>(shape.rows * s.row_tiles);
    return s;
  }

  template <class Plan, class Call>
  static status launch(const Plan& plan, const schedule& s, const batch& shape, const odd_job& job, const Call& how) {
    unsigned char* const memory = how.memory.data();
    if (status cleared = detail::clear_quickly(memory, s.scratch.bytes(), false, how); !cleared.ok()) return cleared;
    return plan.launch(300, how.stream, job, shape, s.row_tiles, {s.tickets_taken.in(memory), s.statuses.in(memory)});
  }
};

TEST_CASE("sanitize: a new path stands on the ring of tiles") {
  path_runner runner;
  for (const layout& at : layouts(1, 16)) {
    DESCRIBE(at);
    const auto items = generate<int>(at.size(), exact_item<int>);
    std::vector<int> expected(items.size());
    for (std::int64_t row = 0; row < at.shape.rows; ++row) {
      const auto first = items.begin() + at.at(row, 0);
      std::copy_if(first, first + at.shape.length, expected.begin() + at.at(row, 0),
                   [](int item) { return (item & 1) != 0; });
    }
    const buffer<int> in(items);
    const auto check = [&](auto path) {
      const buffer<int> out(std::vector<int>(items.size()));
      REQUIRE(runner.run<decltype(path)>(odd_job{in.get() + at.offset, out.get() + at.offset}, at.shape));
      CHECK(first_difference(out.read(), expected) == -1);
    };
    check(keep_odd{});
    check(forced<keep_odd, 32, 3>{});
  }
}

}  // namespace
