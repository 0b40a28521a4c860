// How a block of the sample sort fills its shared memory from pieces, and writes it back. path.cuh has the words.
#pragma once

#include <archpolicy/common/sample_sort/held_items.cuh>
#include <archpolicy/common/sample_sort/tables.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sample_sort {

// The sum of the lengths of some pieces, and that of their offsets, which are the items of earlier children.
struct piece_sums {
  std::int64_t items;
  std::int64_t earlier;
};

template <class Arch, class Job, int Items>
class moves {
  static constexpr int capacity = held_threads * Items;

 public:
  __device__ moves(held_storage<Job, Items>& held, const std::uint16_t* offsets) : held_(held), offsets_(offsets) {}

  __device__ static void wait_for_loads() {
    if constexpr (Arch::target.has(feature::cp_async)) wait_for_words();
  }

  // A piece's offset in its tile, and that of its end.
  __device__ uint2 bounds_of(const piece_list& list, unsigned nth) const {
    if (nth >= list.count) return {};
    const std::uint16_t* const offsets = offsets_ + list.offsets + std::uint64_t{nth} * list.stride;
    return {offsets[0], offsets[1]};
  }

  // Calls `visit(nth, from, place, length)` in each round, with this thread's piece. All threads make each call.
  // `next` has the bounds of its first.
  template <class Visit>
  __device__ piece_sums for_each_piece(const piece_list& list, uint2 next, Visit visit) const {
    piece_sums sums{};
#pragma unroll 1
    for (unsigned first = 0; first < list.count; first += held_threads) {
      const unsigned nth = first + threadIdx.x;
      const unsigned offset = next.x;
      const unsigned length = next.y - next.x;
      next = bounds_of(list, nth + held_threads);
      // Rounds take turns in two pairs of buffers, which saves a barrier.
      const auto buffers = held_.sums + first / held_threads % 2 * 2;
      const unsigned earlier = detail::warp_sum(Arch{}, offset);
      if (lane_index() == 0) buffers[1][warp_index()] = earlier;
      const prefix<unsigned> round = detail::block_prefix_sum(Arch{}, buffers[0], length, held_warps);
      sums.earlier += detail::warp_sum(Arch{}, lane_index() < held_warps ? buffers[1][lane_index()] : 0);
      visit(nth, list.first_tile + std::int64_t{nth} * capacity + offset, sums.items + round.before,
            static_cast<int>(length));
      sums.items += round.total;
    }
    return sums;
  }

  // The same sums, sooner.
  __device__ piece_sums measure(const piece_list& list) const {
    std::uint64_t ends = 0;
    std::uint64_t begins = 0;
#pragma unroll 4
    for (unsigned nth = threadIdx.x; nth < list.count; nth += held_threads) {
      const uint2 bounds = bounds_of(list, nth);
      begins += bounds.x;
      ends += bounds.y;
    }
    begins = detail::block_sum(Arch{}, held_.wide[0], begins, held_warps);
    ends = detail::block_sum(Arch{}, held_.wide[1], ends, held_warps);
    return {static_cast<std::int64_t>(ends - begins), static_cast<std::int64_t>(begins)};
  }

  // Loads up to `most` items of the pieces, after the first `skipped`. `with_source(visit)` gives their arrays.
  template <class WithSource>
  __device__ piece_sums load_pieces(const piece_list& list, uint2 bounds, int skipped, int most,
                                    WithSource with_source) const {
    // So many lanes copy a piece, which on average has a few dozen items. The whole block copies a long one.
    constexpr int team = 16;
    constexpr int longest_of_team = 256;
    return for_each_piece(list, bounds, [&](unsigned nth, std::int64_t from, std::int64_t place, int length) {
      const int index = clamp_count(place, capacity + skipped) - skipped;
      const int first = max_of(index, 0);
      const int loaded = min_of(index + length, most) - first;
      held_.pieces[threadIdx.x] = {from + (first - index), first, loaded};
      const bool has_long = __syncthreads_or(loaded > longest_of_team) != 0;
      const unsigned count = min_of<unsigned>(list.count - (nth - threadIdx.x), held_threads);
      with_source([&](const auto& source) {
#pragma unroll 1
        for (unsigned each = threadIdx.x / team; each < count; each += held_threads / team) {
          const piece own = held_.pieces[each];
          if (own.length <= longest_of_team) load<team>(source, own, static_cast<int>(threadIdx.x % team));
        }
#pragma unroll 1
        for (unsigned base = 0; has_long && base < count; base += warp_size) {
#pragma unroll 1
          for (unsigned rest = __ballot_sync(all_lanes, held_.pieces[base + lane_index()].length > longest_of_team);
               rest != 0; rest &= rest - 1) {
            load<held_threads>(source, held_.pieces[base + __ffs(static_cast<int>(rest)) - 1],
                               static_cast<int>(threadIdx.x));
          }
        }
      });
    });
  }

