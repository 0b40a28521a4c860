// The arguments of a reduce or a scan by key, and a block's work on one tile. When the tile has come, the block finds
// its total and its tails, which are the items that end a run. Once it has the prefix, it goes over the values again.
//
// A tile looks at the key after it, and not at the one before. An output that is in place may have replaced that one.
#pragma once

#include <archpolicy/common/device/segmented_scan.cuh>
#include <archpolicy/common/host/tile_paths.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::by_key {

// The total of some consecutive items. They are closed if the last one is a tail.
template <class Count, class T>
struct run_total {
  static constexpr bool counts_beside_flag = true;

  Count count;  // Twice their tails, and one more if the last item is not one.
  T value;      // The total of the values of their last run, without an initial value.

  __device__ Count tails() const { return count / 2; }
  __device__ bool is_closed() const { return count % 2 == 0; }
};

template <class Op>
struct join_runs {
  Op combine;

  template <class Count, class T>
  __device__ run_total<Count, T> operator()(const run_total<Count, T>& left,
                                            const run_total<unsigned, T>& right) const {
    run_total<Count, T> both{(left.count & ~Count{1}) + right.count, right.value};
    const bool is_one_run = right.count <= 2;
    if (is_one_run && !left.is_closed()) both.value = Op(combine)(left.value, right.value);
    return both;
  }
};

// The total of no items is zero, which is closed.
template <class Op>
struct append_runs {
  join_runs<Op> combine;

  template <class T>
  __device__ void operator()(optional_total<run_total<std::uint64_t, T>>& prefix,
                             const run_total<unsigned, T>& more) const {
    prefix.value = combine(prefix.value, more);
  }
};

// Where a reduce writes each run's last key and total, and the number of runs.
template <class KeysOut, class Out, class CountOut>
struct to_runs {
  static constexpr bool is_scan = false;
  KeysOut keys;
  Out values;
  CountOut count;
};

// Where a scan writes a result for each item.
template <class Out>
struct to_items {
  static constexpr bool is_scan = true;
  Out values;
  bool is_exclusive;
};

template <class Arch, class Job, int Items, int Stages>
class keyed_tiles {
  static constexpr int threads = Arch::policy.threads;
  using partial = typename Job::partial;
  using result = typename Job::result;
  using total = typename Job::total;
  using mask = item_mask<Items>;
  using key_input = staged_input<Arch, decltype(Job::keys), Items, neighbour::next>;
  using value_input = staged_input<Arch, decltype(Job::values), Items>;

  struct thread_state {
    mask tails;
    int tile_tails;
    total before;  // The total of the earlier threads.
  };
  struct scanned_tile {
    thread_state exclusive;
    typename Job::total total;
  };

 public:
  using tile = item_range;
  static constexpr bool loads_ahead = key_input::loads_ahead && value_input::loads_ahead;

  struct storage {
    typename key_input::storage keys;
    typename value_input::storage values;
    block_storage<total, threads> scan;
  };

  __device__ keyed_tiles(storage& shared, const Job& job)
      : shared_(shared),
        job_(job),
        keys_(shared.keys, job.keys, job.length, 0),
        values_(shared.values, job.values, job.length, Stages * key_input::stage_bytes) {}

  __device__ void start_load(const tile& at, int stage) {
    keys_.start(at, stage);
    values_.start(at, stage);
  }

  __device__ void wait_for_load(int stage) {
    keys_.wait(stage);
    values_.wait(stage);
  }

  __device__ scanned_tile scan_threads(const tile& at, int stage) const {
    // Each thread counts its tails and reduces its last run, and the block scans those totals.
    const int count = at.count - local_offset();
    const mask tails = mark_tails(at, stage, count);
    const unsigned is_closed = count > 0 ? tails >> (min_of(count, Items) - 1) : 0;
    const total local{2 * count_bits(tails) + 1 - is_closed, last_run(at, stage, tails << 1, count)};
    const auto all =
        archpolicy::block_scan(Arch{}, shared_.scan, local, job_.append().combine, ceil_div(at.count, Items));
    return {{tails, at.count > 0 ? static_cast<int>(all.total.tails()) : 0, all.exclusive}, all.total};
  }

