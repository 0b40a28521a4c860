// bench_long_sort [CSV [LEAST MOST]]: sorts of 2^LEAST to 2^MOST items beside stock CUB and Thrust, by default from 22
// to 28. Each length is drawn from the quarter below its power of two.
#include <cstdlib>

#include "harness/timer.cuh"
#include "rig.cuh"
#include "sort/difference.cuh"

namespace bench {
namespace {

class long_rig {
 public:
  long_rig(const char* csv_path, std::size_t most_bytes)
      : results_(csv_path), input_(most_bytes), ours_(most_bytes), theirs_(most_bytes), temp_(most_bytes * 5 / 2) {}

  void compare(const long_sort& sort, int count) {
    const std::size_t bytes = std::size_t{1} * count * sort.item_bytes;
    const double floor = clock_.time([&] { copy(ours_, bytes); }, 3);
    for (const pattern kind : sort.patterns) {
      const char* const name = pattern_names[static_cast<int>(kind)];
      sort.fill(problem(count, input_), {kind, static_cast<std::uint64_t>(count)});
      const auto time = [&](const auto& side, const array<char>& data) {
        return clock_.time_after([&] { copy(data, bytes); }, [&] { side(problem(count, data), kind); },
                                 count > 1 << 24 ? 3 : 7);
      };
      const double peer = time(sort.stock, theirs_);
      const double ours = time(sort.ours, ours_);
      check(cudaMemset(differs_.get(), 0, sizeof(int)));
      find_difference<<<1024, 256>>>(reinterpret_cast<unsigned*>(ours_.get()),
                                     reinterpret_cast<unsigned*>(theirs_.get()), bytes / 4, differs_.get());
      if (differs_.read()[0] != 0) {
        std::fprintf(stderr, "%s of %d %s, %s: the result is not stock's\n", sort.algorithm, count, sort.type, name);
        std::exit(1);
      }
      results_.add({sort.algorithm, sort.type, 1, count, 0, name, ours, "cub", peer, floor});
    }
  }

 private:
  long_problem problem(int count, const array<char>& data) const {
    return {count, input_.get(), data.get(), {temp_.get(), temp_.get() + temp_.size()}};
  }
  void copy(const array<char>& to, std::size_t bytes) const {
    check(cudaMemcpyAsync(to.get(), input_.get(), bytes, cudaMemcpyDeviceToDevice));
  }

  timer clock_;
  report results_;
  array<char> input_;
  array<char> ours_;
  array<char> theirs_;
  array<char> temp_;
  array<int> differs_{1};
};

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  using namespace bench;
  const int least = argc > 3 ? std::atoi(argv[2]) : 22;
  const int most = argc > 3 ? std::atoi(argv[3]) : 28;
  if (least < 14 || least > most || most > 28) return std::fputs("LEAST and MOST must be from 14 to 28\n", stderr), 2;
  std::vector<long_sort> all;
  add_number_sorts(all);
  add_comparator_sorts(all);
  add_zip_sorts(all);
  add_sorted_topk(all);
  constexpr std::size_t most_item_bytes = 40;
  long_rig rig(argc > 1 ? argv[1] : nullptr, most_item_bytes << most);
  for (const long_sort& sort : all) {
    for (int log = least; log <= most; ++log) {
      // A multiple of 4 keeps every array aligned. The least length is the power itself.
      const auto below = static_cast<int>(log == least ? 0 : random_bits(log) % (1 << (log - 4)) * 4);
      rig.compare(sort, (1 << log) - below);
    }
  }
}
