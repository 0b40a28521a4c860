// The tuner on a kernel whose policies are known to be slow, fast, wrong and too large.
#include <archpolicy/tune.cuh>

#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "support/gpu.cuh"

ARCHPOLICY_TUNING_V1("waiter", "Another Card", "", "", {ARCHPOLICY_TEST_TARGET, "", "large", "threads=96 wait=1", 1},
                     {ARCHPOLICY_TEST_TARGET, "", "any", "threads=64 wait=1 shared_bytes=0", 1})
ARCHPOLICY_TUNING_V1("by_shape", "Another Card", "", "", {ARCHPOLICY_TEST_TARGET, "", "wide", "threads=96", 1.5})

namespace tuner_test {

struct waiter {
  static constexpr const char* name = "waiter";
  struct policy {
    int threads;
    int wait;
    int shared_bytes;
    static constexpr const char* fields = "threads wait shared_bytes";
  };
  __host__ __device__ static constexpr policy select(archpolicy::target) { return {32, 20, 0}; }

  template <class Arch>
  __device__ static void run(Arch, int* out) {
    for (const long long start = clock64(); clock64() - start < Arch::policy.wait * 10000;) {
    }
    if (Arch::policy.wait > 0) *out = 1;
  }
};

constexpr waiter::policy mixed[] = {{32, 40, 0}, {32, 0, 0}, {32, 5, 0}, {2048, 1, 0}, {32, 1, 1 << 20}, {32, 1, 8192}};
constexpr waiter::policy no_better[] = {{64, 20, 0}, {32, 30, 0}};

constexpr auto grid = archpolicy::product<waiter::policy>({32, 64}, {1, 2, 3}, {0});
static_assert(grid.size() == 6 && grid[2].threads == 32 && grid[2].wait == 3 && grid[3].threads == 64);

struct session {
  std::string log_path = std::filesystem::temp_directory_path() / ("archpolicy-" + std::to_string(getpid()));
  std::string header = log_path + ".cuh";
  std::FILE* log = std::fopen(log_path.c_str(), "w");
  archpolicy::tuner tuner{log};
  test::buffer<int> out{1};

  ~session() {
    std::fclose(log);
    std::remove(log_path.c_str());
    std::remove(header.c_str());
  }

  template <const auto& Space>
  archpolicy::status tune(const std::vector<long long>& sizes, int right = 1) {
    return archpolicy::tune<waiter, Space>(
        tuner, sizes, [&](long long) { out.write({0}); },
        [&](auto family, long long) {
          return archpolicy::prepare<decltype(family)>(archpolicy::shared_cap{4096}).launch(1, nullptr, out.get());
        },
        [&](long long) { return out.read()[0] == right; });
  }
};

bool holds(const std::string& path, const std::string& part) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str().find(part) != std::string::npos;
}

TEST_CASE_FIXTURE(session, "the fastest policy that fits and is right wins") {
  REQUIRE_OK(tune<mixed>({1, 1 << 30}));
  REQUIRE_OK(tuner.write(header));
  CHECK(holds(header, "{\"" ARCHPOLICY_TEST_TARGET "\", \"\", \"any\", \"threads=32 wait=5 shared_bytes=0\", 3."));
  CHECK(holds(header, archpolicy::prepare<waiter>().device().name));
  CHECK(holds(log_path, "2 of the policies cannot fit"));
  CHECK(holds(log_path, "dropped threads=32 wait=0 shared_bytes=0: WRONG RESULT"));
  CHECK(holds(log_path, "dropped threads=32 wait=1 shared_bytes=8192"));
}

TEST_CASE_FIXTURE(session, "a tie keeps what select gives, whatever rows the file holds") {
  REQUIRE_OK(tune<mixed>({1}));
  REQUIRE_OK(tune<no_better>({1}));
  REQUIRE_OK(tuner.write(header));
  CHECK(holds(header, "\"threads=32 wait=20 shared_bytes=0\", 1.00}"));
  CHECK(!holds(header, "wait=5"));
}

TEST_CASE_FIXTURE(session, "what cannot be tuned or written is an error, and no file is lost") {
  std::ofstream(header) << "earlier";
  CHECK(std::string(tune<no_better>({1}, 2).message()).find("the default policy") == 0);
  CHECK(tune<no_better>({}).code() == cudaErrorInvalidValue);
  CHECK(tune<no_better>({1, 0}).code() == cudaErrorInvalidValue);
  CHECK(!tuner.write(header).ok());
  CHECK(holds(header, "earlier"));
  REQUIRE_OK(tune<no_better>({1}));
  CHECK(std::string(tuner.write(header + "/no/such").message()).find("cannot write") == 0);
}

