// The one path of `sample`, in two launches. The map of this folder:
//
//   options.cuh, job.cuh   a call as the user gives it, and as the kernels see it
//   enqueue.cuh            checks the arguments
//   summarise.cuh          the first launch, which leaves the greatest logit and the mass of each 128
//   path.cuh               the second, a block for each row, which reads again only the chunks that matter
//   row_block.cuh          that block's ways to go over its row
//   top_k.cuh              its draw among the k likeliest
//   by_chunks.cuh          its draw from a whole row
#pragma once

#include <archpolicy/sample/by_chunks.cuh>
#include <archpolicy/sample/summarise.cuh>
#include <archpolicy/sample/top_k.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sample {

inline constexpr std::int64_t max_vocabulary = std::int64_t{1} << 30;

template <class T>
struct sample_rows : path_family {
  struct policy {
    int threads;
    int min_blocks;
    bool dependent_launch;
    ARCHPOLICY_FIELDS(threads, min_blocks, dependent_launch);
  };
  static constexpr const char* name = "sample_rows";
  static constexpr bool block_at_launch = true;

  __host__ __device__ static constexpr policy select(target t) {
    return {most_threads, 1, t.has(feature::griddepcontrol)};
  }

  // The last rows come first, since their logits may still be in L2.
  template <class Arch>
  __device__ static void run(Arch, const job<T>& args, const batch& shape, const work& all_rows) {
    __shared__ row_storage shared;
    const std::int64_t index = shape.rows - 1 - blockIdx.x;
    const sample_options& options = args.options;
    if (threadIdx.x == 0) {
      const bool is_one_stream = options.seed.stride == 0 && options.offset.stride == 0;
      shared.seed = sample::of_row(options.seed, index) + (is_one_stream ? std::uint64_t{1} * index << 32 : 0);
      shared.offset = sample::of_row(options.offset, index);
    }
    const auto in = row<T>::at(args, shape, index);
    row_block<Arch, T> block{shared,
                             in,
                             all_rows.summaries + index * in.chunks(),
                             all_rows.masses + index * in.chunks(),
                             all_rows.handovers + (gridDim.y > 1 ? index : 0),
                             blockIdx.y,
                             gridDim.y};
    const int token = draw(block, sample::of_row(options.temperature, index), sample::of_row(options.top_k, index),
                           sample::of_row(options.top_p, index), sample::of_row(options.min_p, index));
    if (threadIdx.x != 0 || block.part != 0 || token == no_token) return;
    if (args.has_wide_tokens) {
      static_cast<std::int64_t*>(args.tokens)[index] = token;
    } else {
      static_cast<int*>(args.tokens)[index] = token;
    }
  }

  struct schedule : basic_schedule {
    scratch_array<summary> summaries;
    scratch_array<unsigned> masses;
    scratch_array<handover> handovers;
    std::int64_t row_blocks;  // Those of the first launch,
    int parts;                // and of the second.
    int threads;
  };

  static schedule schedule_for(const resources<policy>& at, const batch& shape) {
    if (shape.length > max_vocabulary) return refuse<schedule>("the vocabulary is past 2^30");
    schedule s{};
    const auto chunks = ceil_div<std::int64_t>(shape.length, chunk_logits);
    s.row_blocks = ceil_div<std::int64_t>(chunks, summarise<T>::block_chunks);
    if (shape.rows * max_of<std::int64_t>(s.row_blocks, 1) > max_grid_size)
      return refuse<schedule>("there are too many rows");
    s.summaries = s.scratch.template add<summary>(shape.rows * chunks);
    s.masses = s.scratch.template add<unsigned>(shape.rows * chunks);
    constexpr int max_parts = 16;
    const auto parts =
        min_of<std::int64_t>(at.sm_count / max_of<std::int64_t>(shape.rows, 1), chunks / (longest_undivided / 4));
    s.parts = chunks <= longest_undivided
                  ? 1
                  : static_cast<int>(floor_power_of_two(clamp<std::int64_t>(parts, 1, max_parts)));
    if (s.parts > 1) s.handovers = s.scratch.template add<handover>(shape.rows);
    // A block's time is mostly latency, so it is the largest with which all rows run at once.
    s.threads = shape.rows <= at.sm_count       ? most_threads
                : shape.rows <= 2 * at.sm_count ? most_threads / 2
                                                : most_threads / 4;
    return s;
  }

  template <class Context>
  static void load_helpers() {
    detail::load_kernel<summarise<T>>();
  }

  template <class Plan, class Context>
  static status launch(const Plan& plan, const schedule& s, const batch& shape, const job<T>& args,
                       const Context& ctx) {
    unsigned char* const data = ctx.memory.data();
    const work all_rows{s.summaries.in(data), s.masses.in(data), s.handovers.in(data)};
    const status first = archpolicy::prepare<summarise<T>>().launch(shape.rows * s.row_blocks, ctx.stream, args, shape,
                                                                    static_cast<unsigned>(s.row_blocks), all_rows);
    if (!first.ok()) return first;
    grid blocks = grid(shape.rows).with_block(s.threads);
    // Under a small k, every read is short.
    const per_row<int>& k = args.options.top_k;
    if (k.is_array || k.value == 0 || k.value > longest_undivided / 2) blocks.y = s.parts;
    return plan.launch(s.row_blocks > 0 ? blocks : blocks.without_overlap(), ctx.stream, args, shape, all_rows);
  }

 private:
  template <class Arch>
  __device__ static int draw(row_block<Arch, T>& block, float temperature, int k, float top_p, float min_p) {
    // Find the greatest logit, and the first chunk that has it.
    std::uint64_t best = 0;
    ARCHPOLICY_DETAIL_TRY_UNROLL(4)
    for (unsigned chunk = threadIdx.x; chunk < block.in.chunks(); chunk += blockDim.x)
      best = max_of(best, std::uint64_t{key_of(block.summaries[chunk].greatest)} << 32 | ~chunk);
    best = block.all_max(best);
    block.greatest = logit_of(static_cast<unsigned>(best >> 32));
    if (!isfinite(block.greatest) || !is_temperature(temperature) || !is_top_k(k) || !is_top_p(top_p) ||
        !is_min_p(min_p)) {
      return -1;
    }
    if (temperature == 0) {
      const auto chunk = static_cast<unsigned>(~best);
      const lane_items items = block.in.as_floats(block.in.fetch(chunk));
      unsigned first = ~0u;
#pragma unroll
      for (int i = lane_logits - 1; i >= 0; --i)
        first = items[i] == block.greatest ? block.in.column_of(chunk, i) : first;
      return static_cast<int>(detail::warp_min(Arch{}, first));
    }

    // The floor of min-p is rounded up, so that no token below the exact one is drawn.
    const float depth = fminf(temperature * logf(min_p) * (1 - 0x1p-21f), 0);
    const cuts rest{top_p, min_p > 0 ? fmaxf(__fadd_ru(block.greatest, depth), lowest_logit) : lowest_logit};
    float floor = lowest_logit;
    if (k > 0 && static_cast<unsigned>(k) < block.in.length) {
      top_k<Arch, T> likeliest(block, k);
      using outcome = typename top_k<Arch, T>::outcome;
      const outcome found = likeliest.find_floor(floor);
      if (found == outcome::left_to_another) return no_token;
      if (found == outcome::held) return static_cast<int>(likeliest.draw(floor, rest));
    }
    return by_chunks<Arch, T>(block).draw(floor, rest);
  }
};

}  // namespace detail::sample
ARCHPOLICY_DETAIL_END_NAMESPACE
