// The timing method, and the floors that every result stands beside.
#pragma once

#include <algorithm>
#include <limits>

#include <archpolicy/tune/stopwatch.cuh>

#include "workloads/inputs.cuh"

namespace bench {

// Reads `count` vectors and, with `Copy`, writes them to `out`.
template <int Vectors, bool Copy>
static __global__ void stream_kernel(const uint4* in, uint4* out, std::size_t count) {
  const std::size_t tile = std::size_t{blockDim.x} * Vectors;
  unsigned mixed = 0;
  for (std::size_t at = blockIdx.x * tile + threadIdx.x; at < count; at += gridDim.x * tile) {
    uint4 v[Vectors] = {};
#pragma unroll
    for (int j = 0; j < Vectors; ++j) {
      if (at + j * blockDim.x < count) v[j] = in[at + j * blockDim.x];
    }
#pragma unroll
    for (int j = 0; j < Vectors; ++j) {
      if (Copy && at + j * blockDim.x < count) out[at + j * blockDim.x] = v[j];
      mixed ^= v[j].x ^ v[j].y ^ v[j].z ^ v[j].w;
    }
  }
  if (!Copy && mixed == 0x9e3779b9) out->x = mixed;  // Keeps the loads alive.
}

// Reads `count` vectors, and writes the first `written` of each tile one after another. A tile may be written twice.
template <int Vectors>
static __global__ void compact_kernel(const uint4* in, uint4* out, std::size_t count, unsigned written) {
  const std::size_t first = std::size_t{blockIdx.x} * blockDim.x * Vectors;
  uint4 v[Vectors] = {};
  unsigned mixed = 0;
#pragma unroll
  for (int j = 0; j < Vectors; ++j) {
    if (first + j * blockDim.x + threadIdx.x < count) v[j] = in[first + j * blockDim.x + threadIdx.x];
  }
#pragma unroll
  for (int j = 0; j < Vectors; ++j) {
    const unsigned at = j * blockDim.x + threadIdx.x;
    if (at < written && first + at < count) out[std::size_t{blockIdx.x} * written + at] = v[j];
    const unsigned again = at + blockDim.x * Vectors;
    if (again < written && first + at < count) out[std::size_t{blockIdx.x} * written + again] = v[j];
    mixed ^= v[j].x ^ v[j].y ^ v[j].z ^ v[j].w;
  }
  if (mixed == 0x9e3779b9) out->x = mixed;
}

struct two_times {
  double ours = 0;
  double peer = 0;
};

// The median of a short call drifts by up to 1 us from one moment to the next. So up to 2^22 items the two sides take
// turns, and each gets the mean of its medians. Each function returns one median.
template <class Ours, class Peer>
two_times take_turns(long long items, int most_turns, Ours ours, Peer peer) {
  const int turns = items <= (1 << 22) + 1 ? most_turns : 1;
  two_times mean;
  for (int turn = 0; turn < turns; ++turn) {
    mean.peer += peer() / turns;
    mean.ours += ours() / turns;
  }
  return mean;
}

namespace {

class timer {
 public:
  timer() {
    check(archpolicy::current_device(gpu_));
    check(watch_.open(gpu_, 256 << 20));
  }

  const archpolicy::device& gpu() const { return gpu_; }

  // Microseconds between events around `call`, which works on the default stream: the median of `repeats` after one
  // warm-up. Each starts with an L2 full of other data, and is enqueued while that is being read.
  template <class Call>
  double time(Call call, int repeats = 31) {
    return time_after([] {}, call, repeats);
  }

  // The same for a call that overwrites its input, which `restore` brings back before each.
  template <class Restore, class Call>
  double time_after(Restore restore, Call call, int repeats) {
    restore();
    call();
    std::vector<double> times(repeats);
    for (double& milliseconds : times) {
      restore();
      check(watch_.time([&] { return call(), archpolicy::status(); }, milliseconds));
    }
    check(cudaGetLastError());
    std::nth_element(times.begin(), times.begin() + repeats / 2, times.end());
    return 1000.0 * times[repeats / 2];
  }

  // The least time in which a few shapes of plain kernel read, or copy, this many bytes at 16-byte aligned addresses.
  double read_floor(const void* in, std::size_t bytes) { return floor<false>(in, sink_.get(), bytes); }
  double copy_floor(const void* in, void* out, std::size_t bytes) { return floor<true>(in, out, bytes); }

  // The same for a kernel that writes up to twice the bytes that it reads. It writes whole sectors, and rounds their
  // number down.
  double move_floor(const void* in, std::size_t read_bytes, void* out, std::size_t written_bytes, int repeats = 31) {
    const std::size_t count = std::max<std::size_t>(read_bytes / sizeof(uint4), 1);
    const auto shape = [&](auto kernel, unsigned tile) {
      const auto blocks = static_cast<unsigned>((count + tile - 1) / tile);
      const auto written = static_cast<unsigned>(tile * written_bytes / read_bytes / 2 * 2);
      return time(
          [&] { kernel<<<blocks, 256>>>(static_cast<const uint4*>(in), static_cast<uint4*>(out), count, written); },
          repeats);
    };
    return std::min(shape(compact_kernel<1>, 256), shape(compact_kernel<4>, 1024));
  }

 private:
  template <bool Copy>
  double floor(const void* in, void* out, std::size_t bytes) {
    const std::size_t count = std::max<std::size_t>(bytes / sizeof(uint4), 1);
    const auto shape = [&](auto kernel, int vectors, std::size_t most_blocks) {
      const std::size_t tile = std::size_t{256} * vectors;
      const auto blocks = static_cast<unsigned>(std::min((count + tile - 1) / tile, most_blocks));
      return time([&] { kernel<<<blocks, 256>>>(static_cast<const uint4*>(in), static_cast<uint4*>(out), count); });
    };
    const std::size_t all = std::numeric_limits<int>::max();
    const std::size_t resident = std::size_t{1} * gpu_.sm_count * gpu_.max_threads_per_sm / 256;
    return std::min({shape(stream_kernel<1, Copy>, 1, all), shape(stream_kernel<4, Copy>, 4, all),
                     shape(stream_kernel<4, Copy>, 4, resident)});
  }

  archpolicy::device gpu_;
  archpolicy::detail::stopwatch watch_;
  array<uint4> sink_{1};
};

}  // namespace
}  // namespace bench
