// Both paths of select against a sequential reference, and its public calls.
#include <archpolicy/select.cuh>

#include "support/replays.cuh"
#include "support/runs.cuh"

namespace {

using namespace archpolicy;
using namespace test;
using detail::select::kind;

// It traps on anything that no input holds.
struct is_below {
  int bound;

  template <class T>
  __host__ __device__ bool operator()(const T& item) const {
#ifdef __CUDA_ARCH__
    if (item < 0 || item > 100) __trap();
#endif
    return item < bound;
  }
};

struct wide {
  int words[25];

  wide() = default;
  explicit wide(unsigned key) { std::iota(words, words + 25, key); }
  __host__ __device__ bool operator==(const wide& other) const { return words[24] == other.words[24]; }
};

// Each turn has other offsets and another share that is kept, and every third works in place. The input ends where its
// buffer does, and the rest of the output must keep what it held.
template <kind What, class T, bool HasFlags = false, bool Wraps = false>
void check_select(const std::vector<int>& lengths) {
  int turn = 0;
  for (const int n : lengths) {
    ++turn;
    const bool in_place = What != kind::partition && turn % 3 == 0;
    const int from = turn % 2 == 0 ? 0 : turn % 17;
    const int to = in_place ? from : turn % 5;
    const is_below test{turn % 5 == 0 ? 101 : turn * 37 % 101};
    INFO("length ", n, ", turn ", turn);
    const auto items = runs_of<T>(from + n, What == kind::unique ? turn : turn % 2 * 2);
    const auto flags = generate<std::int8_t>(1 + n, [](std::size_t i) { return mix(i) % 101; });
    const std::vector<T> before = in_place ? items : std::vector<T>(to + n, T(120));

    std::vector<T> expected = before;
    int kept = 0;
    for (int i = 0; i < n; ++i) {
      bool is_kept = test(flags[1 + i]);
      if constexpr (What == kind::unique) {
        is_kept = i == 0 || !(items[from + i - 1] == items[from + i]);
      } else if constexpr (!HasFlags) {
        is_kept = test(items[from + i]);
      }
      if (is_kept || What == kind::partition) expected[to + (is_kept ? kept : n - 1 - (i - kept))] = items[from + i];
      kept += is_kept;
    }

    const buffer<T> in(items);
    const buffer<std::int8_t> own_flags(flags);
    for (const bool on_grid : {false, true}) {
      const buffer<T> out(before);
      const buffer<int> count(1);
      const auto given_flags = std::get<HasFlags>(std::tuple(detail::ones{}, own_flags.get() + 1));
      const auto job = detail::select::make_selector<What>(
          as_iterator<Wraps>((in_place ? out : in).get() + from), given_flags, as_iterator<Wraps>(out.get() + to),
          count.get(), n, std::get<What == kind::unique>(std::tuple(test, detail::is_equal{})));
      using type = std::decay_t<decltype(job)>;
      if (!(on_grid ? run_tiled<detail::select::select_grid<type>>(job)
                    : run_tiled<detail::select::select_block<type>>(job)))
        continue;
      CAPTURE(on_grid);
      CHECK(count.read()[0] == kept);
      CHECK(first_difference(out.read(), expected) == -1);
    }
  }
}

void check_kinds(const std::vector<int>& lengths) {
  check_select<kind::keep, int>(lengths);
  check_select<kind::keep, std::int8_t>(lengths);
  check_select<kind::keep, double, true>(lengths);
  check_select<kind::partition, short>(lengths);
  check_select<kind::partition, int, true, true>(lengths);
  check_select<kind::unique, std::int8_t>(lengths);
  check_select<kind::unique, std::int64_t, false, true>(lengths);
}

TEST_CASE("select, partition and unique keep the right items in order") {
  check_kinds(lengths_up_to(22, 1));
  check_select<kind::unique, wide>(lengths_up_to(17, 2));
}

TEST_CASE("sanitize: select") {
  check_kinds({0, 1, 700, 5001, 40003, 150001});
  check_select<kind::unique, wide>({3, 200, 5000});
}

TEST_CASE("a select ends while most SMs are held") {
  constexpr int n = 3'000'000;
  const buffer<int> in(runs_of<int>(n, 0));
  const buffer<int> out(n);
  const buffer<int> count(1);
  check_replays(out, 20, [&](void* data, std::size_t& bytes, cudaStream_t stream) {
    return select_if(data, bytes, in.get(), out.get(), count.get(), n, is_below{101}, stream);
  });
}

struct counting_test {
  unsigned long long* calls;

  __device__ bool operator()(std::int64_t item) const {
    if (item % 1024 == 0) atomicAdd(calls, 1);
    return item % (1 << 30) != 5;
  }
};

// It stores every 2^30th result.
struct sampled {
  std::int64_t* samples;

  struct place {
    std::int64_t* to;
    __device__ void operator=(std::int64_t item) const {
      if (to != nullptr) *to = item;
    }
  };
  __device__ place operator[](std::int64_t i) const { return {i % (1 << 30) == 0 ? samples + (i >> 30) : nullptr}; }
};

TEST_CASE("a select keeps more than 2^32 items, and tests each once") {
  constexpr std::int64_t n = (std::int64_t{1} << 32) + 1024;
  const buffer<std::int64_t> samples(5);
  const buffer<std::int64_t> count(1);
  const buffer<unsigned long long> calls(std::vector<unsigned long long>{0});
  REQUIRE_OK(select_if(counter{0}, sampled{samples.get()}, count.get(), n, counting_test{calls.get()}));
  CHECK(count.read()[0] == n - 5);
  CHECK(calls.read()[0] == n / 1024);
  CHECK(samples.read()[4] == (std::int64_t{1} << 32) + 4);
}

TEST_CASE("the public selects, and what they refuse") {
  const buffer<short> in(std::vector<short>{4, 4, 0, 9, 9});
  const buffer<short> out(5);
  const buffer<int> count(1);
  REQUIRE_OK(partition_if(in.get(), out.get(), count.get(), 5, is_below{4}));
  CHECK(out.read() == std::vector<short>{0, 9, 9, 4, 4});
  CHECK(count.read()[0] == 1);

  const auto refuses = [](const status& outcome, const char* why) { return contains(outcome.message(), why); };
  CHECK(refuses(partition_if(in.get(), in.get(), count.get(), 5, is_below{}), "partition_if: out overlaps"));
  CHECK(refuses(partition_if(in.get(), out.get(), count.get(), -1, is_below{}), "length is -1"));
  CHECK(refuses(partition_if(in.get(), out.get(), static_cast<int*>(nullptr), 0, is_below{}), "count_out is null"));
  CHECK(refuses(partition_if(in.get(), out.get(), count.get(), 1LL << 31, is_below{}),
                "does not fit a count of 32 bits"));
  CHECK(refuses(select_if(count.get(), count.get() + 1, count.get(), 2, is_below{}), "not item for item"));
}

}  // namespace
