// Warp and block reduce and scan, for every count of threads that have a value.
#include <archpolicy/primitives.cuh>

#include "support/rows.cuh"

namespace {

using namespace archpolicy;
using namespace test;

template <class T>
struct outcome {
  T reduced;
  scanned<T> scan;
  T everywhere;
};

// Block b has b + 1 values in each group. A `width` of 0 is the whole block.
template <class T, class Op, int Threads>
__global__ void collect(const T* in, outcome<T>* out, int width) {
  __shared__ block_storage<T, Threads> storage;
  const int count = static_cast<int>(blockIdx.x) + 1;
  const T value = in[threadIdx.x];
  outcome<T>& own = out[blockIdx.x * Threads + threadIdx.x];
  if (width > 0) {
    own = {warp_reduce(current_arch{}, value, Op{}, count, width),
           warp_scan(current_arch{}, value, Op{}, count, width),
           {}};
  } else {
    own.reduced = block_reduce(current_arch{}, storage, value, Op{}, count);
    __syncthreads();
    own.scan = block_scan(current_arch{}, storage, value, Op{}, count);
    __syncthreads();
    own.everywhere = block_all_reduce(current_arch{}, storage, value, Op{}, count);
  }
}

template <class T, class Op, int Threads, class Make>
void check_collectives(Make make) {
  const auto items = generate<T>(Threads, make);
  const buffer<T> in(items);
  for (const int width : {0, 1, 2, 4, 8, 16, 32}) {
    CAPTURE(width);
    const int group = width > 0 ? width : Threads;
    const buffer<outcome<T>> out(group * Threads);
    collect<T, Op, Threads><<<group, Threads>>>(in.get(), out.get(), width);
    const auto got = out.read();

    std::vector<T> actual;
    std::vector<T> expected;
    const auto expect = [&](const T& a, const T& b) { actual.push_back(a), expected.push_back(b); };
    for (int count = 1; count <= group; ++count) {
      for (int first = 0; first < Threads; first += group) {
        const outcome<T>* of = &got[(count - 1) * Threads + first];
        T total = items[first];
        for (int i = 0; i < count; ++i) {
          if (i > 0) expect(of[i].scan.exclusive, std::exchange(total, Op{}(total, items[first + i])));
          expect(of[i].scan.inclusive, total);
        }
        expect(of[0].reduced, total);
        for (int i = 0; i < group; ++i) expect(of[i].scan.total, total);
        for (int i = 0; width == 0 && i < group; ++i) expect(of[i].everywhere, total);
      }
    }
    CHECK(first_difference(actual, expected) == -1);
  }
}

TEST_CASE("sanitize: integers, which take redux where the target has it") {
  check_collectives<unsigned, plus, 32>(exact_item<unsigned>);
  check_collectives<int, minimum, 96>(exact_item<int>);
  check_collectives<std::int8_t, maximum, 64>(exact_item<std::int8_t>);
  check_collectives<std::uint16_t, minimum, 64>(exact_item<std::uint16_t>);
}

TEST_CASE("sanitize: other types, and operators that are not commutative") {
  check_collectives<double, plus, 128>(exact_item<double>);
  check_collectives<interval, join, 160>(interval::item);
}

TEST_CASE("the largest block") { check_collectives<std::uint32_t, compose, 1024>(compose::item); }

}  // namespace
