// Top-k's options beside the plain call that reads as many bytes, and ragged rows beside the floor of their items.
//
//   bench_topk_options [CSV]
#include <cmath>

#include "arrays.cuh"

namespace bench {
namespace {

// Adds a bias for each column, as a function of the row and the column.
struct biased {
  const float* items;
  const float* bias;
  long long length;

  __device__ float operator()(std::int64_t row, std::int64_t column) const {
    return items[row * length + column] + bias[column];
  }
  __device__ float operator()(std::uint64_t i) const { return (*this)(i / length, i % length); }
};

// Divides by a temperature for each row, so it reads no more than a plain call.
struct tempered {
  const float* items;
  const float* scales;
  long long length;

  __device__ float operator()(std::int64_t row, std::int64_t column) const {
    return items[row * length + column] * scales[row];
  }
  __device__ float operator()(std::uint64_t i) const { return (*this)(i / length, i % length); }
};

// Turns a distance into a score, as an iterator.
struct negated {
  using value_type = float;
  const float* items;

  __device__ float operator[](std::int64_t at) const { return -items[at]; }
  __device__ float operator()(std::uint64_t i) const { return -items[i]; }
};

// The input with -inf for each item that a mask leaves out.
struct admitted_or_lowest {
  archpolicy::masked<const float*> from;
  long long length;

  __device__ float operator()(std::uint64_t i) const {
    const std::uint64_t column = i % length;
    const bool is_admitted = (from.bits[i / length * from.words_per_row + column / 32] >> column % 32 & 1) != 0;
    return is_admitted ? from.in[i] : -INFINITY;
  }
};

template <class T>
std::shared_ptr<array<T>> on_device(const std::vector<T>& items) {
  auto copy = std::make_shared<array<T>>(items.size());
  check(cudaMemcpy(copy->get(), items.data(), items.size() * sizeof(T), cudaMemcpyDefault));
  return copy;
}

class options_benchmark : topk_arrays {
 public:
  explicit options_benchmark(const char* csv) : topk_arrays(1 << 28, 1 << 25), report_(csv) {
    repeats_ = 15;
    fill(in_.get(), in_.size());
    fill(bias_.get(), bias_.size());
    fill(mask_.get(), mask_.size());
  }

  // Each option is checked against an array that holds what it reads.
  void run_options(topk_shape shape) {
    const long long items = shape.rows * shape.length;
    const topk_task<float> t = task_for(shape, false);
    topk_task<float> same = t;
    same.in = equivalent_.get();
    const double floor = timer_.read_floor(t.in, items * sizeof(float));
    const auto add = [&](const char* option, const ready_call& call, const topk_task<float>& expected) {
      const two_times both = take_turns(
          items, 3, [&] { return time_and_check(option, call, expected); },
          [&] { return time_and_check("plain", our_call(expected), expected); });
      report_.add(
          {"topk_option", "f32", shape.rows, shape.length, shape.k, option, both.ours, "plain", both.peer, floor});
    };

    const auto starts = on_device(std::vector<int>(shape.rows, 0));
    const auto ks = on_device(std::vector<int>(shape.rows, shape.k));
    const auto lengths = on_device(std::vector<unsigned>(shape.rows, shape.length));
    archpolicy::topk_options with_starts, with_ks, with_lengths;
    with_starts.starts = starts->get();
    with_ks.ks = ks->get();
    with_lengths.lengths = lengths->get();
    add("starts", our_call(t, t.in, with_starts), t);
    add("ks", our_call(t, t.in, with_ks), t);
    add("lengths", our_call(t, t.in, with_lengths), t);
    add("segments", segments_call(t, on_device(offsets_of(std::vector<int>(shape.rows, shape.length))), shape.length),
        t);

    const biased with_bias{t.in, bias_.get(), shape.length};
    fill(equivalent_.get(), items, with_bias);
    add("column_bias", our_call(t, with_bias), same);
    const tempered with_scale{t.in, bias_.get(), shape.length};
    fill(equivalent_.get(), items, with_scale);
    add("row_scale", our_call(t, with_scale), same);
    fill(equivalent_.get(), items, negated{t.in});
    add("iterator", our_call(t, negated{t.in}), same);
    for (const int words : {0, (shape.length + 31) / 32}) {
      const archpolicy::masked half(t.in, mask_.get(), words);
      fill(equivalent_.get(), items, admitted_or_lowest{half, shape.length});
      add(words == 0 ? "shared_mask" : "row_masks", our_call(t, half), same);
    }
  }

