// Every kernel of every algorithm, for the type ITEM. Linked with the runtime that needs no GPU, it is a program that
// holds the launches of a sweep of shapes to the limits of a card.
#include <archpolicy/algorithms.cuh>
#include <cstdio>
#include <set>
#include <string>

namespace {

using namespace archpolicy;
using namespace detail::algorithms;
using item = ITEM;

// No memory is touched, so an array is an address far from the others.
template <class T = item>
T* array(std::uintptr_t nth) {
  return reinterpret_cast<T*>(nth << 44);
}
const item* const in = array(1);
item* const out = array(2);
int* const indices = array<int>(3);
const int* const numbers = array<int>(4);
std::size_t bytes = std::size_t{1} << 43;
#define SCRATCH array(8), bytes

offsets parts(const batch& shape) { return {shape.rows, numbers}; }

// The call that each entry of the list stands for. An entry without one does not compile.
status call(reduce_entry, batch shape) { return sum(SCRATCH, in, out, shape); }
status call(argmax_entry, batch shape) { return argmax(SCRATCH, in, out, array<std::int64_t>(3), shape); }
status call(scan_entry, batch shape) { return inclusive_sum(SCRATCH, in, out, shape); }
status call(select_entry, batch shape) {
  return select_flagged(SCRATCH, in, array<char>(4), out, indices, shape.items());
}
status call(reduce_by_key_entry, batch shape) {
  return reduce_by_key(SCRATCH, numbers, in, array<int>(5), out, indices, shape.items(), plus{});
}
status call(scan_by_key_entry, batch shape) {
  return inclusive_scan_by_key(SCRATCH, array<long long>(4), in, out, shape.items(), plus{});
}
status call(segment_reduce_entry, batch shape) { return sum(SCRATCH, in, out, parts(shape)); }
status call(segment_argmax_entry, batch shape) { return argmax(SCRATCH, in, out, indices, parts(shape)); }
status call(segment_scan_entry, batch shape) { return inclusive_sum(SCRATCH, in, out, parts(shape)); }
status call(sort_entry, batch shape) { return sort_pairs(SCRATCH, in, out, numbers, indices, shape); }
status call(segment_sort_entry, batch shape) {
  return sort_pairs(SCRATCH, in, out, numbers, indices, shape.items(), parts(shape));
}
template <class T = item>
status call(compared_sort_entry, batch shape) {
  return sort_pairs(SCRATCH, array<T>(1), out, numbers, indices, shape.items(), is_less{});
}
template <class T = item>
status call(sample_entry, batch shape) {
  return shape.length > 1 << 30 ? status() : sample(SCRATCH, array<const T>(1), indices, shape);
}

std::set<std::string> paths;
long calls = 0;

status noted(const status& outcome) {
  ++calls;
  const std::string line = outcome.explain();
  if (const auto at = line.find("path "); at != std::string::npos)
    paths.insert(line.substr(at + 5, line.find(',', at) - at - 5));
  return outcome;
}

status call(topk_entry, batch shape) {
  for (std::int64_t k = 1; k < 5 * shape.length; k *= 5) {
    for (int form = 0; form < 4; ++form) {
      topk_options options;
      options.sorted = form % 2 != 0;
      if (form >= 2) options.lengths = numbers;
      const status outcome = noted(topk(SCRATCH, in, out, indices, shape, std::min(k, shape.length), options));
      if (!outcome.ok()) return outcome;
    }
  }
  return {};
}

// It is within the limits that the launcher knows of, until its caller asks for too much behind the launcher's back.
struct oversized {
  struct policy {
    int threads;
  };
  __host__ __device__ static constexpr policy select(target) { return {64}; }
  template <class Arch>
  __device__ static void run(Arch, int* word) {
    __shared__ int words[1024];
    words[*word] = 0;
    __syncthreads();
    *word = words[threadIdx.x];
  }
};

bool refuses_oversized_launch() {
  const auto plan = prepare<oversized>();
  const auto is_taken = [&](unsigned threads, int dynamic_bytes) {
    const cudaLaunchConfig_t launch{1, threads, static_cast<std::size_t>(dynamic_bytes), nullptr, nullptr, 0};
    return cudaLaunchKernelExC(&launch, detail::entry_of<oversized>(detail::arguments_of<oversized>{}), nullptr) ==
           cudaSuccess;
  };
  const int room = plan.device().smem_per_block_optin - 1024 * sizeof(int);
  return is_taken(64, room) && !is_taken(64, room + 1) && !is_taken(96, 0);
}

}  // namespace

int main() {
  int failures = 0;
  all::for_each<item>([&](auto entry) {
    // The entry's kernels are the call's, or else they are compiled here.
    detail::load_all(detail::paths_of<typename decltype(entry)::template route<item>>{});
    for (const std::int64_t rows : {1, 2, 7, 33, 150, 1000, 20'000, 1'000'000}) {
      for (std::int64_t length = 1; rows * length < 1LL << 31; length += length / 3 + 1) {
        const status outcome = noted(call(entry, {rows, length}));
        if (!outcome.ok() && failures++ < 10)
          std::printf("%s of %ld x %ld: %s\n", entry.name, rows, length, outcome.message());
      }
    }
  });
  if (!refuses_oversized_launch()) ++failures, std::puts("an oversized launch was not refused");
  std::printf("%ld calls on %zu paths, of which %d failed\n", calls, paths.size(), failures);
  return failures == 0 && paths.size() >= 23 ? 0 : 1;
}
