// Very short rows or segments: a lane for each item, which it ranks by comparing it with the rest of its segment. A
// warp takes several segments and lays their items end to end, so that its lanes are busy whatever the lengths.
#pragma once

#include <archpolicy/sort/work_lists.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sort {

// It is the kernel of this path, and the first of the segments' path.
template <class Keys, class Value, class Spans>
struct lanes_kernel : sort_family<Keys, Value> {
  using word = typename key_order<Keys>::word;

  struct policy {
    int threads;
    int rounds;   // A warp holds so many times 32 items at once.
    int longest;  // The work for an item grows with its segment, so a longer one goes to a team.
    bool dependent_launch;
    ARCHPOLICY_FIELDS(threads, rounds, longest, dependent_launch);
  };

  __host__ __device__ static constexpr bool accepts(const policy& p, target) {
    return p.threads % warp_size == 0 && p.longest >= 1 && p.longest <= p.rounds * warp_size;
  }

  // A warp's network wins from about one item for each lane, but wide keys make it fall back more often. More rounds
  // keep more loads in flight, and take a key's and a value's registers each.
  __host__ __device__ static constexpr policy select(target t) {
    return {128, 8, sizeof(word) == 4 ? 32 : 48, t.has(feature::griddepcontrol)};
  }

  // How many of `count` keys come before the one at `local`. Ties go to the earlier key.
  __device__ static unsigned rank_of(const word* keys, int count, int local) {
    constexpr int unrolled = 4;
    const word key = keys[local];
    unsigned negated = 0;
    int i = 0;
    ARCHPOLICY_DETAIL_TRY_UNROLL(2)
    for (; i + unrolled <= count; i += unrolled) {
      const unsigned ahead = max_of(local - i, 0);
#pragma unroll
      for (int j = 0; j < unrolled; ++j) decrement_if_less(negated, keys[i + j], j, key, ahead);
    }
#pragma unroll
    for (int j = 0; j + 1 < unrolled; ++j) {
      if (i + j < count) decrement_if_less(negated, keys[i + j], i + j, key, local);
    }
    return 0 - negated;
  }

  template <class Arch>
  __device__ static void run(Arch arch, const job<Keys, Value>& args, const Spans& spans, int spans_per_warp,
                             const work_lists& lists) {
    constexpr policy p = Arch::policy;
    constexpr int warps = p.threads / warp_size;
    __shared__ word ordered_by_warp[warps][p.rounds * warp_size];
    word* const ordered = ordered_by_warp[warp_index()];
    const int lane = static_cast<int>(lane_index());
    archpolicy::release_next_kernel(arch);

    // Each lane takes a segment, and lists it if it is too long. The others are laid end to end.
    const std::int64_t index = (std::int64_t{blockIdx.x} * warps + warp_index()) * spans_per_warp + lane;
    const span local = lane < spans_per_warp && index < spans.count ? spans[index] : span{0, 0};
    if constexpr (!std::is_same_v<Spans, row_spans>) lists.add(local, local.length > p.longest);
    const int length = local.length > 0 && local.length <= p.longest ? static_cast<int>(local.length) : 0;
    const auto ends = archpolicy::warp_scan(arch, length, plus{});

    // Each iteration takes as many whole segments as fit. It reads them all before it writes, so it can work in place.
    for (int first = 0; warp_uniform(first < ends.total);) {
      const int end = ends.inclusive - first;
      const int count = archpolicy::shuffle(end, static_cast<int>(count_lanes(end <= p.rounds * warp_size)) - 1);

      // Load the items. Each lane finds the lane that holds its item's segment by a binary search.
      typename Keys::bits keys[p.rounds];
      Value values[p.rounds];
      int owners[p.rounds];
#pragma unroll
      for (int i = 0; i < p.rounds; ++i) {
        if (!warp_uniform(i * warp_size < count)) break;
        const int offset = min_of(i * warp_size + lane, count - 1);
        owners[i] = 0;
#pragma unroll
        for (int step = warp_size / 2; step > 0; step /= 2) {
          if (archpolicy::shuffle(end, owners[i] + step - 1) <= offset) owners[i] += step;
        }
        const std::int64_t begin = archpolicy::shuffle(local.begin, owners[i]);
        const int position = offset - archpolicy::shuffle(end - length, owners[i]);
        keys[i] = args.in.keys[begin + position];
        values[i] = args.value_at(begin, position);
      }

      // Share the ordered keys, then rank each item within its segment and write it there.
#pragma unroll
      for (int i = 0; i < p.rounds; ++i) {
        if (i * warp_size < count) ordered[i * warp_size + lane] = args.order(keys[i]);
      }
      __syncwarp();
#pragma unroll
      for (int i = 0; i < p.rounds; ++i) {
        if (!warp_uniform(i * warp_size < count)) break;
        const int offset = i * warp_size + lane;
        const std::int64_t begin = archpolicy::shuffle(local.begin, owners[i]);
        const int start = archpolicy::shuffle(end - length, owners[i]);
        const int stop = archpolicy::shuffle(end, owners[i]);
        if (offset >= count) continue;
        const unsigned rank = rank_of(ordered + start, stop - start, offset - start);
        args.out.put(begin + rank, keys[i], values[i]);
      }
      __syncwarp();
      first += count;
    }
  }

  // A warp takes fewer than 32 segments until the SMs are full.
  struct lanes_schedule : basic_schedule {
    int spans_per_warp;
    std::int64_t blocks;

    void spread(const resources<policy>& at, std::int64_t count) {
      const std::int64_t warps = at.policy.threads / warp_size;
      spans_per_warp = max_of(clamp_count(ceil_div(count, at.resident_blocks() * warps), warp_size), 1);
      blocks = ceil_div(count, spans_per_warp * warps);
    }
  };
};

template <class Keys, class Value>
struct sort_lanes : lanes_kernel<Keys, Value, row_spans> {
  using policy = typename sort_lanes::lanes_kernel::policy;
  using schedule = typename sort_lanes::lanes_kernel::lanes_schedule;
  static constexpr const char* name = "sort_lanes";
  static constexpr bool for_one_row = false;

  // Unless they are few, it is the faster on all the rows that it can hold.
  static bool suits(const thresholds& p, const device&, target, const problem& shape) {
    return shape.rows > p.few_rows;
  }

  static schedule schedule_for(const resources<policy>& at, const problem& p) {
    if (p.length > at.policy.longest) return refuse<schedule>("a row is too long to rank by comparing every pair");
    schedule s{};
    s.spread(at, p.length > 0 ? p.rows : 0);
    return s;
  }

  template <class Plan, class Context>
  static status launch(const Plan& plan, const schedule& s, const problem& p, const job<Keys, Value>& args,
                       const Context& ctx) {
    return plan.launch(grid(s.blocks).without_overlap(), ctx.stream, args, row_spans{p.rows, p.length, p.stride},
                       s.spans_per_warp, {});
  }
};

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