TEST_CASE("a row reaches the kernel, and another card's is not called measured") {
  test::buffer<int> out(1);
  for (const long long count : {1, 1 << 30}) {
    const auto plan = archpolicy::prepare_for<waiter>(count);
    REQUIRE_OK(plan.launch(1, nullptr, out.get()));
    CHECK(plan.policy().threads == (count == 1 ? 64 : 96));
  }
  CHECK(std::string(archpolicy::prepare<waiter>().explain()).find("derived (tuned on Another Card)") !=
        std::string::npos);
}

// Path 0 waits for as long as the problem is wide, and path 1 for 12 whatever it is. So they cross at a width of 12.
struct area {
  int width;
  int height;

  long long items() const { return 1LL * width * height; }
};

struct crossover {
  static constexpr const char* name = "crossover";
  struct policy {
    int widest;
    ARCHPOLICY_FIELDS(widest);
  };
  __host__ __device__ static constexpr policy select(archpolicy::target) { return {1000}; }
};

__global__ void wait_and_write(int wait, int* out, int value) {
  for (const long long start = clock64(); clock64() - start < wait * 10000;) {
  }
  *out = value;
}

TEST_CASE_FIXTURE(session, "a problem may be any shape, and two may have the same number of items") {
  std::vector<int> widths;
  const auto run = [&](auto family, const area& p) {
    widths.push_back(p.width);
    return archpolicy::prepare<decltype(family)>().launch(1, nullptr, out.get());
  };
  REQUIRE_OK(archpolicy::tune<waiter, no_better>(
      tuner, std::vector<area>{{2, 6}, {3, 4}}, [&](const area&) { out.write({0}); }, run,
      [&](const area&) { return out.read()[0] == 1; }));
  CHECK(std::set<int>(widths.begin(), widths.end()) == std::set<int>{2, 3});
}

// The best `wait` is a shape's width, and that of the default is 20.
struct by_shape : waiter {
  static constexpr const char* name = "by_shape";
  static constexpr const char* problem_classes = "tall wide square flat";

  struct shape {
    int width;
    int height;
  };
  static int class_of(shape s) { return s.width < s.height ? 0 : s.width > s.height ? 1 : 2; }

  template <class Arch>
  __device__ static void run(Arch, int* out, int width) {
    for (const long long start = clock64(); clock64() - start < (5 + abs(Arch::policy.wait - width)) * 10000;) {
    }
    *out = Arch::policy.threads;
  }
};

constexpr waiter::policy both_ways[] = {{32, 10, 0}, {32, 30, 0}};