  __device__ void finish(const tile& at, optional_total<typename Job::prefix> before, const thread_state& local,
                         int stage) const {
    // Extend the tile's prefix to this thread. Its first item is a head if that prefix is closed.
    const auto earlier_runs = static_cast<std::int64_t>(before.value.tails());
    const bool has_items = local_offset() < at.count;
    if (threadIdx.x > 0 && has_items) job_.append()(before, local.before);
    const bool is_head = before.value.is_closed();
    partial sum = before.value.value;
    const mask heads = local.tails << 1 | (is_head ? 1 : 0);
    if constexpr (decltype(Job::to)::is_scan) {
      // A prefix lacks the initial value, so that is joined here.
      if (has_items && !is_head) job_.scan.add(sum, before.value.value, true);
      write_scan(at, sum, heads, stage);
    } else {
      auto to = job_.to;
      if (threadIdx.x == 0 && at.first + at.count == job_.length) *to.count = earlier_runs + local.tile_tails;
      if (local.tile_tails > 0) write_runs(at, earlier_runs, sum, heads, local, stage);
    }
  }

 private:
  __device__ mask mark_tails(const tile& at, int stage, int count) const {
    const auto keys = local_keys(at, stage);
    const auto* const staged = keys_.local_in_stage(at, stage);
    auto equal = job_.equal;
    const auto differs = [&](auto a, auto b) { return !equal(a, b); };
    const auto in_stage = [&](int i) { return differs(staged[i], staged[i + 1]); };
    // The input's last item has no key after it, and is always a tail.
    const int followed = count - (at.first + at.count == job_.length ? 1 : 0);
    const mask tails = detail::mark_items<Items>(
        followed, [&](int i) { return i + 1 == Items ? in_stage(i) : differs(keys[i], keys[i + 1]); }, in_stage);
    return followed < count && followed >= 0 && followed < Items ? tails | mask{1} << followed : tails;
  }

  // Only the input's last thread has fewer than all its items, and nothing needs its total. So a sum takes them all.
  __device__ partial last_run(const tile& at, int stage, mask heads, int count) const {
    if constexpr (std::is_same_v<decltype(Job::values), ones>) {
      // A run of ones sums to its length, which is the distance from the highest head bit to `Items`.
      return detail::convert<partial>(Items - 31 + __clz(static_cast<int>((heads | 1) & ((1u << Items) - 1))));
    } else {
      return job_.scan.without_init().total(local_values(at, stage), heads, job_.scan.is_sum ? Items : count);
    }
  }

  __device__ void write_scan(const tile& at, partial sum, mask heads, int stage) const {
    constexpr bool writes_pointer = std::is_same_v<decltype(job_.to.values), result*>;
    // The results have the output's offset from a vector, which a bulk store needs.
    int offset = 0;
    if constexpr (writes_pointer) offset = detail::past_vector(job_.to.values + at.first);
    result* const all = results(offset);
    const auto values = local_values(at, stage);
#pragma unroll
    for (int i = 0; i < Items; ++i) {
      if (!job_.scan.is_sum && i >= at.count - local_offset()) continue;
      all[local_offset() + i] =
          detail::convert<result>(job_.scan.scan(sum, values[i], (heads >> i & 1) != 0, job_.to.is_exclusive));
    }
    if constexpr (writes_pointer) {
      detail::store_tile<threads, best_copy_method(Arch::target), bulk_order::shared_memory>(
          Arch{}, job_.to.values + at.first, all, at.count);
    } else {
      detail::write_items(Arch{}, job_.to.values, at.first, all, at.count);
    }
  }

