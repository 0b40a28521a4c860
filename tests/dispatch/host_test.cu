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

TEST_CASE("a message prints each argument by its real type") {
  const auto says = [](const char* format, auto... arguments) {
    return std::string(status::decline(format, arguments...).message());
  };
  CHECK(says("%d items", 5000000000LL) == "5000000000 items");
  CHECK(says("%lld %d %u", -1, ~0ull, 1ll << 40) == "-1 18446744073709551615 1099511627776");
  CHECK(says("%s %d %d", 7, "seven", 0.5) == "7 seven 0.5");
  CHECK(says("%d and %d%n", 1) == "1 and ??");
  CHECK(says("%d%", 1) == "1");

  // A format that is right gives what printf does.
  const auto agrees = [&](const char* format, auto... arguments) {
    char expected[200];
    std::snprintf(expected, sizeof(expected), format, arguments...);
    CHECK(says(format, arguments...) == expected);
  };
  agrees("%5d|%-5d|%05d|%+d|%x|%#o|%u|100%%", 1, 2, 3, 4, -1, 8, -1);
  agrees("%zu %lld %c %8.3f %e %Lg", sizeof(int), -(1ll << 40), 'c', 3.14159f, 1e-9, 2.0L);
  agrees("%.*s|%*d|%.*f|%p|%ls|%s", 2, "abc", -4, 5, -1, 0.25, static_cast<const void*>(&agrees), L"wide", "");
  agrees("%2$s %1$*3$d", 1, "two", 4);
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
