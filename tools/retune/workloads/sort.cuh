// Sorts of random keys of `T`, in rows or in segments. A value is the index that its key had.
#pragma once

#include <archpolicy/sort/enqueue.cuh>

#include <numeric>

#include "offsets.cuh"
#include "paths.cuh"
#include "verify.cuh"

namespace bench {
namespace {

struct own_index {
  __device__ std::uint32_t operator()(std::int64_t i) const { return static_cast<std::uint32_t>(i); }
};

// Without `offsets` the rows have `length` items. Keys alone are held to their order, and to a sum of their hashes.
template <class T>
struct wrong_order {
  const T* in;
  const T* out;
  const std::uint32_t* origins;
  const int* offsets;
  int count;
  std::int64_t length;
  unsigned long long* sums;

  __device__ static std::uint64_t hash(T key, std::int64_t begin) {
    return random_bits(random_bits(begin) + archpolicy::detail::bits_as<archpolicy::detail::bits_of<T>>(key));
  }

  __device__ bool operator()(std::int64_t i) const {
    const int segment = offsets != nullptr ? segment_of(offsets, count, i) : 0;
    const std::int64_t begin = offsets != nullptr ? offsets[segment] : i / length * length;
    const std::int64_t end = offsets != nullptr ? offsets[segment + 1] : begin + length;
    if (i > begin && out[i] < out[i - 1]) return true;
    if (origins == nullptr) return atomicAdd(sums + i % sum_slots, hash(out[i], begin) - hash(in[i], begin)), false;
    if (origins[i] < begin || origins[i] >= end || hash(in[origins[i]], 0) != hash(out[i], 0)) return true;
    return i > begin && out[i] == out[i - 1] && origins[i] <= origins[i - 1];
  }

  static constexpr int sum_slots = 1024;  // One address would take the additions one by one.
};

template <class T, class Value>
class sort_arrays {
 public:
  using keys = archpolicy::detail::sort::keys_of<T>;

  explicit sort_arrays(std::int64_t most_bytes = most_drawn_bytes)
      : in_(most_bytes / sizeof(T)),
        out_(in_.size()),
        values_(has_values ? in_.size() : 0),
        origins_(values_.size()),
        scratch_(in_.size() * (sizeof(T) + 4) + (256 << 20)) {
    fill(in_.get(), in_.size());
    fill(values_.get(), values_.size(), own_index{});
  }

 protected:
  static constexpr bool has_values = archpolicy::detail::value_bytes<Value> != 0;

  void poison(std::int64_t items) { out_.poison(items), origins_.poison(has_values ? items : 0); }

  archpolicy::detail::sort::job<keys, Value> job() const {
    namespace sort = archpolicy::detail::sort;
    return {sort::key_order<keys>::template of<T>(false, 0, 8 * sizeof(T)),
            sort::as_arrays<keys, Value>(in_.get(), has_values ? values_.get() : nullptr),
            sort::as_arrays<keys, Value>(out_.get(), has_values ? origins_.get() : nullptr),
            {},
            false};
  }

  bool is_sorted(std::int64_t items, const int* offsets, int count, std::int64_t length) const {
    bench::check(cudaMemset(sums_.get(), 0, sums_.size() * sizeof(long long)));
    const wrong_order<T> test{in_.get(), out_.get(), has_values ? origins_.get() : nullptr, offsets, count,
                              length,    sums_.get()};
    if (!none_wrong(items, test)) return false;
    const auto sums = sums_.read();
    return std::accumulate(sums.begin(), sums.end(), 0ULL) == 0;
  }

  array<T> in_;
  array<T> out_;
  array<std::uint32_t> values_;
  array<std::uint32_t> origins_;
  array<unsigned long long> sums_{wrong_order<T>::sum_slots};
  array<char> scratch_;
};

template <class T, class Value>
class sort_workload : public sort_arrays<T, Value> {
 public:
  using route = archpolicy::detail::sort::chooser<archpolicy::detail::sort::keys_of<T>, Value>;
  using problem = archpolicy::detail::sort::problem;
  using sort_arrays<T, Value>::sort_arrays;
  static constexpr int tuning_problems = 600;

  // The thresholds lie below a million items.
  static std::vector<problem> draw(std::uint64_t seed, int count) {
    shape_source source(seed);
    std::vector<problem> all;
    while (static_cast<int>(all.size()) < count) {
      const std::int64_t rows = source.one_in(3) ? 1 : source.log_uniform(1, 256);
      all.push_back({{rows, source.log_uniform(8, (1 << 20) / rows)}, sizeof(T), false, false});
    }
    return all;
  }
  static bool is_hopeless(int, const problem&) { return false; }

  void reset(const problem& p) { this->poison(p.items()); }
  template <class Route>
  archpolicy::status run(const problem& p) {
    return run_in<Route>(this->scratch_, p, this->job());
  }
  bool check(const problem& p) const { return this->is_sorted(p.items(), nullptr, 0, p.length); }
};

// The size class of a sort follows its items.
struct sorted_segments {
  segment_shape shape;

  std::int64_t items() const { return shape.all_items(); }
};

template <class T>
class segment_sort_workload : public sort_arrays<T, std::uint32_t> {
  using spans = archpolicy::detail::sort::segment_spans<const int*, const int*>;
  using keys = archpolicy::detail::sort::keys_of<T>;

 public:
  using route = archpolicy::detail::sort::sort_segments<keys, std::uint32_t, spans>;
  using problem = sorted_segments;
  using sort_arrays<T, std::uint32_t>::sort_arrays;

  void reset(const problem& p) { fill(offsets_.get(), p.shape.count + 1, p.shape), this->poison(p.items()); }

  template <class Route>
  archpolicy::status run(const problem& p) {
    const archpolicy::detail::sort::segments_job<keys, std::uint32_t, spans> job{
        this->job(), {p.shape.count, offsets_.get(), offsets_.get() + 1}};
    return run_in<Route>(this->scratch_,
                         archpolicy::detail::sort::problem{p.items(), sizeof(T), false, false, p.shape.count}, job);
  }

  bool check(const problem& p) const { return this->is_sorted(p.items(), offsets_.get(), p.shape.count, 0); }

 private:
  array<int> offsets_{most_drawn_rows};
};

}  // namespace
}  // namespace bench
