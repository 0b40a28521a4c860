// What the lists of variants are written with. With SWEEP_OWN_KERNELS our side is our kernel at every length, from
// which routes are fitted. Without it, it is what a user gets.
#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <archpolicy/cub.cuh>

#ifdef SWEEP_HAS_ROWS
#include "earlier_rows.cuh"
#endif

#include "../workloads/inputs.cuh"
#include "variant.cuh"

namespace sweep {

#ifdef SWEEP_OWN_KERNELS
#define SWEEP_OURS archpolicy::tuned::with<archpolicy::tuned::own_kernels>
#define SWEEP_OUR_PAR archpolicy::par_nosync.with<archpolicy::tuned::own_kernels>()
#else
#define SWEEP_OURS archpolicy::tuned
#define SWEEP_OUR_PAR archpolicy::par_nosync
#endif

#define SWEEP_THROUGH(SPACE, CALL, ...) \
  [](const problem& p, void* temp, std::size_t& bytes) { return SPACE::CALL(temp, bytes, __VA_ARGS__, p.stream); }

// The last arguments stand between the scratch and the stream, and may name the problem `p`.
#define SWEEP(NAME, FORM, MAX_ITEMS, IN, OTHER_IN, OUT_BYTES, CALL, ...)                                              \
  variants().push_back({NAME, shape::FORM, MAX_ITEMS, IN, OTHER_IN, OUT_BYTES, SWEEP_THROUGH(cub, CALL, __VA_ARGS__), \
                        SWEEP_THROUGH(SWEEP_OURS, CALL, __VA_ARGS__), last_route})

[[maybe_unused]] static const char* last_route() {
  static archpolicy::text line;
  line = archpolicy::tuned::explain();
  return line.c_str();
}

using u8 = std::uint8_t;
using i64 = std::int64_t;
using plus = cuda::std::plus<>;
using equal = cuda::std::equal_to<>;
inline constexpr int Mi = 1 << 20;

// Each of these makes item `i` of a problem.

template <class T>
struct any_number : bench::random_item<T> {
  explicit any_number(const problem&) {}
};

// Half of the problems have only 1 to 1,000 different keys, on which a merge sort gains more than ours does.
template <class T>
struct key_with_ties {
  std::uint64_t kinds;

  explicit key_with_ties(const problem& p) : kinds(p.share > 128 ? p.run : ~std::uint64_t{0}) {}
  __device__ T operator()(std::uint64_t i) const { return bench::random_item<T>{}(bench::random_bits(i) % kinds); }
};

// From -7 to 7. Every order of additions has the same result, in a float too.
template <class T>
struct small_number {
  explicit small_number(const problem&) {}
  __device__ T operator()(std::uint64_t i) const {
    return static_cast<T>(static_cast<int>(bench::random_bits(i) % 15) - 7);
  }
};

// Each stretch of `2 * run` items has two runs.
template <class T>
struct key_in_runs {
  std::uint64_t stretch;

  explicit key_in_runs(const problem& p) : stretch(2 * p.run) {}
  __device__ T operator()(std::uint64_t i) const {
    return static_cast<T>(i / stretch * 2 + (i % stretch > bench::random_bits(i / stretch) % stretch ? 1 : 0));
  }
};

template <class T>
struct any_flag {
  std::uint64_t share;

  explicit any_flag(const problem& p) : share(p.share) {}
  __device__ T operator()(std::uint64_t i) const { return bench::random_bits(~i) % 256 < share; }
};

template <class T>
struct any_index {
  std::uint64_t items;

  explicit any_index(const problem& p) : items(p.items) {}
  __device__ T operator()(std::uint64_t i) const { return static_cast<T>(bench::random_bits(~i) % items); }
};

template <template <class> class Make, class T>
static constexpr input of{[](memory to, const problem& p) { bench::fill(to.as<T>(), p.items, Make<T>(p)); }, sizeof(T)};
inline constexpr input nothing{nullptr, 0};

struct alignas(16) four {
  unsigned a, b, c, d;

  four() = default;
  __host__ __device__ explicit four(float x) : a(static_cast<int>(x * 1e6f)), b(a * 3), c(a >> 2), d(~a) {}
};

// A value that a sort only moves.
template <int Bytes>
struct record {
  unsigned words[Bytes / 4];

  record() = default;
  __device__ explicit record(float x) {
    for (int i = 0; i < Bytes / 4; ++i) words[i] = __float_as_uint(x) + i;
  }
};

struct join_fours {
  __device__ four operator()(four x, const four& y) const { return x.a += y.a, x.b ^= y.b, x.c |= y.c, x.d += y.d, x; }
};

// `Rounds` of 3 instructions each.
template <int Rounds>
struct scramble {
  __host__ __device__ unsigned operator()(unsigned word) const {
    for (int i = 0; i < Rounds; ++i) word = (word ^ word >> 15) * 0x9e3779b1;
    return word;
  }
};
inline constexpr int cheap = 1;
inline constexpr int costly = 64;

template <int Rounds>
auto scrambled(const problem& p) {
  return thrust::make_transform_iterator(p.in.as<const unsigned>(), scramble<Rounds>{});
}

template <class T>
struct item_at {
  const T* items;

  __host__ __device__ T operator()(int index) const { return items[index]; }
};

template <class T>
auto gathered(const problem& p) {
  return thrust::make_transform_iterator(p.other_in.as<const int>(), item_at<T>{p.in.as<const T>()});
}

}  // namespace sweep
