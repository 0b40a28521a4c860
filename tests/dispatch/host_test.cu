// What dispatch does on the host alone. CTest hides any GPU from it.
#include <doctest/doctest.h>

#include <archpolicy/dispatch.cuh>

#include <string>

namespace {

using archpolicy::status;
using archpolicy::target;

template <bool NeedsClusters>
struct path {
  enum class mode : unsigned char { plain, fancy };
  struct shape {
    short rows;
    double scale;
  };
  struct policy {
    int threads;
    bool prefetch;
    mode how;
    shape tile;
    int items;
    static constexpr const char* fields = "threads, prefetch how tile";
  };
  static constexpr const char* name = NeedsClusters ? "cluster" : "portable";

  __host__ __device__ static constexpr bool supports(target t) {
    return !NeedsClusters || t.has(archpolicy::feature::cluster_mapa);
  }
  __host__ __device__ static constexpr policy select(target t) {
    return {128, t.has(archpolicy::feature::cp_async), mode::fancy, {-3, 0.5}, 4};
  }
  template <class Arch>
  __device__ static void run(Arch, int) {}
};

template <class... Paths>
std::string explained(const char* name) {
  return archpolicy::explain<Paths...>(*archpolicy::parse_target(name)).c_str();
}

}  // namespace

TEST_CASE("without a GPU, a plan says so each time and launches nothing") {
  for (int attempt = 0; attempt < 2; ++attempt) {
    const auto plan = archpolicy::prepare<path<false>>();
    CHECK(!plan);
    CHECK(!plan.status().declined());
    CHECK(std::string(plan.explain()).rfind("no GPU: ", 0) == 0);
    const cudaError_t code = plan.launch(1, nullptr, 0);
    CHECK(code == plan.status().code());
    CHECK(archpolicy::blocks_for(1000, plan.policy()) == 0);
  }
}

TEST_CASE("a plan that was never prepared") {
  const archpolicy::plan<path<false>> plan;
  CHECK(plan.launch(1, nullptr, 0).code() == cudaErrorInvalidValue);
}

TEST_CASE("explanations") {
  CHECK(explained<path<true>, path<false>>("75") ==
        "sm_75, path portable, policy {threads=128, prefetch=false, how=1, tile={-3, 0.5}, 4}, derived");
  CHECK(explained<path<true>, path<false>>("130") ==
        "sm_130 (unknown to the table), path cluster, "
        "policy {threads=128, prefetch=true, how=1, tile={-3, 0.5}, 4}, derived");
  CHECK(explained<path<true>>("89") == "sm_89, no path");
}

namespace {

template <class Policy>
struct with_policy {
  using policy = Policy;
  __host__ __device__ static constexpr policy select(target) { return {}; }
};

struct aligned {
  int threads = 128;
  alignas(8) int items = 7;
  ARCHPOLICY_FIELDS(threads, items);
};
struct with_array {
  int threads = 32;
  short tile[2] = {3, 4};
  bool last = true;
  static constexpr const char* fields = "threads m n last";
};
struct with_union {
  int threads = 32;
  union {
    int whole = 1;
    float part;
  };
};
struct derived : aligned {
  int stages = 2;
};
struct with_bits {
  int threads : 12;
  int items : 4;
  static constexpr const char* fields = "threads items";
};

struct overloaded final : with_policy<aligned> {
  __host__ __device__ static constexpr bool supports(target t) { return t.has(archpolicy::feature::tcgen05); }
  __host__ __device__ static constexpr bool supports(target t, long count) { return supports(t) && count > 0; }
};

}  // namespace

TEST_CASE("a policy of any layout is printed rightly") {
  CHECK(explained<with_policy<aligned>>("80") == "sm_80, path default, policy {threads=128, items=7}, derived");
  CHECK(explained<with_policy<with_array>>("80") ==
        "sm_80, path default, policy {threads=32, m=3, n=4, last=true}, derived");
  CHECK(explained<with_policy<with_bits>>("80") == "sm_80, path default, policy {threads=0, items=0}, derived");
  CHECK(explained<with_policy<with_union>>("80") == "sm_80, path default, policy {threads=32, ...}, derived");
  CHECK(explained<with_policy<derived>>("80") == "sm_80, path default, policy {threads=128, ...}, derived");
}

TEST_CASE("an overloaded supports is asked") {
  CHECK(overloaded::supports({{100}, archpolicy::suffix::a}, 1));
  CHECK(explained<overloaded>("90a") == "sm_90a, no path");
  CHECK(explained<overloaded>("100a") != "sm_100a, no path");
}

TEST_CASE("a message with arguments is a format, and one without is text") {
  const status declined = status::decline("%jd items, %s, 100%%", std::int64_t{5000000000}, "%d");
  CHECK(declined.declined());
  CHECK(std::string(declined.message()) == "5000000000 items, %d, 100%");
  const status failed = status::error(cudaErrorInvalidValue, "%zu|%8.3f", sizeof(int), 3.14159f);
  CHECK(failed.code() == cudaErrorInvalidValue);
  CHECK_FALSE(failed.declined());
  CHECK(std::string(failed.message()) == "4|   3.142");

  CHECK(std::string(status::decline("%s%n").message()) == "%s%n");
  CHECK(std::string(status::error(cudaErrorUnknown, "%s%n").message()) == "%s%n");
  CHECK(std::string(archpolicy::text().append("%s%n").c_str()) == "%s%n");
}

TEST_CASE("the first path that is not declined decides") {
  int calls = 0;
  const auto too_long = [&] { return ++calls, status::decline("row of %d is too long", 9); };
  const auto works = [&] { return ++calls, status::success("works"); };
  const auto fails = [&] { return ++calls, status::error(cudaErrorInvalidValue, "100% wrong"); };

  CHECK(std::string(archpolicy::first_path(too_long, works, fails).explain()) == "works");
  CHECK(std::string(archpolicy::first_path(fails, works).message()) == "100% wrong");
  CHECK(calls == 3);
  const status none = archpolicy::first_path(too_long, too_long);
  CHECK(none.declined());
  CHECK(std::string(none.message()) == "row of 9 is too long; row of 9 is too long");
}

TEST_CASE("a long message is cut") {
  const std::string kept(archpolicy::text::capacity, 'x');
  const std::string longer = kept + "y";
  CHECK(status::error(cudaErrorUnknown, longer.c_str()).message() == kept);
  CHECK(status::error(cudaErrorUnknown, "%s", longer.c_str()).message() == kept);
  CHECK(archpolicy::text(kept.c_str()).append("%d", 1).append("z").c_str() == kept);
}

TEST_CASE("blocks_for") {
  constexpr auto policy = path<false>::select({{75}});
  CHECK(archpolicy::blocks_for(0, policy) == 0);
  CHECK(archpolicy::blocks_for(512, policy) == 1);
  CHECK(archpolicy::blocks_for(513, policy) == 2);
  CHECK(archpolicy::blocks_for(0x7fffffffffffffff, policy) == 1LL << 54);
  CHECK(archpolicy::blocks_for(-1, policy) < 0);
}
