// Swaps the last two dimensions of a contiguous tensor, so that the algorithms can work along any dimension.
#pragma once

#include <archpolicy/common/device/order.cuh>
#include <archpolicy/dispatch.cuh>

#include "calls.hpp"

namespace archpolicy_torch {

// A block moves a tile through shared memory. Its sides are powers of two that follow the shape, so that a narrow
// matrix, or a stack of small ones, still fills it.
template <class Word>
struct transpose {
  static constexpr int tile_bits = 11;
  static constexpr int tile_items = 1 << tile_bits;

  struct policy {
    int threads;
  };
  static constexpr const char* name = "torch_transpose";

  __host__ __device__ static constexpr policy select(archpolicy::target) { return {256}; }

  struct tiling {
    cuboid shape;
    int length_bits;
    int inner_bits;
    unsigned tiles_along;
    unsigned tiles_across;
  };

  // A word of padding after each 32 spreads a column of the tile over the banks.
  __device__ static int padded(int at) { return at + at / 32; }

  template <int Threads, class Item>
  __device__ static void move(const tiling& tiles, Item* tile, const Item* in, Item* out) {
    const auto [outer, length, inner] = tiles.shape;
    const int matrix_bits = tiles.length_bits + tiles.inner_bits;
    const unsigned band = blockIdx.x / tiles.tiles_across;
    const auto first_matrix = std::int64_t{band / tiles.tiles_along} << (tile_bits - matrix_bits);
    const auto first_row = std::int64_t{band % tiles.tiles_along} << tiles.length_bits;
    const auto first_column = std::int64_t{blockIdx.x % tiles.tiles_across} << tiles.inner_bits;
    const int row_mask = (1 << tiles.length_bits) - 1;
    const int column_mask = (1 << tiles.inner_bits) - 1;

    // Neighbouring threads read neighbouring columns.
    Item held[tile_items / Threads] = {};
#pragma unroll
    for (int step = 0; step < tile_items / Threads; ++step) {
      const int at = step * Threads + static_cast<int>(threadIdx.x);
      const std::int64_t matrix = first_matrix + (at >> matrix_bits);
      const std::int64_t row = first_row + (at >> tiles.inner_bits & row_mask);
      const std::int64_t column = first_column + (at & column_mask);
      if (matrix < outer && row < length && column < inner) held[step] = in[(matrix * length + row) * inner + column];
    }
#pragma unroll
    for (int step = 0; step < tile_items / Threads; ++step) tile[padded(step * Threads + threadIdx.x)] = held[step];
    __syncthreads();

    // They write neighbouring rows.
#pragma unroll
    for (int step = 0; step < tile_items / Threads; ++step) {
      const int at = step * Threads + static_cast<int>(threadIdx.x);
      const int local_row = at & row_mask;
      const int local_column = at >> tiles.length_bits & column_mask;
      const int from = (at >> matrix_bits << tiles.length_bits | local_row) << tiles.inner_bits | local_column;
      const std::int64_t matrix = first_matrix + (at >> matrix_bits);
      const std::int64_t row = first_row + local_row;
      const std::int64_t column = first_column + local_column;
      if (matrix < outer && row < length && column < inner)
        out[(matrix * inner + column) * length + row] = tile[padded(from)];
    }
  }

  template <class Arch>
  __device__ static void run(Arch, tiling tiles, const Word* in, Word* out, const std::int64_t* indices_in,
                             std::int64_t* indices_out) {
    __shared__ union {
      Word words[tile_items + tile_items / 32];
      std::int64_t indices[tile_items + tile_items / 32];
    } tile;
    if (blockIdx.y == 0) {
      move<Arch::policy.threads>(tiles, tile.words, in, out);
    } else {
      move<Arch::policy.threads>(tiles, tile.indices, indices_in, indices_out);
    }
  }
};

// The same launch moves the indices, if there are any.
template <class T>
static archpolicy::status enqueue_transpose(cudaStream_t stream, const cuboid& shape, const T* in, T* out,
                                            const std::int64_t* indices_in = nullptr,
                                            std::int64_t* indices_out = nullptr) {
  using word = archpolicy::detail::unsigned_of<sizeof(T)>;
  using family = transpose<word>;
  const auto bits_for = [](std::int64_t count, int most) {
    int bits = 0;
    while (bits < most && 1 << bits < count) ++bits;
    return bits;
  };
  const auto tiles_of = [](std::int64_t count, int bits) { return ((count - 1) >> bits) + 1; };
  const int inner_bits = bits_for(shape.inner, family::tile_bits - bits_for(shape.length, 5));
  const int length_bits = bits_for(shape.length, family::tile_bits - inner_bits);
  const std::int64_t along = tiles_of(shape.length, length_bits);
  const std::int64_t across = tiles_of(shape.inner, inner_bits);
  archpolicy::grid all(tiles_of(shape.outer, family::tile_bits - length_bits - inner_bits) * along * across);
  all.y = indices_in != nullptr ? 2 : 1;
  const typename family::tiling tiles{shape, length_bits, inner_bits, static_cast<unsigned>(along),
                                      static_cast<unsigned>(across)};
  return archpolicy::prepare<family>().launch(all, stream, tiles, reinterpret_cast<const word*>(in),
                                              reinterpret_cast<word*>(out), indices_in, indices_out);
}

}  // namespace archpolicy_torch
