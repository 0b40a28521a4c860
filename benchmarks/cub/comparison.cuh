// One call through `tuned::` and through stock CUB. Both must write the same bytes.
#pragma once

#include <archpolicy/cub.cuh>

#include "harness/report.cuh"
#include "harness/timer.cuh"
#include "workloads/verify.cuh"

namespace bench {
namespace {

// The even powers of two, and lengths that the tuner never saw.
constexpr int lengths[] = {100,     1 << 10, 3'001,     1 << 12, 1 << 14,    40'009,  1 << 16,    170'003, 1 << 18,
                           600'011, 1 << 20, 3'000'017, 1 << 22, 10'000'019, 1 << 24, 50'000'017, 1 << 26, 1 << 28};

struct ours {
  using reduce = archpolicy::tuned::DeviceReduce;
  using scan = archpolicy::tuned::DeviceScan;
  using sort = archpolicy::tuned::DeviceRadixSort;
  using select = archpolicy::tuned::DeviceSelect;
  using partition = archpolicy::tuned::DevicePartition;
  using encode = archpolicy::tuned::DeviceRunLengthEncode;
  using segmented_reduce = archpolicy::tuned::DeviceSegmentedReduce;
#if ARCHPOLICY_DETAIL_HAS_SEGMENTED_SCAN
  using segmented_scan = archpolicy::tuned::DeviceSegmentedScan;
#endif
};
struct stock {
  using reduce = cub::DeviceReduce;
  using scan = cub::DeviceScan;
  using sort = cub::DeviceRadixSort;
  using select = cub::DeviceSelect;
  using partition = cub::DevicePartition;
  using encode = cub::DeviceRunLengthEncode;
  using segmented_reduce = cub::DeviceSegmentedReduce;
#if ARCHPOLICY_DETAIL_HAS_SEGMENTED_SCAN
  using segmented_scan = cub::DeviceSegmentedScan;
#endif
};

struct byte_differs {
  const char* a;
  const char* b;
  __device__ bool operator()(std::int64_t i) const { return a[i] != b[i]; }
};

struct case_name {
  const char* algorithm;
  const char* type;
  const char* input;
  int length;
  double floor_us;
  long long rows = 1;
  const char* peers_form = "";
};

class comparison {
 public:
  comparison(report& results, std::size_t most_output_bytes)
      : results_(results), out_(most_output_bytes), expected_(most_output_bytes), temp_(2 * most_output_bytes) {}

  timer clock;
  int turns = 7;  // For a short call.

  template <class T>
  T* output() const {
    return reinterpret_cast<T*>(out_.get());
  }

  // `call(library, temp, bytes)` writes the first `out_bytes` of the output.
  template <class Call>
  void compare(const case_name& name, std::size_t out_bytes, Call call) {
    const auto time = [&](auto library) {
      out_.poison(out_bytes);
      return clock.time([&] {
        std::size_t bytes = temp_.size();
        check(call(library, temp_.get(), bytes));
      });
    };
    const two_times us = take_turns(
        name.length, turns, [&] { return time(ours{}); },
        [&] {
          const double median = time(stock{});
          check(cudaMemcpy(expected_.get(), out_.get(), out_bytes, cudaMemcpyDefault));
          return median;
        });
    if (!none_wrong(out_bytes, byte_differs{out_.get(), expected_.get()})) {
      check(archpolicy::status::error(cudaErrorUnknown, "%s of %d %s %s differs from CUB's", name.algorithm,
                                      name.length, name.input, name.type));
    }
    const std::string peer =
        "cub-" + std::to_string(CUB_MAJOR_VERSION) + "." + std::to_string(CUB_MINOR_VERSION) + name.peers_form;
    results_.add(
        {name.algorithm, name.type, name.rows, name.length, 0, name.input, us.ours, peer, us.peer, name.floor_us});
  }

 private:
  report& results_;
  array<char> out_;
  array<char> expected_;
  array<char> temp_;
};

}  // namespace
}  // namespace bench