  // As `lengths` within rows of the longest, where those fit the input, and as segments with no tight bound.
  void run_ragged(const char* name, const std::vector<int>& lengths, int k) {
    const std::vector<long long> offsets = offsets_of(lengths);
    const topk_shape shape{static_cast<long long>(lengths.size()), *std::max_element(lengths.begin(), lengths.end()),
                           k};
    const topk_task<float> t = task_for(shape, false);
    const long long items = offsets.back();
    const double floor = timer_.move_floor(t.in, items * sizeof(float), out_.get(), shape.rows * k * 8);
    const auto add = [&](const char* algorithm, double us) {
      report_.add({algorithm, "f32", shape.rows, shape.length, k, name, us, "floor", floor, floor});
    };
    const auto adjacent = on_device(offsets);
    add("topk_segments", time_and_check(name, segments_call(t, adjacent, items), t, true,
                                        {adjacent->get(), adjacent->get() + 1}, items));
    if (shape.rows * shape.length > static_cast<long long>(in_.size())) return;

    std::vector<long long> begins, ends;
    for (const int length : lengths) {
      begins.push_back(static_cast<long long>(begins.size()) * shape.length);
      ends.push_back(begins.back() + length);
    }
    const auto device_lengths = on_device(lengths);
    const auto device_begins = on_device(begins);
    const auto device_ends = on_device(ends);
    archpolicy::topk_options options;
    options.lengths = device_lengths->get();
    add("topk_lengths", time_and_check(name, our_call(t, t.in, options), t, true,
                                       {device_begins->get(), device_ends->get()}, shape.rows * shape.length));
  }

 private:
  static std::vector<long long> offsets_of(const std::vector<int>& lengths) {
    std::vector<long long> offsets{0};
    for (const int length : lengths) offsets.push_back(offsets.back() + length);
    return offsets;
  }

  static ready_call segments_call(const topk_task<float>& t, const std::shared_ptr<array<long long>>& offsets,
                                  long long bound) {
    return with_scratch([=](void* scratch, std::size_t& bytes) {
      return archpolicy::topk(scratch, bytes, t.in, t.values, t.indices, bound,
                              archpolicy::segments(t.rows, offsets->get()), t.k);
    });
  }

  report report_;
  array<float> equivalent_{1 << 28};
  array<float> bias_{1 << 24};
  array<std::uint32_t> mask_{1 << 24};
};

// `length(u)` maps a uniform number in (0, 1] to a row's length.
template <class Length>
std::vector<int> draw_lengths(int rows, Length length) {
  std::vector<int> all(rows);
  for (int i = 0; i < rows; ++i)
    all[i] = static_cast<int>(length(static_cast<double>((random_bits(i) >> 11) + 1) * 0x1p-53));
  return all;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  using namespace bench;
  options_benchmark benchmark(argc > 1 ? argv[1] : nullptr);
  for (const topk_shape shape : {topk_shape{1, 131072, 50},
                                 {64, 151'936, 50},
                                 {1024, 131072, 50},
                                 {64, 8192, 512},
                                 {1000, 60'001, 2048},
                                 {4096, 8192, 2048},
                                 {100'000, 256, 8},
                                 {300'000, 96, 4},
                                 {100, 1 << 20, 100},
                                 {1, 1 << 24, 2048},
                                 {40, 1'000'000, 200'000}}) {
    benchmark.run_options(shape);
  }
  for (const auto& [rows, longest, others] :
       {std::tuple{256, 1 << 20, 4096}, {16, 1 << 24, 4096}, {2000, 131072, 700}}) {
    std::vector<int> lengths(rows, others);
    lengths[rows / 3] = longest;
    for (const int k : {50, 512}) benchmark.run_ragged("one_long", lengths, k);
  }
  for (const auto& [rows, longest, k] : {std::tuple{64, 163'840, 2048},
                                         {256, 1 << 20, 100},
                                         {1500, 131072, 2048},
                                         {10'000, 8192, 64},
                                         {300'000, 500, 8}}) {
    benchmark.run_ragged("uniform", draw_lengths(rows, [most = longest](double u) { return u * most; }), k);
  }
  for (const auto& [rows, least, k] : {std::tuple{256, 20'000, 100}, {5000, 1500, 50}, {200'000, 40, 8}}) {
    const auto pareto = [scale = least](double u) { return scale * std::pow(u, -1 / 1.2); };
    benchmark.run_ragged("power_law", draw_lengths(rows, pareto), k);
  }
}