  __device__ void write_runs(const tile& at, std::int64_t earlier_runs, partial sum, mask heads,
                             const thread_state& local, int stage) const {
    // Compact each run's key and total in shared memory. The keys' stage is free once every thread holds its own.
    const auto keys = local_keys(at, stage);
    __syncthreads();
    if (local.tails != 0) {
      const auto values = local_values(at, stage);
      const unsigned first = threadIdx.x == 0 ? 0 : local.before.tails();
      auto* next_key = keys_.buffer(stage) + first;
      result* next_total = results(0) + first;
#pragma unroll
      for (int i = 0; i < Items; ++i) {
        if (job_.scan.is_sum || i < at.count - local_offset()) job_.scan.add(sum, values[i], (heads >> i & 1) != 0);
        if ((local.tails >> i & 1) == 0) continue;
        *next_key++ = keys[i];
        *next_total++ = detail::convert<result>(sum);
      }
    }

    // The block stores them.
    __syncthreads();
    auto to = job_.to;
#pragma unroll 1
    for (int i = threadIdx.x; i < local.tile_tails; i += threads) {
      to.keys[earlier_runs + i] = keys_.buffer(stage)[i];
      to.values[earlier_runs + i] = results(0)[i];
    }
  }

  __device__ static int local_offset() { return static_cast<int>(threadIdx.x) * Items; }

  __device__ typename key_input::items local_keys(const tile& at, int stage) const {
    return detail::bits_as<typename key_input::items>(keys_.local(at, stage));
  }

  __device__ pack<partial, Items> local_values(const tile& at, int stage) const {
    const auto items = detail::bits_as<typename value_input::items>(values_.local(at, stage));
    pack<partial, Items> values{};
#pragma unroll
    for (int i = 0; i < Items; ++i) {
      // A user's conversion must see no item past the end.
      if (has_order_key<item_of<decltype(Job::values)>> || local_offset() + i < at.count) {
        values[i] = detail::to_accumulator<result, decltype(job_.scan.combine)>(items[i]);
      }
    }
    return values;
  }

  __device__ static result* results(int offset) {
    return reinterpret_cast<result*>(dynamic_shared_of<stage_layout>() +
                                     Stages * (key_input::stage_bytes + value_input::stage_bytes) + offset);
  }

  storage& shared_;
  const Job& job_;
  key_input keys_;
  value_input values_;
};

template <class Result, bool IsScan>
inline constexpr joined_class class_of_sum{type_class_of<Result>(), IsScan ? "" : "/runs"};

// `To` is a `to_runs` or a `to_items`.
template <class Keys, class Values, class To, class Equal, class Op, class Result>
struct keyed {
  using result = Result;
  using partial = accumulator_of<Result, Op>;
  using total = run_total<unsigned, partial>;
  using prefix = run_total<std::uint64_t, partial>;
  template <class Arch, int Items, int Stages>
  using tiles = keyed_tiles<Arch, keyed, Items, Stages>;
  static_assert(sizeof(Result) <= 128, "archpolicy: a result may have at most 128 bytes");

  // A warp's share of the look-back and the block scan is most of its work, so fewer warps take more items each.
  static constexpr int ring_threads = 192;
  // Each value takes a register or more, however narrow it is. `last_run` shifts a 32-bit word by their count.
  static constexpr int item_step = 1;
  static constexpr int max_thread_items = min_of(thread_items<Keys, Values>::max_thread_items, 31);
  static constexpr const char* type_class = class_of_sum<Result, To::is_scan>.only_if(
      thread_items<Keys, Values>::all_pointers && is_number_sum<Result, Op> && sizeof(item_of<Keys>) == sizeof(Result));

  Keys keys;
  Values values;
  To to;
  std::int64_t length;
  Equal equal;
  segmented_scan_for<Result, Op> scan;

  template <class Arch>
  __device__ void prefetch(Arch arch, const item_range& at) const {
    detail::prefetch(arch, keys, at.first, at.count);
    detail::prefetch(arch, values, at.first, at.count);
  }

  // A scan's tile replaces only its own values, but the tile before it reads its first key.
  bool is_in_place() const {
    if constexpr (To::is_scan) {
      return detail::may_begin_within(keys, to.values, length);
    } else {
      return detail::may_begin_within(keys, to.keys, length) || detail::may_begin_within(values, to.values, length);
    }
  }

  __device__ append_runs<Op> append() const { return {{scan.combine}}; }

  __host__ __device__ static constexpr int shared_bytes(int tile_items, int stages) {
    return stages * (stage_layout::bytes<Keys>(tile_items) + stage_layout::bytes<Values>(tile_items)) +
           stage_layout::bytes<const Result*>(tile_items);
  }
};

}  // namespace detail::by_key
ARCHPOLICY_DETAIL_END_NAMESPACE
