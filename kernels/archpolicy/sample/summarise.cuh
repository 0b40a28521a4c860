// The first launch: all SMs read the logits once, and leave a summary of each chunk.
#pragma once

#include <archpolicy/common/host/path.cuh>
#include <archpolicy/sample/job.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sample {

template <class T>
struct summarise : path_family {
  static constexpr int block_threads = 256;
  static constexpr int warp_chunks = 16 / sizeof(T);  // A lane has 64 bytes in flight.
  static constexpr int block_chunks = block_threads / warp_size * warp_chunks;

  struct policy {
    int threads;
  };
  static constexpr const char* name = "sample_summarise";

  __host__ __device__ static constexpr policy select(target) { return {block_threads}; }

  template <class Arch>
  __device__ static void run(Arch arch, const job<T>& args, const batch& shape, unsigned row_blocks,
                             const work& all_rows) {
    archpolicy::release_next_kernel(arch);
    const unsigned index = blockIdx.x / row_blocks;
    const auto in = row<T>::at(args, shape, index);
    const unsigned first = blockIdx.x % row_blocks * block_chunks + warp_index() * warp_chunks;
    if (warp_uniform(first >= in.chunks())) return;
    if (first == 0 && threadIdx.x == 0 && all_rows.handovers != nullptr)
      all_rows.handovers[index].blocks_done = all_rows.handovers[index].count = 0;
    pack<T, lane_logits> fetched[warp_chunks];
#pragma unroll
    for (int i = 0; i < warp_chunks; ++i) fetched[i] = in.fetch(first + i);

    // Lane i keeps the summary of chunk i.
    summary own{};
    float all = 0;
#pragma unroll
    for (int i = 0; i < warp_chunks; ++i) {
      const lane_items items = in.as_floats(fetched[i]);
      const float local = fmaxf(fmaxf(items[0], items[1]), fmaxf(items[2], items[3]));
      const float greatest = logit_of(~detail::warp_min(arch, ~key_of(local)));
      float sum = 0;
#pragma unroll
      for (const float each : items.items) sum += in.weight(each, fmaxf(greatest, lowest_logit));
      const unsigned mass = detail::warp_sum(arch, __float2uint_rn(sum * full_weight));
      if (lane_index() == static_cast<unsigned>(i)) own = {greatest, mass};
      all += sum;
    }

    // A NaN marks its row as +inf does.
    if (warp_uniform(isnan(all))) own.greatest = INFINITY;
    if (lane_index() < warp_chunks && first + lane_index() < in.chunks())
      all_rows.summaries[std::int64_t{index} * in.chunks() + first + lane_index()] = own;
  }
};

}  // namespace detail::sample
ARCHPOLICY_DETAIL_END_NAMESPACE
