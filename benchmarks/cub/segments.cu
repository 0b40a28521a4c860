// Reductions and scans of segments, through `tuned::` and through stock CUB.
//
//   bench_segments [CSV [TEXT]]
//
// With a TEXT, the lengths of its lines are one more input. It is read again and again until there are enough.
#include <cmath>
#include <fstream>

#include "comparison.cuh"

namespace bench {

// Every order of addition is exact on these.
template <class T>
struct small_whole {
  __device__ T operator()(std::uint64_t i) const { return static_cast<T>(static_cast<int>(random_bits(i) % 7) - 3); }
};

namespace {

constexpr int most_items = 100'000'007;
constexpr int segment_totals[] = {1 << 12, 1 << 16, 300'007, 1 << 20, 1 << 22, 10'000'019, 1 << 26, most_items};

// The last segment is cut short.
template <class Length>
std::vector<int> offsets_of(int items, Length length_of) {
  std::vector<int> offsets{0};
  while (offsets.back() < items) {
    offsets.push_back(static_cast<int>(std::min<double>(items, offsets.back() + length_of(offsets.size()))));
  }
  return offsets;
}

// Pareto's law with a shape of 1.5, whose variance is infinite.
double power_law(int mean, std::uint64_t i) {
  const double uniform = static_cast<double>((random_bits(i) >> 11) + 1) * 0x1p-53;
  return std::round(mean / 3.0 * std::pow(uniform, -1 / 1.5));
}

class cases {
 public:
  explicit cases(report& results) : pair_(results, most_items * sizeof(double)) { pair_.turns = 3; }

  template <class T>
  void sum_and_scan(const std::string& input, const std::vector<int>& offsets) {
    const shape at = upload<T>(input, offsets);
    const int* const begins = offsets_.get();
    compare<T>("segment_sum", at, at.count * sizeof(T), [&](auto library, void* temp, std::size_t& bytes) {
      return decltype(library)::segmented_reduce::Sum(temp, bytes, in<T>(), pair_.output<T>(), at.count, begins,
                                                      begins + 1);
    });
#if CCCL_VERSION >= 3006000
    // CUB has kernels for short segments, which its C++ calls never use. Its Python calls do, if told the longest.
    int longest = 0;
    for (int i = 0; i < at.count; ++i) longest = std::max(longest, offsets[i + 1] - offsets[i]);
    const auto told = [&](auto library, void* temp, std::size_t& bytes) {
      if constexpr (std::is_same_v<decltype(library), ours>) {
        return ours::segmented_reduce::Sum(temp, bytes, in<T>(), pair_.output<T>(), at.count, begins, begins + 1);
      } else {
        return cub::detail::segmented_reduce::dispatch(temp, bytes, in<T>(), pair_.output<T>(), at.count, begins,
                                                       begins + 1, cuda::std::plus<>{}, T{}, longest, nullptr);
      }
    };
    if (std::is_same_v<T, float>) compare<T>("segment_sum", at, at.count * sizeof(T), told, "-told-longest");
#endif
#if ARCHPOLICY_DETAIL_HAS_SEGMENTED_SCAN
    compare<T>("segment_scan", at, at.items * sizeof(T), [&](auto library, void* temp, std::size_t& bytes) {
      return decltype(library)::segmented_scan::InclusiveSegmentedSum(temp, bytes, in<T>(), pair_.output<T>(), begins,
                                                                      begins + 1, at.count);
    });
#endif
  }

  // An argmax, and a sum with separate ends that leave out each segment's last item.
  void other_forms(const std::string& input, const std::vector<int>& offsets) {
    const shape at = upload<float>(input, offsets);
    const int* const begins = offsets_.get();
    using pair = cub::KeyValuePair<int, float>;
    compare<float>("segment_argmax", at, at.count * sizeof(pair), [&](auto library, void* temp, std::size_t& bytes) {
      return decltype(library)::segmented_reduce::ArgMax(temp, bytes, in<float>(), pair_.output<pair>(), at.count,
                                                         begins, begins + 1);
    });
    std::vector<int> ends(offsets.begin() + 1, offsets.end());
    for (int& end : ends) --end;
    int* const own_ends = offsets_.get() + offsets.size();
    check(cudaMemcpy(own_ends, ends.data(), ends.size() * sizeof(int), cudaMemcpyDefault));
    compare<float>("gapped_sum", at, at.count * sizeof(float), [&](auto library, void* temp, std::size_t& bytes) {
      return decltype(library)::segmented_reduce::Sum(temp, bytes, in<float>(), pair_.output<float>(), at.count, begins,
                                                      static_cast<const int*>(own_ends));
    });
  }

  void fixed_size([[maybe_unused]] int items, [[maybe_unused]] int length) {
#if CCCL_VERSION >= 3001000
    const shape at{"fixed_" + std::to_string(length), items / length * length, items / length, 0};
    fill(in<float>(), items, small_whole<float>{});
    compare<float>("fixed_sum", at, at.count * sizeof(float), [&](auto library, void* temp, std::size_t& bytes) {
      return decltype(library)::segmented_reduce::Sum(temp, bytes, in<float>(), pair_.output<float>(), at.count,
                                                      length);
    });
#endif
  }

 private:
  struct shape {
    std::string input;
    int items;
    int count;
    std::size_t offset_bytes;
  };

  template <class T>
  shape upload(const std::string& input, const std::vector<int>& offsets) {
    fill(in<T>(), offsets.back(), small_whole<T>{});
    check(cudaMemcpy(offsets_.get(), offsets.data(), offsets.size() * sizeof(int), cudaMemcpyDefault));
    return {input, offsets.back(), static_cast<int>(offsets.size()) - 1, offsets.size() * sizeof(int)};
  }

  template <class T, class Call>
  void compare(const char* algorithm, const shape& at, std::size_t written, Call call, const char* peers_form = "") {
    const double floor =
        pair_.clock.move_floor(in_.get(), at.items * sizeof(T) + at.offset_bytes, pair_.output<T>(), written);
    pair_.compare({algorithm, type_name<T>(), at.input.c_str(), at.items, floor, at.count, peers_form}, written, call);
  }

  template <class T>
  T* in() const {
    return reinterpret_cast<T*>(in_.get());
  }

  comparison pair_;
  array<char> in_{most_items * (sizeof(double) + sizeof(int))};
  array<int> offsets_{most_items + 1};
};

std::vector<int> line_lengths(const char* path) {
  std::ifstream text(path, std::ios::binary);
  std::vector<int> lengths;
  for (std::string line; std::getline(text, line);) lengths.push_back(static_cast<int>(line.size()) + 1);
  if (lengths.empty()) check(archpolicy::status::error(cudaErrorInvalidValue, "cannot read a line of %s", path));
  return lengths;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  using namespace bench;
  const std::vector<int> lines = argc > 2 ? line_lengths(argv[2]) : std::vector<int>{};
  archpolicy::device gpu;
  check(archpolicy::current_device(gpu));
  std::printf("%s\n", gpu.name);
  report results(argc > 1 ? argv[1] : nullptr);
  cases all(results);
  for (const int items : segment_totals) {
    for (const int mean : {4, 32, 300, 1'000, 5'000, 100'000}) {
      if (mean > items) continue;
      const std::string name = std::to_string(mean);
      const auto even = offsets_of(items, [&](std::uint64_t) { return mean; });
      all.sum_and_scan<float>("even_" + name, even);
      all.sum_and_scan<float>("power_" + name, offsets_of(items, [&](std::uint64_t i) { return power_law(mean, i); }));
      if (items != 1 << 20 && items != 1 << 26) continue;
      all.sum_and_scan<double>("even_" + name, even);
      all.sum_and_scan<std::int8_t>("even_" + name, even);
      all.other_forms("even_" + name, even);
      all.fixed_size(items, mean);
    }
    if (!lines.empty()) {
      all.sum_and_scan<float>("lines", offsets_of(items, [&](std::uint64_t i) { return lines[i % lines.size()]; }));
    }
  }
}
