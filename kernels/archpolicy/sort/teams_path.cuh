// Rows or segments that one warp or one block can hold. That team reads them once, sorts them in shared memory, and
// writes them once. It makes a radix pass for each digit in which the keys differ, unless network.cuh takes them.
#pragma once

#include <archpolicy/sort/network.cuh>
#include <archpolicy/sort/work_lists.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sort {

// It is the kernel of this path, and one of the segments' path.
template <class Keys, class Value, class Spans>
struct teams_kernel : sort_family<Keys, Value> {
  using base = sort_family<Keys, Value>;
  static constexpr bool is_batch = std::is_same_v<Spans, row_spans>;

  struct policy {
    int threads;
    int items;  // The most that each thread holds.
    int min_blocks;
    bool dependent_launch;
    ARCHPOLICY_FIELDS(threads, items, min_blocks, dependent_launch);
  };
  static constexpr const char* name = "sort_teams";

  __host__ __device__ static constexpr int shared_bytes(const policy& p) {
    return p.threads / warp_size * tile_storage_bytes(warp_size, p.items, base::item_bytes);
  }

  // The spans that the warps hold take less than a byte for each thread.
  __host__ __device__ static constexpr bool accepts(const policy& p, target t) {
    return p.threads >= digit_values && p.threads % warp_size == 0 && p.items >= most_network_items &&
           p.min_blocks >= 1 && shared_bytes(p) + p.threads <= target{t.sm}.portable_limits().smem_per_block_optin;
  }

  // The items take at most half of a thread's 64 registers. A thread gives up one if two blocks then fit an SM, so that
  // one works while the other waits, and more if even one block does not fit.
  __host__ __device__ static constexpr policy select(target t) {
    const auto fitting = [t](const policy& p) {
      return blocks_per_sm(t.limits(), p.threads, shared_bytes(p) + p.threads, 64);
    };
    // The order of a double takes registers too.
    const int items = lesser(32 / base::item_registers, std::is_same_v<typename Keys::named, double> ? 12 : 16);
    policy p{2 * digit_values, items, 1, t.has(feature::griddepcontrol)};
    if (fitting(p) < 2 && items > most_network_items && fitting({p.threads, items - 1, 1, false}) >= 2) --p.items;
    while (!accepts(p, t) && p.items > most_network_items) --p.items;
    if (!accepts(p, t)) p = {digit_values, items, 1, p.dependent_launch};
    p.min_blocks = greater(fitting(p), 1);
    return p;
  }

  template <int Threads, class Arch, class Storage>
  __device__ static void sort_by_digits(Arch arch, Storage& shared, const job<Keys, Value>& call, span own) {
    digit_tile<typename Keys::bits, Value, Threads, Arch::policy.items, false> tile(shared,
                                                                                    static_cast<int>(own.length));
    const auto first = call.order(call.in.keys[own.begin]);
    tile.load_keys(call.in.keys + own.begin);
    tile.load_values(call.in.values, own.begin, call.origin(own.begin));
    typename key_order<Keys>::word varying = 0;
    tile.for_each_key([&](auto key) { varying |= call.order(key) ^ first; });

    for (int nth = 0; nth < call.order.digits; ++nth) {
      if (tile.any(call.order.digit_of_word(varying, nth) != 0)) tile.pass(arch, call.order.digit(nth));
    }
    tile.sync();
    tile.store(call.out.keys, call.out.values, own.begin);
  }

  template <class Arch, class Storage>
  __device__ static void sort_in_warp(Arch arch, Storage& shared, const job<Keys, Value>& call, span own) {
    const auto fits = [&](int items) { return warp_uniform(own.length <= items * warp_size); };
    const bool is_done =
        fits(2)   ? sort::sort_by_network<2>(arch, shared, call, own)
        : fits(4) ? sort::sort_by_network<4>(arch, shared, call, own)
                  : fits(most_network_items) && sort::sort_by_network<most_network_items>(arch, shared, call, own);
    if (!is_done) sort_by_digits<warp_size>(arch, shared, call, own);
  }

