// Shapes, operators and path runners for the tests of reduce and scan.
#pragma once

#include "gpu.cuh"

#include <archpolicy/common/device/numbers.cuh>
#include <archpolicy/common/host/path.cuh>

#include <algorithm>
#include <cstring>
#include <map>
#include <random>
#include <string>

namespace test {

using archpolicy::batch;
using archpolicy::detail::convert;

// A batch that starts `offset` items into its buffer and ends where the buffer does.
struct layout {
  batch shape;
  int offset;

  std::size_t at(std::int64_t row, std::int64_t i) const { return offset + row * shape.stride + i; }
  std::size_t size() const { return shape.rows == 0 ? offset : at(shape.rows - 1, shape.length); }
};

#define DESCRIBE(at) \
  INFO("rows ", at.shape.rows, ", length ", at.shape.length, ", stride ", at.shape.stride, ", offset ", at.offset)

// The edges, then lengths within two of a power of two, where every capacity lies, then any lengths.
inline std::vector<layout> layouts(unsigned seed, int most_bits = 20) {
  std::vector<layout> all = {{{0, 5}, 0}, {{3, 0}, 1},   {0, 0},           {1, 0},
                             {1, 3},      {{700, 1}, 0}, {{3000, 300}, 0}, {5120, 0}};
  std::mt19937 random(seed);
  const auto add = [&](std::int64_t length) {
    const std::int64_t most_rows = std::clamp<std::int64_t>((1 << (most_bits - 1)) / (length + 1), 1, 300);
    const std::int64_t rows = random() % 2 == 0 ? 1 : 1 + random() % most_rows;
    const std::int64_t gap = random() % 2 == 0 ? 0 : random() % 19;
    all.push_back({{rows, length, length + gap}, random() % 3 == 0 ? 0 : static_cast<int>(random() % 17)});
  };
  for (int bits = 1; bits <= most_bits; ++bits) {
    add((1 << bits) + static_cast<int>(random() % 5) - 2);
    add(random() % (1 << bits));
  }
  return all;
}

template <class T, class Make>
std::vector<T> generate(std::size_t size, Make make) {
  std::vector<T> items(size);
  for (std::size_t i = 0; i < size; ++i) items[i] = make(i);
  return items;
}

inline std::uint64_t mix(std::uint64_t i) {
  i = (i + 1) * 0x9e3779b97f4a7c15;
  return (i ^ i >> 29) * 0xbf58476d1ce4e5b9 >> 7 ^ i << 50;
}

// Any bits for an integer. For a float a small whole number, so that every order of addition is exact.
template <class T>
T exact_item(std::size_t i) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(mix(i));
  } else {
    return convert<T>(static_cast<float>(mix(i) % 7) - 3);
  }
}

// Forty binades of either sign, so that any other order of addition shows.
inline float mixed_magnitude(std::size_t i) {
  return std::ldexp(static_cast<float>(mix(i) % 2001) / 1000 - 1, static_cast<int>(mix(~i) % 40) - 20);
}

// Where two arrays first differ in their bits, or -1.
template <class T>
long long first_difference(const std::vector<T>& a, const std::vector<T>& b) {
  REQUIRE(a.size() == b.size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (std::memcmp(static_cast<const void*>(&a[i]), static_cast<const void*>(&b[i]), sizeof(T)) != 0) return i;
  }
  return -1;
}

// x -> x * (high half) + (low half), composed: associative, and not commutative.
struct compose {
  __host__ __device__ std::uint32_t operator()(std::uint32_t f, std::uint32_t g) const {
    return (f >> 16) * (g >> 16) << 16 | (((f & 0xffff) * (g >> 16) + g) & 0xffff);
  }
  static std::uint32_t item(std::size_t i) { return static_cast<std::uint32_t>(mix(i)) | 0x10000; }
};

// Twelve bytes. Joining two that are not neighbours, or not items at all, leaves a mark.
struct interval {
  int begin;
  int end;
  int faults;

  __host__ __device__ static interval item(std::size_t i) { return {static_cast<int>(i), static_cast<int>(i) + 1, 0}; }
};

struct join {
  __host__ __device__ interval operator()(const interval& a, const interval& b) const {
#ifdef __CUDA_ARCH__
    if (a.begin >= a.end || b.begin >= b.end) __trap();
#endif
    return {a.begin, b.end, a.faults + b.faults + (a.end != b.begin ? 1 : 0)};
  }
};

// An input iterator with no memory behind it.
struct counter {
  std::int64_t first;

  __host__ __device__ std::int64_t operator[](std::int64_t i) const { return first + i; }
  __host__ __device__ counter operator+(std::int64_t i) const { return {first + i}; }
};

// An output iterator that declares no item type, and fills an array from its end.
struct backwards {
  std::int64_t* last;

  __host__ __device__ std::int64_t& operator[](std::int64_t i) const { return last[-i]; }
};

inline bool contains(const char* text, const char* part) { return std::strstr(text, part) != nullptr; }

// Runs `call(scratch, bytes)` as a user does: once for the size, then on dirty scratch at an odd address.
template <class Call>
archpolicy::status with_scratch(Call call) {
  std::size_t bytes = 0;
  if (archpolicy::status asked = call(nullptr, bytes); !asked.ok()) return asked;
  REQUIRE(bytes > 0);
  const buffer<unsigned char> memory(bytes + 1);
  const archpolicy::status outcome = call(memory.get() + 1, bytes);
  REQUIRE_OK(cudaDeviceSynchronize());
  return outcome;
}

constexpr archpolicy::target code = *archpolicy::parse_target(ARCHPOLICY_TEST_TARGET);

// Forces paths, and counts what each takes. When it ends, each path must have run on at least half
// of the shapes that it was given, so that no test passes by declining.
class path_runner {
 public:
  ~path_runner() {
    CHECK(!counts_.empty());
    for (const auto& each : counts_) {
      INFO(each.first);
      CHECK(2 * each.second.ran >= each.second.given);
    }
  }

  // Returns false if the shape is past its capacity.
  template <class Path, class Job>
  bool run(const Job& job, const batch& shape, archpolicy::shared_cap cap = {}) {
    const archpolicy::status outcome = with_scratch([&](void* data, std::size_t& bytes) {
      archpolicy::detail::scratch memory(data, bytes);
      return archpolicy::detail::run_path<Path>(shape, job, {memory, nullptr, {cap}});
    });
    count& own = counts_[archpolicy::explain<Path>(code).c_str()];
    ++own.given;
    // No path's capacity is below this.
    if (outcome.declined() && shape.length > 1024 && contains(outcome.message(), capacity_of(Path::name))) return false;
    REQUIRE_OK(outcome);
    ++own.ran;
    return true;
  }

 private:
  struct count {
    int given = 0;
    int ran = 0;
  };

  static const char* capacity_of(const std::string& path) {
    return path == "scan_tiles" ? "so many tiles" : "it has no limit";
  }

  std::map<std::string, count> counts_;
};

}  // namespace test
