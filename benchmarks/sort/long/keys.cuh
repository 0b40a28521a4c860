// The keys of the long sorts.
#pragma once

#include "workloads/inputs.cuh"

namespace bench {

enum class pattern {
  random,
  // Skewed.
  zipf,
  sixteen,
  copies,
  narrow,
  ascending,
  equal,
  // A tile of 13 bits over the bits of a float, as a renderer of Gaussian splats has.
  tile_and_depth,
  // Built against a block's sort, or against the sample.
  clusters_of_12,
  clusters_of_100,
  nested_clusters,
  any_magnitude,
  periodic,
  rare_high_bits,
};

inline constexpr const char* pattern_names[] = {
    "random",          "zipf",          "16 distinct",    "64 copies",      "below 2^20",
    "sorted",          "equal",         "tile and depth", "clusters of 12", "clusters of 100",
    "nested clusters", "any magnitude", "periodic",       "rare high bits"};

struct long_key {
  pattern kind;
  std::uint64_t count;

  __device__ std::uint64_t operator()(std::uint64_t i) const {
    const std::uint64_t any = random_bits(i);
    const std::uint64_t other = random_bits(any);
    const double fraction = static_cast<double>(any >> 11) * 0x1p-53;
    switch (kind) {
      case pattern::random:
        return any;
      case pattern::zipf:
        return random_bits(static_cast<std::uint64_t>(pow(static_cast<double>(count), fraction)));
      case pattern::sixteen:
        return random_bits(any % 16);
      case pattern::copies:
        return random_bits(any % (count / 64));
      case pattern::narrow:
        return any % (1 << 20);
      case pattern::ascending:
        return i;
      case pattern::equal:
        return random_bits(0);
      case pattern::tile_and_depth:
        return other % 8160 << 32 | __float_as_uint(static_cast<float>(0.2 + 50 * fraction * fraction));
      case pattern::clusters_of_12:
        return random_bits(any % (count / 12)) << 16 | other >> 48;
      case pattern::clusters_of_100:
        return random_bits(any % (count / 100)) << 16 | other >> 60;
      case pattern::nested_clusters:  // Clusters of 2,048 keys, of 512, of 128 and of 32.
        return random_bits(any % (count / 2048)) << 40 | (other & 0x030030030f);
      case pattern::any_magnitude:
        return any >> other % 64;
      case pattern::periodic:  // A sample at a stride that is a power of two would see only the least keys.
        return i % 64 == 0 ? any >> 20 : any;
      default:  // The sample sees narrow keys, and the radix passes then find every digit varying.
        return i % (1 << 20) == 77 ? any : any >> 40;
    }
  }
};

}  // namespace bench
