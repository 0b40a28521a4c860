// Particles in a box, in plain Thrust and CUB. Each step sorts them into a grid, counts each one's neighbours, and
// builds an octree over the cells. Positions are integers, so that every build must give the same bits.
#include "simulate.hpp"

#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/gather.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>
#include <cub/device/device_scan.cuh>

#include <stdexcept>

namespace {

using thrust::device_vector;
using word = std::uint32_t;

constexpr int levels = 6;  // The grid has 64 cells along each axis.
constexpr int cell_bits = 10;
constexpr int box_size = 1 << (levels + cell_bits);

struct particle {
  int3 at;
  word seed;
};

__device__ word next(word& seed) {
  seed = (seed ^ seed >> 15) * 0x9e3779b1 + 1;
  return seed >> 8;
}

// The sum of two draws makes the middle of the box denser.
struct place {
  __device__ particle operator()(word seed) const {
    next(seed);
    const auto draw = [&] { return static_cast<int>((next(seed) % box_size + next(seed) % box_size) / 2); };
    return {{draw(), draw(), draw()}, seed};
  }
};

struct wander {
  __device__ particle operator()(particle p) const {
    const auto step = [&](int from) { return (from + static_cast<int>(next(p.seed) % 513) - 256) & (box_size - 1); };
    p.at = {step(p.at.x), step(p.at.y), step(p.at.z)};
    return p;
  }
};

// A cell's key is its Morton code, so that of its parent in the octree is three bits shorter.
struct cell_of {
  __device__ word operator()(const particle& p) const {
    word key = 0;
    for (int bit = levels + cell_bits - 1; bit >= cell_bits; --bit)
      key = key << 3 | (p.at.x >> bit & 1) << 2 | (p.at.y >> bit & 1) << 1 | (p.at.z >> bit & 1);
    return key;
  }
};

struct parent_of {
  __host__ __device__ word operator()(word key) const { return key >> 3; }
};

// The particles of the same cell that are within half its width.
struct count_neighbours {
  const particle* particles;
  const word* starts;
  const word* counts;

  __device__ word operator()(const particle& p, word cell) const {
    word found = 0;
    for (word i = starts[cell]; i < starts[cell] + counts[cell]; ++i) {
      const int3 to{particles[i].at.x - p.at.x, particles[i].at.y - p.at.y, particles[i].at.z - p.at.z};
      found += to.x * to.x + to.y * to.y + to.z * to.z < 1 << (2 * cell_bits - 2) ? 1 : 0;
    }
    return found - 1;
  }
};

struct is_zero {
  __device__ bool operator()(word count) const { return count == 0; }
};

device_vector<word> starts_of(const device_vector<word>& counts, int cells) {
  device_vector<word> starts(cells);
  std::size_t bytes = 0;
  const auto scan = [&](void* scratch) {
    const cudaError_t code =
        cub::DeviceScan::ExclusiveSum(scratch, bytes, counts.data().get(), starts.data().get(), cells);
    if (code != cudaSuccess) throw std::runtime_error(cudaGetErrorString(code));
  };
  scan(nullptr);
  scan(device_vector<char>(bytes).data().get());
  return starts;
}

class simulation {
 public:
  explicit simulation(int count) : particles_(count), moved_(count), keys_(count), order_(count), neighbours_(count) {
    thrust::tabulate(particles_.begin(), particles_.end(), place{});
  }

  void step() {
    sort_by_cell();
    const int cells = find_cells();
    find_neighbours(cells);
    build_octree(cells);
  }

  std::uint64_t checksum() const { return checksum_; }

 private:
  void note(std::uint64_t value) { checksum_ = checksum_ * 1'000'003 + value; }

  void sort_by_cell() {
    thrust::transform(particles_.begin(), particles_.end(), moved_.begin(), wander{});
    thrust::transform(moved_.begin(), moved_.end(), keys_.begin(), cell_of{});
    thrust::sequence(order_.begin(), order_.end());
    thrust::stable_sort_by_key(keys_.begin(), keys_.end(), order_.begin());
    thrust::gather(order_.begin(), order_.end(), moved_.begin(), particles_.begin());
  }

  int find_cells() {
    const auto ones = thrust::make_constant_iterator(word{1});
    const auto end = thrust::reduce_by_key(keys_.begin(), keys_.end(), ones, node_keys_.begin(), node_counts_.begin());
    return static_cast<int>(end.first - node_keys_.begin());
  }

  void find_neighbours(int cells) {
    const device_vector<word> starts = starts_of(node_counts_, cells);
    thrust::lower_bound(node_keys_.begin(), node_keys_.begin() + cells, keys_.begin(), keys_.end(),
                        neighbours_.begin());
    thrust::transform(particles_.begin(), particles_.end(), neighbours_.begin(), neighbours_.begin(),
                      count_neighbours{particles_.data().get(), starts.data().get(), node_counts_.data().get()});
    note(thrust::reduce(neighbours_.begin(), neighbours_.end()));
    note(thrust::max_element(neighbours_.begin(), neighbours_.end()) - neighbours_.begin());
    const auto lonely_end = thrust::copy_if(keys_.begin(), keys_.end(), neighbours_.begin(), order_.begin(), is_zero{});
    note(thrust::reduce(order_.begin(), lonely_end));
  }

  // Each level follows that of its children.
  void build_octree(int cells) {
    auto keys = node_keys_.begin();
    auto counts = node_counts_.begin();
    for (std::ptrdiff_t depth = levels, nodes = cells; depth > 0; --depth) {
      note(thrust::inner_product(keys, keys + nodes, counts, word{0}));
      const auto parents = thrust::make_transform_iterator(keys, parent_of{});
      const auto end = thrust::reduce_by_key(parents, parents + nodes, counts, keys + nodes, counts + nodes);
      keys += nodes;
      counts += nodes;
      nodes = end.first - keys;
    }
  }

  static constexpr int max_nodes = 2 << 3 * levels;

  device_vector<particle> particles_;
  device_vector<particle> moved_;
  device_vector<word> keys_;
  device_vector<word> order_;
  device_vector<word> neighbours_;
  // The occupied nodes of the octree, leaves first, and the particles in each.
  device_vector<word> node_keys_ = device_vector<word>(max_nodes);
  device_vector<word> node_counts_ = device_vector<word>(max_nodes);
  std::uint64_t checksum_ = 0;
};

}  // namespace

std::uint64_t simulate(int particles, int steps) {
  simulation all(particles);
  for (int i = 0; i < steps; ++i) all.step();
  return all.checksum();
}
