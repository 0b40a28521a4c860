// Random inputs for the mat-vec, and the check of its results.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "matvec.hpp"

// A line has the attention's input, both feed-forward matrices and the vocabulary of one language model.
// clang-format off
inline const std::vector<shape> tuned_shapes = {{6144, 4096}, {28672, 4096}, {4096, 14336}, {128256, 4096},
                                                {1152, 896},  {9728, 896},   {896, 4864},   {151936, 896}};
inline const std::vector<shape> other_shapes = {{4608, 3584}, {37888, 3584}, {3584, 18944}, {152064, 3584},
                                                {4096, 1024}, {6144, 1024},  {1024, 3072},  {151936, 1024}};
// clang-format on

inline void require(cudaError_t code, const char* what) {
  if (code == cudaSuccess) return;
  std::printf("%s: %s\n", what, cudaGetErrorString(code));
  std::exit(1);
}

// This is the output function of SplitMix64.
__device__ inline std::uint32_t noise(std::uint64_t index) {
  index = (index + 1) * 0x9e3779b97f4a7c15;
  index = (index ^ index >> 30) * 0xbf58476d1ce4e5b9;
  return (index ^ index >> 27) * 0x94d049bb133111eb >> 32;
}

// A block fills a tile, and a group of x.
static __global__ void fill(tile* weights, std::int8_t* x, float* x_scales) {
  const std::uint64_t seed = (std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x) * 4;
  const auto scale = [&](int i) { return 0.5f + noise(seed + i) * 0x1p-32f; };
  weights[blockIdx.x].words[threadIdx.x] = noise(seed);
  if (threadIdx.x < tile_rows / 2) weights[blockIdx.x].scales[threadIdx.x] = __floats2half2_rn(scale(1), scale(2));
  if (threadIdx.x < group_columns)
    x[blockIdx.x * group_columns + threadIdx.x] = static_cast<std::int8_t>(noise(seed + 3));
  if (threadIdx.x == tile_rows) x_scales[blockIdx.x] = scale(1);
}

// A thread sums a row weight by weight, in double precision. It turns y into 0 if that is right to within the rounding
// of a float sum, and else into 1.
static __global__ void compare(operands on) {
  const int row = blockIdx.x * tile_rows + threadIdx.x;
  const int groups = on.size.columns / group_columns;
  double sum = 0;
  double magnitude = 0;
  for (int group = 0; group < groups; ++group) {
    const tile& weights = on.weights[std::int64_t{blockIdx.x} * groups + group];
    int dot = 0;
    for (int i = 0; i < group_columns; ++i) {
      const int bits = weights.words[(threadIdx.x * group_columns + i) / 8] >> (i % 4 * 8 + i % 8 / 4 * 4) & 15;
      dot += (bits < 8 ? bits : bits - 16) * on.x[group * group_columns + i];
    }
    const __half2 scales = weights.scales[threadIdx.x % 8];
    const double term = 1.0 * dot * (threadIdx.x < 8 ? __low2float(scales) : __high2float(scales)) * on.x_scales[group];
    sum += term;
    magnitude += fabs(term);
  }
  on.y[row] = fabs(on.y[row] - sum) <= 1e-5 * magnitude ? 0 : 1;
}

// It reads what no layer holds. The words are never all ones, but the compiler must keep the loads.
static __global__ void read_through(const tile* spare, float* y) {
  const uint4 w = reinterpret_cast<const uint4*>(spare)[blockIdx.x * blockDim.x + threadIdx.x];
  if ((w.x & w.y & w.z & w.w) == ~0u) *y = 0;
}

// As a model's layers do, the matrices of one shape follow one another, and each comes from memory.
class workload {
 public:
  workload() {
    require(cudaMalloc(&weights_, (all_tiles + spare_tiles) * sizeof(tile)), "allocate");
    require(cudaMalloc(&x_, (all_tiles + spare_tiles) * group_columns), "allocate");
    require(cudaMalloc(&x_scales_, (all_tiles + spare_tiles) * sizeof(float)), "allocate");
    require(cudaMalloc(&y_, all_tiles * tile_rows * sizeof(float)), "allocate");
    fill<<<all_tiles + spare_tiles, sizeof(tile::words) / 4>>>(weights_, x_, x_scales_);
    require(cudaGetLastError(), "fill");
  }
  workload(const workload&) = delete;
  workload& operator=(const workload&) = delete;
  ~workload() {
    for (void* each : std::initializer_list<void*>{weights_, x_, x_scales_, y_}) cudaFree(each);
  }

  static int tiles_of(shape s) { return s.rows / tile_rows * (s.columns / group_columns); }
  static int layers_of(shape s) { return std::min(all_tiles / tiles_of(s), 16); }

  operands layer(shape s, int index) const {
    return {s, weights_ + index * tiles_of(s), x_ + index * s.columns, x_scales_ + index * s.columns / group_columns,
            y_ + index * s.rows};
  }

  // Fills L2 with other data.
  void evict() const {
    read_through<<<spare_tiles / 256 * sizeof(tile) / sizeof(uint4), 256>>>(weights_ + all_tiles, y_);
  }

  // Fills y with NaN.
  void reset(shape s) const { require(cudaMemset(y_, 0xff, sizeof(float) * layers_of(s) * s.rows), "reset"); }

  bool check(shape s) const {
    for (int i = 0; i < layers_of(s); ++i) compare<<<s.rows / tile_rows, tile_rows>>>(layer(s, i));
    std::vector<float> wrong(layers_of(s) * s.rows);
    require(cudaGetLastError(), "check");
    require(cudaMemcpy(wrong.data(), y_, wrong.size() * sizeof(float), cudaMemcpyDefault), "check");
    return std::all_of(wrong.begin(), wrong.end(), [](float each) { return each == 0; });
  }

 private:
  static constexpr int all_tiles = 1 << 19;  // 528 MiB.
  static constexpr int spare_tiles = 1 << 18;

  tile* weights_ = nullptr;
  std::int8_t* x_ = nullptr;
  float* x_scales_ = nullptr;
  float* y_ = nullptr;
};
