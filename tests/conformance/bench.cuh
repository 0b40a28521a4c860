// The memory that a call works on, and what it has done there.
#pragma once

#include <thrust/system/cuda/error.h>
#include <thrust/system/detail/bad_alloc.h>
#include <thrust/system_error.h>

#include <algorithm>
#include <cstdint>
#include <ostream>
#include <random>

#include "call.cuh"
#include "support/gpu.cuh"

namespace conformance {

// It is in the last size class.
constexpr int longest = (1 << 25) + 12345;

// So many items after each output, and bytes after the scratch, must stay as they are.
constexpr int guard = 4096;

struct outcome {
  cudaError_t error = cudaSuccess;
  long long result = 0;
  std::uint64_t digest = 0;

  bool operator==(const outcome& other) const {
    return error == other.error && result == other.result && digest == other.digest;
  }
  friend std::ostream& operator<<(std::ostream& to, const outcome& self) {
    return to << cudaGetErrorName(self.error) << ", result " << self.result << ", digest " << self.digest;
  }
};

// Where a call gets its scratch.
struct supply {
  bool has_allocator = true;  // For Thrust.
  int shift = -1;  // The scratch ends right at its guard, which is moved this far. With -1 it is aligned instead.
  std::size_t bytes = 0;  // For CUB. Without it, the call is asked.
};

__host__ __device__ inline std::uint64_t mix(std::uint64_t bits) {
  for (int round = 0; round < 2; ++round) bits = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15;
  return bits ^ bits >> 29;
}

static __global__ void make_inputs(item* in, item* runs, char* flags) {
  for (int at = blockIdx.x * blockDim.x + threadIdx.x; at < longest; at += gridDim.x * blockDim.x) {
    in[at] = static_cast<item>(mix(at + 1));
    runs[at] = static_cast<item>(mix((at >> mix(at / 64 + 1) % 7) + 1));
    flags[at] = static_cast<char>(in[at] % 3 == 0);
  }
}

// A word counts by its place too.
template <class Word>
__global__ void add_to_digest(const Word* words, int count, std::uint64_t salt, unsigned long long* digest) {
  unsigned long long sum = 0;
  for (int at = blockIdx.x * blockDim.x + threadIdx.x; at < count; at += gridDim.x * blockDim.x) {
    sum += mix(mix(salt << 32 | at) + words[at]);
  }
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0U, sum, step);
  if (threadIdx.x % 32 == 0) atomicAdd(digest, sum);
}

// Most segments are short or empty, and a few are longer than any block holds.
inline std::vector<int> seeded_offsets() {
  std::mt19937 random(1);
  std::vector<int> offsets{0};
  while (offsets.back() < longest) {
    const unsigned bits = offsets.size() < 20 || random() % 50 != 0 ? random() % 10 : 10 + random() % 9;
    offsets.push_back(std::min<int>(offsets.back() + random() % (1U << bits), longest));
  }
  return offsets;
}

