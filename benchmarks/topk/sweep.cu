// Top-k of seeded shapes of 64 MB to 1 GB, from rows of 8 items to one array and with any k, beside CUB and the floor
// of the bytes read and written.
//
//   bench_topk_sweep [CSV]
#include <random>

#include "arrays.cuh"

namespace bench {
namespace {

constexpr long long least_items = 1 << 24;
constexpr long long most_items = 1 << 28;

class topk_sweep : topk_arrays {
 public:
  explicit topk_sweep(const char* csv) : topk_arrays(most_items, most_items + 4096), report_(csv) {
    fill(in_.get(), in_.size());
  }

  void run(topk_shape shape) {
    repeats_ = 5;
    const double floor = timer_.move_floor(in_.get(), shape.rows * shape.length * sizeof(float), out_.get(),
                                           shape.rows * shape.k * (sizeof(float) + sizeof(int)), repeats_);
    for (const bool sorted : {false, true}) {
      const topk_task<float> t = task_for(shape, sorted);
      repeats_ = 5;
      const double ours_us = time_and_check("archpolicy", our_call(t), t);
      double cub_us = 0;
#ifdef WITH_CUB_TOPK
      repeats_ = 1;
      for (const auto prepare : {cub_topk, cub_batched_topk}) {
        const ready_call call = prepare(t);
        if (!call) continue;
        const double us = time_and_check("cub", call, t, false);
        if (cub_us == 0 || us < cub_us) cub_us = us;
      }
#endif
      report_.add({sorted ? "topk_sorted" : "topk", "f32", shape.rows, shape.length, shape.k, "random", ours_us,
                   cub_us != 0 ? "cub" : "floor", cub_us != 0 ? cub_us : floor, floor});
    }
  }

 private:
  report report_;
};

// Each size is uniform in its logarithm. A third of the lengths, and of the k, are rounded to a power of two.
std::vector<topk_shape> draw_shapes(int count) {
  std::mt19937_64 random(1);
  const auto draw = [&](double least, double most) {
    const double fraction = static_cast<double>(random() >> 11) * 0x1p-53;
    const auto size = static_cast<long long>(least * std::pow((most + 1) / least, fraction));
    return random() % 3 == 0 ? archpolicy::detail::floor_power_of_two(size) : size;
  };
  std::vector<topk_shape> all;
  while (static_cast<int>(all.size()) < count) {
    const long long items = draw(least_items, all.size() % 8 == 0 ? most_items / 2 : 4 * least_items);
    const long long length = std::min(draw(8, 2.0 * static_cast<double>(items)), items);
    const long long k = draw(1, static_cast<double>(length));
    all.push_back({(items + length - 1) / length, static_cast<int>(length), static_cast<int>(k)});
  }
  // The corners, which a draw would seldom reach.
  for (const int length : {8, 33, 129, 256, 1025, 4096, 16385, 1 << 17, 1 << 20, 1 << 24}) {
    for (const int k : {1, length / 10 + 1, length / 2, length}) all.push_back({least_items / length + 1, length, k});
  }
  for (const int k : {1, 1 << 16, 1 << 24, 1 << 27, 1 << 28}) all.push_back({1, most_items, k});
  return all;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  bench::topk_sweep sweep(argc > 1 ? argv[1] : nullptr);
  for (const bench::topk_shape shape : bench::draw_shapes(500)) sweep.run(shape);
}