TEST_CASE_FIXTURE(session, "each of a family's own classes that gains gets a row, and a launch takes it") {
  using shape = by_shape::shape;
  const auto run = [&](auto family, shape s) {
    return archpolicy::prepare<decltype(family)>().launch(1, nullptr, out.get(), s.width);
  };
  REQUIRE_OK(archpolicy::tune<by_shape, both_ways>(
      tuner, std::vector<shape>{{10, 30}, {30, 10}, {20, 20}}, [&](shape) { out.write({0}); }, run,
      [&](shape) { return out.read()[0] == 32; }));
  REQUIRE_OK(tuner.write(header));
  CHECK(holds(header, R"("any", "threads=32 wait=20 )"));
  CHECK(holds(header, R"("tall", "threads=32 wait=10 )"));
  CHECK(holds(header, R"("wide", "threads=32 wait=30 )"));
  CHECK(!holds(header, "square"));
  CHECK(holds(log_path, "no problem is of class flat"));

  for (const int height : {10, 30}) {
    REQUIRE_OK(archpolicy::prepare_for<by_shape>(shape{20, height}).launch(1, nullptr, out.get(), 20));
    CHECK(out.read()[0] == (height == 10 ? 96 : 32));
  }
}

bool says(const archpolicy::status& outcome, const char* part) {
  return !outcome.ok() && std::string(outcome.message()).find(part) != std::string::npos;
}

// Each test has a family of its own, with no `run` and no type class.
template <int Test>
struct filler {
  static constexpr const char* name = "filler";
  struct policy {
    int threads;
    int items;
  };
  __host__ __device__ static constexpr policy select(archpolicy::target) { return {32, 1}; }
};

template <class Family>
static __global__ void __launch_bounds__(archpolicy::current_policy<Family>.threads) fill(int* x, int count) {
  constexpr auto p = archpolicy::current_policy<Family>;
  for (int j = 0; j < p.items; ++j) {
    if (const int i = (blockIdx.x * p.items + j) * p.threads + threadIdx.x; i < count) x[i] = 1;
  }
}

template <int Test>
constexpr typename filler<Test>::policy fillers[] = {{32, 2}, {Test == 2 ? 32 : 64, 4}};

struct filling : session {
  static constexpr int count = 256;
  test::buffer<int> x{count};

  // `Host` sizes the grid, and the kernel is compiled for `Device`.
  template <class Host, class Device>
  archpolicy::status launch() {
    const auto plan = archpolicy::prepare<Host, fill<Device>>();
    return plan ? plan.launch(count / plan.policy().threads / plan.policy().items, nullptr, x.get(), int{count})
                : plan.status();
  }

  template <int Test, class Run>
  archpolicy::status tune(Run run) {
    return archpolicy::tune<filler<Test>, fillers<Test>>(
        tuner, {count}, [&](long long) { x.write(std::vector<int>(count)); },
        [&](auto family, long long) { return run(family); }, [&](long long) { return x.read().back() == 1; });
  }
};

TEST_CASE_FIXTURE(filling, "a run that ignores its family is an error") {
  // Nothing else in this program reads these candidates, so the status needs no explanation.
  CHECK(says(tune<0>([&](auto) { return archpolicy::status::from_cuda(launch<filler<0>, filler<0>>(), "fill"); }),
             "one kernel against itself"));
  CHECK(says(tune<1>([&](auto) { return launch<filler<1>, filler<1>>(); }), "one kernel against itself"));
  CHECK(!tuner.write(header).ok());
  CHECK(
      tune<1>([&](auto f) { return archpolicy::status::from_cuda(launch<decltype(f), decltype(f)>(), "fill"); }).ok());
}

TEST_CASE_FIXTURE(filling, "a kernel that is no template on its family is an error") {
  const archpolicy::status other_block = tune<1>([&](auto f) { return launch<decltype(f), filler<1>>(); });
  CHECK(says(other_block, "another's kernel. A kernel of your own must be a template on its family"));
  const archpolicy::status all_wrong = tune<2>([&](auto f) { return launch<decltype(f), filler<2>>(); });
  CHECK(says(all_wrong, "but the default works. A kernel of your own must be a template on its family"));
  CHECK(!tuner.write(header).ok());
  const auto declines_others = [&](auto f) {
    return archpolicy::policy_of<decltype(f)>({}).items * archpolicy::policy_of<decltype(f)>({}).threads == 32
               ? launch<decltype(f), decltype(f)>()
               : archpolicy::status::decline("no room");
  };
  CHECK(tune<1>(declines_others).ok());
}

TEST_CASE_FIXTURE(filling, "two instantiations without a type class are an error") {
  const auto run = [&](auto f) { return launch<decltype(f), decltype(f)>(); };
  REQUIRE_OK(tune<1>(run));
  CHECK(says(tune<2>(run), "'type_class'"));
}

TEST_CASE_FIXTURE(session, "a crossover moves to where the paths cross, and a wrong path is an error") {
  std::vector<area> problems;
  for (const int width : {1, 2, 4, 8, 10, 14, 20, 40}) problems.push_back({width, 1});
  const auto tune_paths = [&](int second_writes) {
    return archpolicy::tune_paths<crossover>(
        tuner, problems, 2, [](crossover::policy p, const area& a) { return a.width <= p.widest ? 1u : 0u; },
        [&](const area&) { out.write({0}); },
        [&](int path, const area& a) {
          wait_and_write<<<1, 1>>>(path == 0 ? a.width : 12, out.get(), path == 0 ? 1 : second_writes);
          return archpolicy::status();
        },
        [&](const area&) { return out.read()[0] == 1; });
  };
  REQUIRE_OK(tune_paths(1));
  REQUIRE_OK(tuner.write(header));
  CHECK((holds(header, "\"widest=10\"") || holds(header, "\"widest=12\"")));
  CHECK(std::string(tune_paths(2).message()).find("path 1: WRONG RESULT") == 0);
}

}  // namespace tuner_test