class bench {
 public:
  explicit bench(cudaStream_t stream = nullptr) : stream_(stream), owns_stream_(stream == nullptr) {
    if (owns_stream_) REQUIRE_OK(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
    make_inputs<<<1024, 256, 0, stream_>>>(in_.get(), runs_.get(), flags_.get());
    REQUIRE_OK(cudaStreamSynchronize(stream_));
  }
  bench(const bench&) = delete;
  bench& operator=(const bench&) = delete;
  ~bench() {
    if (owns_stream_) cudaStreamDestroy(stream_);
  }

  // A call that has been enqueued.
  struct started {
    problem arguments;
    outcome so_far;
    char* guard_bytes = nullptr;
    int requests = 0;
  };

  cudaStream_t stream() const { return stream_; }

  std::size_t query(const way& through, int count) const {
    problem arguments = problem_of(count);
    std::size_t bytes = 0;
    REQUIRE_OK(through.in_cub(arguments, nullptr, bytes));
    return bytes;
  }

  // Restores what a call of `count` items may write, and waits for that.
  void reset(int count) const {
    const std::size_t bytes = (count + guard) * sizeof(item);
    for (const array* each : {&out_, &other_out_}) REQUIRE_OK(cudaMemsetAsync(each->get(), 0x5a, bytes, stream_));
    // Either side of a double buffer may become the current one, also for the items that no segment has.
    for (const auto& [to, from] :
         {std::pair{&keys_, &in_}, {&spare_keys_, &in_}, {&values_, &runs_}, {&spare_values_, &runs_}}) {
      REQUIRE_OK(cudaMemcpyAsync(to->get(), from->get(), bytes, cudaMemcpyDefault, stream_));
    }
    REQUIRE_OK(cudaMemsetAsync(scratch_.get() + scratch_bytes - 2 * guard, 0x5a, 2 * guard, stream_));
    REQUIRE_OK(cudaMemsetAsync(number_.get(), 0x5a, sizeof(long long), stream_));
    REQUIRE_OK(cudaStreamSynchronize(stream_));
  }

  // It enqueues the call and nothing else, so it can be captured.
  started start(const way& through, int count, supply from = {}) const {
    started made{problem_of(count), {}};
    made.guard_bytes = scratch_.get() + scratch_bytes - 2 * guard + std::max(from.shift, 0);
    one_buffer allocator{made.guard_bytes, scratch_bytes - 3 * guard, from.shift < 0};
    if (through.in_cub != nullptr) {
      std::size_t bytes = from.bytes;
      if (bytes == 0) made.so_far.error = through.in_cub(made.arguments, nullptr, bytes);
      if (made.so_far.error == cudaSuccess)
        made.so_far.error = through.in_cub(made.arguments, allocator.allocate(bytes), bytes);
      return made;
    }
    try {
      made.so_far.result = through.in_thrust(made.arguments, from.has_allocator ? &allocator : nullptr);
    } catch (const thrust::system_error& failure) {
      made.so_far.error = static_cast<cudaError_t>(failure.code().value());
    } catch (const thrust::system::detail::bad_alloc&) {
      made.so_far.error = cudaErrorMemoryAllocation;
    }
    made.requests = allocator.requests;
    return made;
  }

  // Waits for the call. A fault on the device ends the test.
  outcome finish(started made) const {
    REQUIRE_OK(cudaStreamSynchronize(stream_));
    if (made.so_far.error != cudaSuccess) return static_cast<void>(cudaGetLastError()), outcome{made.so_far.error};
    problem& p = made.arguments;
    std::uint64_t salt = 0;
    const auto add = [&](const auto* words, int count) {
      add_to_digest<<<std::min(count / 1024 + 1, 1024), 256, 0, stream_>>>(words, count, ++salt, digest_.get());
    };
    REQUIRE_OK(cudaMemsetAsync(digest_.get(), 0, sizeof(std::uint64_t), stream_));
    add(p.out, p.count + guard), add(p.other_out, p.count + guard), add(p.number, 1);
    add(p.keys.Current(), p.count + guard), add(p.values.Current(), p.count + guard);
    add(made.guard_bytes, guard);
    REQUIRE_OK(cudaMemcpyAsync(&made.so_far.digest, digest_.get(), sizeof(std::uint64_t), cudaMemcpyDefault, stream_));
    REQUIRE_OK(cudaStreamSynchronize(stream_));
    return made.so_far;
  }

  outcome run(const way& through, int count, supply from = {}) const {
    reset(count);
    return finish(start(through, count, from));
  }

 private:
  static constexpr std::size_t scratch_bytes = std::size_t{640} << 20;

  problem problem_of(int count) const {
    const int segments = static_cast<int>(std::upper_bound(ends_.begin(), ends_.end(), count) - ends_.begin()) - 1;
    return {in_.get(),
            runs_.get(),
            flags_.get(),
            offsets_.get(),
            count,
            segments,
            ends_[segments],
            out_.get(),
            other_out_.get(),
            number_.get(),
            {keys_.get(), spare_keys_.get()},
            {values_.get(), spare_values_.get()},
            stream_};
  }

  using array = test::buffer<item>;
  static constexpr std::size_t size = longest + guard;
  const std::vector<int> ends_ = seeded_offsets();
  test::buffer<int> offsets_{ends_};
  array in_{size}, runs_{size}, out_{size}, other_out_{size};
  array keys_{size}, spare_keys_{size}, values_{size}, spare_values_{size};
  test::buffer<char> flags_{size}, scratch_{scratch_bytes};
  test::buffer<long long> number_{1};
  test::buffer<unsigned long long> digest_{1};
  cudaStream_t stream_;
  bool owns_stream_;
};

}  // namespace conformance
