// Block load and store by each method, at every alignment of both ends.
#include <archpolicy/primitives.cuh>

#include "support/rows.cuh"

namespace {

using namespace archpolicy;
using namespace test;

constexpr int threads = 64;
constexpr int tile_bytes = 4500;

// Copies tile after tile through two buffers, loading one while it stores the other.
template <copy_method Method, class T>
__global__ void copy_ahead(const T* in, T* out, int count) {
  if constexpr (Method <= best_copy_method(current_arch::target)) {
    using loader = block_load<current_arch, threads, Method>;
    constexpr int tile = tile_bytes / sizeof(T);
    __shared__ uint4 buffers[2][tile_bytes / vector_bytes + 2];
    __shared__ typename loader::storage storage[2];
    loader loads[2] = {loader(storage[0]), loader(storage[1])};
    const auto size = [&](int at) { return count - at < tile ? count - at : tile; };

    const T* next = loads[0].start(buffers[0], in, size(0));
    for (int at = 0, turn = 0; at == 0 || at < count; at += tile, turn ^= 1) {
      loads[turn].wait();
      const T* items = next;
      if (at + tile < count) next = loads[turn ^ 1].start(buffers[turn ^ 1], in + at + tile, size(at + tile));
      block_store<threads, Method>(current_arch{}, out + at, items, size(at));
    }
  }
}

template <class T, copy_method Method>
void check_copies() {
  if (Method > best_copy_method(code)) return;
  constexpr int offsets = vector_bytes / sizeof(T);
  const int counts[] = {0, 1, 15, 16, 17, 31, 1000, 4500, 20001};
  int turn = 0;
  for (int from = 0; from < offsets; ++from) {
    for (int to = 0; to < offsets; to += from % 5 == 0 || offsets < 8 ? 1 : from) {
      const int count = counts[turn++ % std::size(counts)];
      INFO("method ", static_cast<int>(Method), ", from ", from, ", to ", to, ", count ", count);
      const auto items = generate<T>(from + count, exact_item<T>);
      const buffer<T> in(items);
      std::vector<T> expected(to + count + offsets, 77);
      const buffer<T> out(expected);
      std::copy_n(items.begin() + from, count, expected.begin() + to);
      copy_ahead<Method><<<1, threads>>>(in.get() + from, out.get() + to, count);
      CHECK(first_difference(out.read(), expected) == -1);
    }
  }
}

TEST_CASE("sanitize: a tile arrives whole, and nothing beside it changes") {
  check_copies<std::uint8_t, copy_method::vectors>();
  check_copies<std::uint8_t, copy_method::async>();
  check_copies<std::uint8_t, copy_method::bulk>();
  check_copies<std::uint32_t, best_copy_method(code)>();
}

static_assert(best_copy_method(target{{75}}) == copy_method::vectors);
static_assert(best_copy_method(target{{89}}) == copy_method::async);
static_assert(best_copy_method(target{{90}}) == copy_method::bulk);

}  // namespace