  // With `is_listed` it takes the lists that an earlier kernel has filled. Otherwise it takes `spans` themselves.
  // Unless those are rows, there is at most one for each warp, and it lists those that are too long.
  template <class Arch>
  __device__ static void run(Arch arch, const job<Keys, Value>& call, const Spans& spans, const work_lists& lists,
                             bool is_listed) {
    constexpr policy p = Arch::policy;
    constexpr int warps = p.threads / warp_size;
    constexpr int warp_items = warp_size * p.items;
    using block_storage = tile_storage<typename Keys::bits, Value, p.threads, p.items>;
    using warp_storage = tile_storage<typename Keys::bits, Value, warp_size, p.items>;
    static_assert(sizeof(block_storage) <= shared_bytes(p) && warps * sizeof(warp_storage) <= shared_bytes(p));
    [[maybe_unused]] __shared__ span held[warps];
    archpolicy::release_next_kernel(arch);

    std::int64_t for_blocks = spans.count;
    std::int64_t for_warps = spans.count;
    const unsigned warps_first = warp_index() * gridDim.x + blockIdx.x;
    if constexpr (is_batch) {
      (spans.length <= warp_items ? for_blocks : for_warps) = 0;
    } else if (is_listed) {
      for_blocks = lesser(lists.counts->for_blocks, lists.blocks_room);
      for_warps = lesser(lists.counts->for_warps, lists.warps_room);
    } else {
      const span own = lane_index() == 0 && warps_first < spans.count ? spans[warps_first] : span{0, 0};
      lists.add_tiles(own);
      if (lane_index() == 0) held[warp_index()] = own;
      __syncthreads();
    }
    const auto span_at = [&](std::int64_t i, [[maybe_unused]] const span* list, [[maybe_unused]] unsigned warp) {
      if constexpr (is_batch) {
        return spans[i];
      } else {
        return is_listed ? list[i] : held[warp];
      }
    };

    unsigned turn = 0;
    for (std::int64_t i = blockIdx.x; i < for_blocks; i += gridDim.x) {
      const span own = span_at(i, lists.for_blocks, turn++);
      if (own.length <= warp_items || own.length > p.threads * p.items) continue;
      sort_by_digits<p.threads>(arch, *archpolicy::dynamic_shared_of<teams_kernel, block_storage>(), call, own);
    }

    warp_storage& shared = archpolicy::dynamic_shared_of<teams_kernel, warp_storage>()[warp_index()];
    for (std::int64_t i = warps_first; warp_uniform(i < for_warps); i += gridDim.x * warps) {
      const span own = span_at(i, lists.for_warps, warp_index());
      if (warp_uniform(own.length > 0 && own.length <= warp_items)) sort_in_warp(arch, shared, call, own);
    }
  }

  // There is work for at most `teams` of them.
  template <class Plan>
  static grid grid_for(const Plan& plan, std::int64_t teams) {
    const int bytes = shared_bytes(plan.policy());
    return grid(lesser(teams, sort::resident_blocks(plan, bytes))).with_shared_bytes(bytes);
  }
};

template <class Keys, class Value>
struct sort_teams : teams_kernel<Keys, Value, row_spans> {
  using kernel = teams_kernel<Keys, Value, row_spans>;
  using policy = typename kernel::policy;

  struct schedule : basic_schedule {};

  static schedule schedule_for(const resources<policy>& at, const problem& p) {
    if (p.length > at.policy.threads * at.policy.items) return refuse<schedule>("a row does not fit a block");
    if (kernel::shared_bytes(at.policy) > at.max_shared_bytes) {
      return refuse<schedule>("the tile does not fit shared memory");
    }
    return {};
  }

  template <class Plan, class Call>
  static status launch(const Plan& plan, const schedule&, const problem& p, const job<Keys, Value>& call,
                       const Call& how) {
    return plan.launch(kernel::grid_for(plan, p.length > 0 ? p.rows : 0), how.stream, call,
                       row_spans{p.rows, p.length, p.stride}, {}, false);
  }
};

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
