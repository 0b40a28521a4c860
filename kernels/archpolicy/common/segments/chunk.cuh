// A warp's work on what it loads at once: one chunk of a long segment, or several short segments.
#pragma once

#include <archpolicy/common/device/registers.cuh>
#include <archpolicy/common/device/warp.cuh>
#include <archpolicy/common/segments/order.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// Consecutive items of one segment, which one lane joins.
struct lane_share {
  std::int64_t first;
  std::int64_t position;
  int count;
  int nth;  // So many lanes before this one have items of the same chunk.
};

// Each lane has consecutive items, which pass through shared memory so that the accesses to global memory are
// coalesced. All lanes make each call.
template <class Arch, class Job>
class segment_tile {
  using order = segment_order<Job>;
  using item = typename order::item;
  using partial = typename order::partial;
  static constexpr int items = order::lane_items;

  // An empty slot after each 128 bytes keeps lanes that are a power of two apart on different banks.
  __host__ __device__ static constexpr unsigned padded(unsigned slot) {
    return items == 1 ? slot : slot + slot / static_cast<unsigned>(floor_power_of_two(128 / order::staged_bytes));
  }

 public:
  struct storage {
    alignas(item) alignas(partial) unsigned char bytes[padded(order::tile_items) * order::staged_bytes];
  };

  __device__ segment_tile(storage& shared, const Job& job) : shared_(shared), job_(job) {}

  // Returns the total of the lane's chunk as far as the end of its own share. The shares lie end to end in `staged`
  // items from `origin` on. If that is 0 they lie anywhere, and each lane reads its own.
  __device__ partial reduce(const lane_share& own, std::int64_t origin, int staged) {
    own_ = own;
    origin_ = origin;
    staged_ = staged;

    // Load the items.
    typename order::in_type in = job_.in;
    item held[items] = {};
    if (staged > 0) {
      item* const tile = reinterpret_cast<item*>(shared_.bytes);
      for_stripe([&](int i, unsigned slot) { held[i] = in[origin + slot]; });
      __syncwarp();
      for_stripe([&](int i, unsigned slot) { tile[padded(slot)] = held[i]; });
      __syncwarp();
      for_share([&](int i) { held[i] = tile[padded(offset() + i)]; });
    } else {
      for_share([&](int i) { held[i] = in[own.first + i]; });
    }

    // Each lane joins its items, and then the totals of the lanes before it in its chunk.
    auto op = job_.in_order();
    partial sum{};
    for_share([&](int i) {
      terms_[i] = job_.term(held[i], own.position + i);
      if (i == 0) sum = terms_[0];
      if (i > 0) sum = op(sum, terms_[i]);
    });
    const int reach = own.count > 0 ? own.nth : 0;
    if (warp_uniform(reach > 0)) {
#pragma unroll
      for (int step = 1; step < warp_size; step *= 2) {
        const partial left = below(sum, step);
        if (step <= reach) sum = op(left, sum);
      }
    }
    return inclusive_ = sum;
  }

  // The same for `count` items of one segment. Every lane gets their total.
  __device__ partial reduce_chunk(std::int64_t begin, std::int64_t position, int count) {
    const int lane = static_cast<int>(lane_index());
    const std::int64_t own = position + lane * items;
    const partial sum =
        reduce({begin + own, own, clamp(count - lane * items, 0, int{items}), lane}, begin + position, count);
    return archpolicy::shuffle(sum, (count - 1) / items);
  }

  // After either, it scans the items and stores the results. `sum` is the total of all before the lane's chunk.
  __device__ void scan(typename order::total sum) {
    const partial earlier_lanes = below(inclusive_, 1);
    if (own_.nth > 0 && own_.count > 0) order::append(job_, sum, earlier_lanes);
    for_share([&](int i) {
      const partial before = sum.value;
      order::append(job_, sum, terms_[i]);
      terms_[i] = detail::either(job_.is_exclusive, before, sum.value);
    });
    auto out = job_.out;
    if (staged_ > 0) {
      partial* const tile = reinterpret_cast<partial*>(shared_.bytes);
      __syncwarp();
      for_share([&](int i) { tile[padded(offset() + i)] = terms_[i]; });
      __syncwarp();
      for_stripe([&](int, unsigned slot) { out[origin_ + slot] = job_.result(tile[padded(slot)]); });
    } else {
      for_share([&](int i) { out[own_.first + i] = job_.result(terms_[i]); });
    }
  }

 private:
  static constexpr int items_per_test = 4;  // A warp with few items skips the rest, so many at a time.

  __device__ unsigned offset() const { return static_cast<unsigned>(own_.first - origin_); }

  template <class Visit>
  __device__ void for_stripe(Visit visit) const {
#pragma unroll
    for (int i = 0; i < items; ++i) {
      if (i > 0 && i % items_per_test == 0 && i * warp_size >= staged_) break;
      if (static_cast<int>(i * warp_size + lane_index()) < staged_) visit(i, i * warp_size + lane_index());
    }
  }

