// A block's scan of one tile, which waits in shared memory between giving its total and getting its prefix. So the
// input is read once, and far more of it can wait than registers would hold.
#pragma once

#include <archpolicy/scan/scanner.cuh>

namespace archpolicy::kernels_detail {

// Each thread scans `packs` consecutive packs. That number is odd, which spreads a warp's packs over all the banks.
template <class Scanner>
struct tile {
  using item = typename Scanner::item;
  using result = typename Scanner::result;
  using partial = typename Scanner::partial;
  static constexpr int pack_size = Scanner::pack_size;

  static constexpr bool results_replace_items = sizeof(item) == sizeof(result) && alignof(item) == alignof(result);
  static constexpr int pack_bytes = pack_size * (sizeof(item) + (results_replace_items ? 0 : sizeof(result)));
  static constexpr int slack = alignof(result) > vector_bytes ? alignof(result) : vector_bytes;

  static constexpr int shared_bytes(int threads, int packs) { return threads * packs * pack_bytes + slack; }

  // The most packs a thread within `vectors` of shared memory each, and within what the device allows a block.
  template <class Plan>
  static int most_packs(const Plan& plan) {
    const int allowed = (plan.max_shared_bytes() - slack) / plan.policy().threads;
    const int packs = filled(allowed, plan.policy().vectors * vector_bytes) / pack_bytes;
    return packs < 1 ? 1 : (packs - 1) | 1;
  }

  // The fewest packs a thread with which `blocks` cover `total`, if the plan allows that many.
  template <class Plan>
  static int packs_for(const Plan& plan, std::int64_t total, std::int64_t blocks) {
    return filled(ceil_div(total, blocks * plan.policy().threads) | 1, most_packs(plan));
  }

  // Where a tile lies in the input.
  std::int64_t first;  // The index of its first item.
  int lead;            // Empty places before that.
  int count;           // Its items. The last tile of a row may have none.

  __device__ tile(const Scanner& job, const batch& shape, std::int64_t row, std::int64_t index, int size) {
    const std::int64_t start = index * size - job.lead(row * shape.stride);
    lead = start < 0 ? static_cast<int>(-start) : 0;
    first = row * shape.stride + start + lead;
    count = filled(shape.length - start - lead, size - lead);
  }

  // `get_prefix(total)` is called once by all threads, and returns the total of all that comes before the tile.
  template <class Arch, class GetPrefix>
  __device__ void scan(Arch arch, const Scanner& job, int packs, GetPrefix get_prefix) const {
    constexpr int threads = Arch::policy.threads;
    __shared__ block_storage<partial, threads> storage;
    const int own_size = packs * pack_size;
    const int place = static_cast<int>(threadIdx.x) * own_size;
    const int begin = lead - place;
    const int end = count == 0 ? 0 : clamp(lead + count - place, 0, own_size);

    item* items = load(arch, job.in) - lead;
    auto* results = reinterpret_cast<result*>(items);
    if constexpr (!results_replace_items) {
      results = reinterpret_cast<result*>(dynamic_shared() + threads * own_size * sizeof(item) + slack);
    }

    running<partial> own{};
#pragma unroll 1
    for (int at = 0; at < end; at += pack_size) {
      job.add(arch, own, load_pack<pack_size>(items + place + at), begin - at, end - at);
    }
    const int busy = count == 0 ? 0 : ceil_div(lead + count, own_size);
    const scanned<partial> block = block_scan(arch, storage, own.value, job.combine, busy);

    running<partial> sum = get_prefix(block.total);
    if (threadIdx.x > 0 && end > 0) job.append(sum, block.exclusive);
#pragma unroll 1
    for (int at = 0; at < end; at += pack_size) {
      store_pack(results + place + at,
                 job.scan(arch, sum, load_pack<pack_size>(items + place + at), begin - at, end - at));
    }
    store(arch, job.out, results + lead);
  }

 private:
  template <class Arch, class In>
  __device__ item* load(Arch, In in) const {
    constexpr auto p = Arch::policy;
    if constexpr (std::is_pointer_v<In>) {
      using loader = block_load<Arch, p.threads, static_cast<copy_method>(p.load)>;
      __shared__ typename loader::storage storage;
      loader copy(storage);
      item* items = copy.start(dynamic_shared(), in + first, count);
      copy.wait();
      return items;
    } else {
      item* items = dynamic_shared<item>();
#pragma unroll 4
      for (int i = static_cast<int>(threadIdx.x); i < count; i += p.threads) items[i] = in[first + i];
      __syncthreads();
      return items;
    }
  }

  template <class Arch, class Out>
  __device__ void store([[maybe_unused]] Arch arch, Out out, const result* results) const {
    constexpr auto p = Arch::policy;
    if constexpr (std::is_pointer_v<Out>) {
      block_store<p.threads, static_cast<copy_method>(p.store)>(arch, out + first, results, count);
    } else {
      __syncthreads();
#pragma unroll 2
      for (int i = static_cast<int>(threadIdx.x); i < count; i += p.threads) out[first + i] = results[i];
    }
  }
};

}  // namespace archpolicy::kernels_detail
