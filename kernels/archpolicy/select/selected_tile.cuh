// A select's arguments, and a block's work on one tile: it moves the kept items together as soon as they have come, and
// writes them once it knows how many came before.
#pragma once

#include <archpolicy/common/host/tile_paths.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::select {

enum class kind {
  keep,       // The items that pass the test.
  partition,  // Those, and from the output's end backwards the others.
  unique,     // The items that the test does not find equal to the one before.
};

struct is_set {
  template <class Flag>
  __host__ __device__ bool operator()(const Flag& flag) const {
    return static_cast<bool>(flag);
  }
};

struct add_counts {
  plus combine;

  __device__ void operator()(optional_total<std::int64_t>& prefix, unsigned count) const { prefix.value += count; }
};

template <class Arch, class Job, int Items, int Stages>
class selected_tiles {
  static constexpr int threads = Arch::policy.threads;
  using item = typename Job::item;
  using mask = item_mask<Items>;
  using input =
      staged_input<Arch, decltype(Job::in), Items, Job::what == kind::unique ? neighbour::previous : neighbour::none>;
  using flag_input = staged_input<Arch, decltype(Job::flags), Items>;

 public:
  using tile = item_range;
  static constexpr bool loads_ahead = input::loads_ahead && flag_input::loads_ahead;

  struct storage {
    typename input::storage in;
    typename flag_input::storage flags;
    block_storage<unsigned, threads> scan;
  };

  __device__ selected_tiles(storage& shared, const Job& job)
      : shared_(shared),
        job_(job),
        in_(shared.in, job.in, job.length, 0),
        flags_(shared.flags, job.flags, job.length, Stages * input::stage_bytes) {}

  __device__ void start_load(const tile& at, int stage) {
    in_.start(at, stage);
    flags_.start(at, stage);
  }

  __device__ void wait_for_load(int stage) {
    in_.wait(stage);
    flags_.wait(stage);
  }

  // Every thread is left with the tile's count.
  __device__ scanned<unsigned> scan_threads(const tile& at, int stage) const {
    // Mark the items to keep.
    const int offset = static_cast<int>(threadIdx.x) * Items;
    const int count = at.count - offset;
    const auto held = in_.local(at, stage);
    mask kept = 0;
    if constexpr (Job::what == kind::unique) {
      kept = differing(detail::bits_as<typename input::items>(held), in_.local_in_stage(at, stage),
                       at.first + offset == 0, count);
    } else if constexpr (Job::has_flags) {
      kept = passing(detail::bits_as<typename flag_input::items>(flags_.local(at, stage)),
                     flags_.local_in_stage(at, stage), count);
    } else {
      kept = passing(detail::bits_as<typename input::items>(held), in_.local_in_stage(at, stage), count);
    }

    // Count those of the earlier threads. The scan's barrier also frees the stage, since every thread has its items.
    const unsigned local = count_bits(kept);
    const scanned<unsigned> all = archpolicy::block_scan(Arch{}, shared_.scan, local, plus{});
    const int before = static_cast<int>(all.inclusive - local);

    // Compact them at the front of the stage. A partition puts the others at its end, backwards.
    const auto items = detail::bits_as<typename input::items>(held);
    item* next = in_.buffer(stage) + before;
    [[maybe_unused]] item* next_rejected = in_.buffer(stage) + (at.count - 1 - (offset - before));
    [[maybe_unused]] const mask rejected = ~kept & (count >= Items ? ~mask{0} : (mask{1} << max_of(count, 0)) - 1);
#pragma unroll
    for (int i = 0; i < Items; ++i) {
      if ((kept >> i & 1) != 0) *next++ = items[i];
      if (Job::what == kind::partition && (rejected >> i & 1) != 0) *next_rejected-- = items[i];
    }
    return {all.total, all.total, all.total};
  }

  __device__ void finish(const tile& at, const optional_total<std::int64_t>& prefix, unsigned count, int stage) const {
    const int kept = static_cast<int>(count);
    const item* const from = in_.buffer(stage);
    detail::write_items(Arch{}, job_.out, prefix.value, from, kept);
    if constexpr (Job::what == kind::partition) {
      const std::int64_t rejected = at.first + at.count - prefix.value - kept;
      detail::write_items(Arch{}, job_.out, job_.length - rejected, from + kept, at.count - kept);
    }
    if (threadIdx.x == 0 && at.first + at.count == job_.length) {
      auto count_out = job_.count_out;
      *count_out = prefix.value + kept;
    }
  }

 private:
  // CUB passes its operators variables, and they need not be const.
  template <class T>
  __device__ mask passing(const pack<T, Items>& held, const T* staged, int count) const {
    auto test = job_.test;
    const auto passes = [&](T each) { return static_cast<bool>(test(each)); };
    return detail::mark_items<Items>(
        count, [&](int i) { return passes(held[i]); }, [&](int i) { return passes(staged[i]); });
  }

  __device__ mask differing(const typename input::items& held, const item* staged, bool is_first, int count) const {
    auto equal = job_.test;
    const auto differs = [&](item a, item b) { return !equal(a, b); };
    const auto in_stage = [&](int i) { return (is_first && i == 0) || differs(staged[i - 1], staged[i]); };
    return detail::mark_items<Items>(
        count, [&](int i) { return i == 0 ? in_stage(0) : differs(held[i - 1], held[i]); }, in_stage);
  }

  storage& shared_;
  const Job& job_;
  input in_;
  flag_input flags_;
};

// `Test` sees the flags, or the items if `Flags` is `ones`.
template <kind What, class In, class Flags, class Out, class CountOut, class Test>
struct selector {
  using item = item_of<In>;
  using total = unsigned;
  using prefix = std::int64_t;
  template <class Arch, int Items, int Stages>
  using tiles = selected_tiles<Arch, selector, Items, Stages>;
  static constexpr int item_step = thread_items<In, Flags>::item_step;
  static constexpr int max_thread_items = thread_items<In, Flags>::max_thread_items;
  static constexpr int ring_threads = 256;  // More would leave each fewer items for its share of the block scan.
  static constexpr kind what = What;
  static constexpr bool has_flags = !std::is_same_v<Flags, ones>;
  static constexpr const char* type_class =
      is_tuned_call<In, Out, item> && !has_flags ? type_class_of<item>() : nullptr;

  In in;
  Flags flags;
  Out out;
  CountOut count_out;
  std::int64_t length;
  Test test;

  template <class Arch>
  __device__ void prefetch(Arch arch, const item_range& at) const {
    detail::prefetch(arch, in, at.first, at.count);
    detail::prefetch(arch, flags, at.first, at.count);
  }

  bool is_in_place() const {
    return detail::may_begin_within(in, out, length) || detail::may_begin_within(flags, out, length);
  }

  __device__ add_counts append() const { return {}; }

  __host__ __device__ static constexpr int shared_bytes(int tile_items, int stages) {
    return stages * (stage_layout::bytes<In>(tile_items) + stage_layout::bytes<Flags>(tile_items));
  }
};

}  // namespace detail::select
ARCHPOLICY_DETAIL_END_NAMESPACE