  template <class Visit>
  __device__ void for_share(Visit visit) const {
#pragma unroll
    for (int i = 0; i < items; ++i) {
      if (i == items_per_test && !warp_uniform(own_.count > i)) break;
      if (i < own_.count) visit(i);
    }
  }

  __device__ static partial below(const partial& value, int step) {
    return detail::shuffle_words(value, [=](unsigned word) { return __shfl_up_sync(all_lanes, word, step); });
  }

  storage& shared_;
  const Job& job_;
  lane_share own_{};
  std::int64_t origin_ = 0;
  int staged_ = 0;
  partial terms_[items] = {};
  partial inclusive_{};
};

// The total of `Count` terms from `first` on, which is a power of two.
template <int Count, class Op, class Term>
__device__ __forceinline__ auto join_pairwise(int first, Op& op, const Term& term) {
  if constexpr (Count == 1) {
    return term(first);
  } else {
    auto left = detail::join_pairwise<Count / 2>(first, op, term);
    auto right = detail::join_pairwise<Count / 2>(first + Count / 2, op, term);
    return static_cast<decltype(term(0))>(op(left, right));
  }
}

// These two give lane 0 the total of `count` items of a segment, in any order. Each starts all its loads, and then
// joins the items.

template <class Arch, class Job>
__device__ __forceinline__ typename Job::partial reduce_in_rows(Arch arch, const Job& job, std::int64_t begin,
                                                                std::int64_t position, int count) {
  using order = segment_order<Job>;
  constexpr int rows = order::max_rows;
  typename order::in_type in = job.in;
  auto op = job.in_order();
  const int lane = static_cast<int>(lane_index());
  typename Job::partial sum{};
  typename order::item held[rows] = {};
  const std::int64_t first = position + lane;
  if (warp_uniform(count == rows * warp_size)) {
    // A whole chunk tests no bounds, and a tree lets its steps overlap.
#pragma unroll
    for (int i = 0; i < rows; ++i) held[i] = in[begin + first + i * warp_size];
    __syncwarp();  // Without it, ptxas saves registers by keeping few loads in flight.
    sum = detail::join_pairwise<rows>(0, op, [&](int i) { return job.term(held[i], first + i * warp_size); });
  } else {
    // A short one skips its last rows.
    constexpr int rows_per_test = 8;
    const int left = count - lane;
#pragma unroll
    for (int i = 0; i < rows; ++i) {
      if (i > 0 && i % rows_per_test == 0 && i * warp_size >= count) break;
      if (i * warp_size < left) held[i] = in[begin + first + i * warp_size];
    }
    if (left > 0) sum = job.term(held[0], first);
#pragma unroll
    for (int i = 1; i < rows; ++i) {
      if (i % rows_per_test == 0 && i * warp_size >= count) break;
      if (i * warp_size < left) sum = op(sum, job.term(held[i], first + i * warp_size));
    }
  }
  return archpolicy::warp_reduce(arch, sum, job.scan.combine, min_of(count, int{warp_size}));
}

// The items before the first whole vector, and after the last, go to the first lanes.
template <class Arch, class Job>
__device__ __forceinline__ typename Job::partial reduce_in_vectors(Arch arch, const Job& job, std::int64_t begin,
                                                                   std::int64_t position, int count) {
  using order = segment_order<Job>;
  using item = typename order::item;
  constexpr int size = vector_bytes / sizeof(item);
  constexpr int vectors = order::max_rows / size;
  const item* const from = job.in + begin + position;
  const int lane = static_cast<int>(lane_index());
  const int head = min_of<int>(count, (-detail::past_vector(from) & (vector_bytes - 1)) / sizeof(item));
  const int whole = (count - head) / size;
  const int tail = head + whole * size + lane;
  pack<item, 2> ends{};
  packed<item, size> held[vectors] = {};
  if (lane < head) ends[0] = from[lane];
  if (tail < count) ends[1] = from[tail];
#pragma unroll
  for (int v = 0; v < vectors; ++v) {
    if (v * warp_size + lane < whole)
      held[v] =
          detail::bits_as<packed<item, size>>(archpolicy::load_pack<size>(from + head + (v * warp_size + lane) * size));
  }
  auto sum = order::nothing(job);
  if (lane < head) order::append(job, sum, job.term(ends[0], position + lane));
#pragma unroll
  for (int v = 0; v < vectors; ++v) {
    if (v * warp_size + lane >= whole) continue;
    const auto items = detail::bits_as<pack<item, size>>(held[v]);
    const std::int64_t first = position + head + (v * warp_size + lane) * size;
    typename order::total own{job.term(items[0], first), true};
#pragma unroll
    for (int i = 1; i < size; ++i) order::append(job, own, job.term(items[i], first + i));
    order::append(job, sum, own.value);
  }
  if (tail < count) order::append(job, sum, job.term(ends[1], position + tail));
  const int busy = max_of(max_of(head, min_of(whole, int{warp_size})), count - head - whole * size);
  return archpolicy::warp_reduce(arch, sum.value, job.scan.combine, busy);
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
