// Seeded shapes, from a few bytes to hundreds of megabytes.
#pragma once

#include <archpolicy/common/host/batch.cuh>

#include <algorithm>
#include <cmath>
#include <vector>

#include "inputs.cuh"

namespace bench {

// The input of the largest drawn shape.
inline constexpr std::int64_t most_drawn_bytes = 256 << 20;
inline constexpr std::int64_t most_drawn_rows = 1 << 20;

class shape_source {
 public:
  explicit shape_source(std::uint64_t seed) : step_(seed << 32) {}

  bool one_in(unsigned count) { return random_bits(step_++) % count == 0; }

  // Every power of two from `least` to `most` is equally likely.
  std::int64_t log_uniform(std::int64_t least, std::int64_t most) {
    const double fraction = static_cast<double>(random_bits(step_++) >> 11) * 0x1p-53;
    return std::llround(least * std::pow(static_cast<double>(most) / least, fraction));
  }

  // The choice is hardest for large inputs of few rows, so most shapes are those: half are drawn from 1 MiB up, and the
  // rows are mostly the lesser of two draws. An eighth are one row, and a quarter have a length that is a power of two.
  archpolicy::batch next(std::int64_t item_bytes) {
    const std::int64_t items = log_uniform(one_in(2) ? 1 << 20 : 4 << 10, most_drawn_bytes) / item_bytes;
    const std::int64_t most_rows = one_in(8) ? 1 : std::min(items / 8, most_drawn_rows);
    const std::int64_t first_draw = log_uniform(1, most_rows);
    const std::int64_t rows = one_in(3) ? first_draw : std::min(first_draw, log_uniform(1, most_rows));
    const std::int64_t length = items / rows;
    return {rows, one_in(4) ? std::int64_t{1} << std::ilogb(length) : length};
  }

 private:
  std::uint64_t step_;
};

}  // namespace bench
