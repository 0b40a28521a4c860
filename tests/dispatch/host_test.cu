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