  // Loads consecutive items of the input.
  template <class In>
  __device__ void load_input(const In& in, std::int64_t first, int count) const {
    using value = typename Job::value;
    const piece all{first, 0, count};
    if constexpr (std::is_pointer_v<decltype(in.values)> && std::is_integral_v<value>) {
      if (in.values == nullptr) {
        for (int i = static_cast<int>(threadIdx.x); i < count; i += held_threads)
          held_.values[i] = static_cast<value>(first + i);
        return load<held_threads>(columns<decltype(in.keys), no_value*>{in.keys, nullptr}, all,
                                  static_cast<int>(threadIdx.x));
      }
    }
    load<held_threads>(in, all, static_cast<int>(threadIdx.x));
  }

  template <class Keys>
  __device__ void load_key(int index, Keys keys, std::int64_t at) const {
    if constexpr (loads_async<Arch, Keys, typename Job::key>) {
      sample_sort::load_async(true, &held_.keys[index], keys, at);
    } else {
      held_.keys[index] = keys[at];
    }
  }

  // Writes the items in their `order`. Returns whether one of this thread's follows a peer with a greater index.
  template <class Out>
  __device__ bool store(Out to, std::int64_t begin, int count) const {
    const std::uint16_t* const order = held_.order + threadIdx.x;
    const auto keys = to.keys + (begin + threadIdx.x);
    [[maybe_unused]] const auto values = to.values + (Job::has_values ? begin + threadIdx.x : 0);
    bool is_upset = false;
#pragma unroll 4
    for (int i = 0; i < count - static_cast<int>(threadIdx.x); i += held_threads) {
      // The first item has no mark, so what lies before the order does not count.
      const unsigned marked = order[i];
      is_upset |= marked - follows_peer < order[i - 1] % follows_peer;
      sample_sort::store_item(keys, i, held_.keys[marked % follows_peer]);
      if constexpr (Job::has_values) sample_sort::store_item(values, i, held_.values[marked % follows_peer]);
    }
    return is_upset;
  }

 private:
  template <int Team, class Keys, class Values>
  __device__ void load(const columns<Keys, Values>& from, const piece each, int lane) const {
    using key = typename Job::key;
    using value = std::conditional_t<std::is_same_v<Values, no_value*>, no_value, typename Job::value>;
    constexpr bool has_values = !std::is_same_v<value, no_value>;
    if constexpr (loads_async<Arch, Keys, key> && loads_async<Arch, Values, value>) {
      constexpr int at_once = 4;
      const key* keys = from.keys + each.from + lane;
      [[maybe_unused]] auto values = from.values + (has_values ? each.from + lane : 0);
      int index = each.index + lane;
#pragma unroll 1
      for (int left = each.length - lane; left > 0; left -= at_once * Team) {
#pragma unroll
        for (int i = 0; i < at_once * Team; i += Team) {
          sample_sort::load_async(i < left, &held_.keys[index] + i, keys, i);
          if constexpr (has_values) sample_sort::load_async(i < left, &held_.values[index] + i, values, i);
        }
        index += at_once * Team;
        keys += at_once * Team;
        if constexpr (has_values) values += at_once * Team;
      }
    } else {
      // Several loads are in flight before the first is stored.
      constexpr int at_once = clamp(64 / Job::item_bytes, 1, 4);
      Keys key_items = from.keys;
      [[maybe_unused]] Values value_items = from.values;
#pragma unroll 1
      for (int first = lane; first < each.length; first += at_once * Team) {
        key keys[at_once];
        [[maybe_unused]] value values[at_once];
#pragma unroll
        for (int j = 0; j < at_once; ++j) {
          const std::int64_t at = each.from + min_of(first + j * Team, each.length - 1);
          keys[j] = key_items[at];
          if constexpr (has_values) values[j] = value_items[at];
        }
#pragma unroll
        for (int j = 0; j < at_once; ++j) {
          if (first + j * Team >= each.length) break;
          held_.keys[each.index + first + j * Team] = keys[j];
          if constexpr (has_values) held_.values[each.index + first + j * Team] = values[j];
        }
      }
    }
  }

  held_storage<Job, Items>& held_;
  const std::uint16_t* offsets_;
};

}  // namespace detail::sample_sort
ARCHPOLICY_DETAIL_END_NAMESPACE
