// The tuner knows a problem by its number of items. The sample kernels also have rows.
#pragma once

#include <archpolicy/common/scratch.cuh>

#include "harness/memory.cuh"
#include "jobs.cuh"

namespace tuning {

// The items in this many bytes.
static constexpr int within(int bytes) { return bytes / sizeof(TUNING_ITEM); }

struct shape {
  int rows;
  int length;
  int k = 0;

  long long items() const { return 1LL * rows * length; }
};

// No two shapes have the same number of items. None is one of the benchmarks'.
class shapes {
 public:
  shapes(std::initializer_list<shape> all) : all_(all) {
    for (const shape& each : all_) {
      if (of(each.items()).rows == each.rows) continue;
      bench::check(archpolicy::status::error(cudaErrorInvalidValue, "two shapes have %lld items", each.items()));
    }
  }

  std::vector<long long> sizes() const {
    std::vector<long long> items;
    for (const shape& each : all_) items.push_back(each.items());
    return items;
  }

  shape of(long long size) const {
    return *std::find_if(all_.begin(), all_.end(), [size](const shape& each) { return each.items() == size; });
  }

  long long most_items() const {
    const std::vector<long long> items = sizes();
    return *std::max_element(items.begin(), items.end());
  }

 private:
  std::vector<shape> all_;
};

inline constexpr std::size_t scratch_bytes = 64 << 20;

// Runs one path of reduce or scan, whether or not it suits the shape.
template <class Family, class Job>
static archpolicy::status run_path(const bench::array<char>& scratch, const Job& job, shape at) {
  const auto plan = archpolicy::prepare<Family>();
  if (!plan) return plan.status();
  std::size_t bytes = scratch.size();
  archpolicy::kernels_detail::scratch memory(scratch.get(), bytes);
  return launch_path(Family{}, plan, memory, job, {at.rows, at.length}, nullptr);
}

}  // namespace tuning
