// Which row applies. The compiler and a host without a GPU are the witnesses.
#include <doctest/doctest.h>

#include <archpolicy/dispatch.cuh>

#include "stored_v1.cuh"

ARCHPOLICY_TUNING_V1("layered", "Second Card", "", "", {"sm_80", "", "any", "threads=64 items=1", 1},
                     {"sm_86", "", "any", "threads=64 items=1", 1}, {"sm_86", "", "small", "threads=96 items=1", 1})
ARCHPOLICY_TUNING_V1("layered", "Third Card", "", "", {" SM_86", "", "any ", " items = 2,  threads=160", 1})
#undef ARCHPOLICY_TUNING_ORIGIN
#define ARCHPOLICY_TUNING_ORIGIN built_in
ARCHPOLICY_TUNING_V1("layered", "First Card", "", "", {"sm_80", "", "large", "threads=32 items=1", 1},
                     {"sm_90", "", "any", "threads=32 items=1", 1})
#undef ARCHPOLICY_TUNING_ORIGIN
#define ARCHPOLICY_TUNING_ORIGIN shipped
ARCHPOLICY_TUNING_V1("ties", "Card", "", "", {"sm_80", "", "any", "threads=256 items=8", 1.00},
                     {"sm_86", "", "any", "threads=64 items=8", 1.00}, {"sm_90", "", "any", "threads=64 items=8", 1.01})
#undef ARCHPOLICY_TUNING_ORIGIN
#define ARCHPOLICY_TUNING_ORIGIN user
ARCHPOLICY_TUNING_V1("guarded", "Card", "", "", {"sm_80", "", "any", "threads=1024", 1.5},
                     {"sm_86", "", "any", "threads=64 items=1", 1.1}, {"sm_86", "", "large", "threads=1024", 1.5})
ARCHPOLICY_TUNING_V1("shaped", "Card", "", "", {"sm_90a", "", "any", "threads=64", 1.1},
                     {"sm_90a", "", "wide", "threads=512", 1.5}, {"sm_90a", "", "large", "threads=96", 1.5},
                     {"sm_90a", "", "4\"x", "threads=512", 1.5})
ARCHPOLICY_TUNING_V1("own words", "Card", "", "", {"sm_80", "float", "any", "threads=64", 1.1},
                     {"sm_80", "q4_0", "any", "threads=96", 1.1})

namespace rows_test {

using archpolicy::policy_of;
using archpolicy::target;

constexpr target sm80{{80}}, sm86{{86}}, sm90{{90}}, sm90a{{90}, archpolicy::suffix::a};

struct base {
  struct policy {
    int threads;
    int items;
    static constexpr const char* fields = "threads items";
  };
  __host__ __device__ static constexpr policy select(target) { return {256, 8}; }
};

struct f32 : base {
  static constexpr const char* name = "stored";
  static constexpr const char* type_class = "f32";
};
struct f64 : f32 {
  static constexpr const char* type_class = "f64";
};
struct classless : f32 {
  static constexpr const char* type_class = nullptr;
};

static_assert(policy_of<f32>(sm90a).threads == 512 && policy_of<f32>(sm90a).items == 2);
static_assert(policy_of<f64>(sm90a).threads == 64);
static_assert(policy_of<f32>(sm90).threads == 256, "a row is for one target");
static_assert(policy_of<classless>(sm90a).threads == 256 && policy_of<base>(sm90a).threads == 256);
static_assert(policy_of<archpolicy::forced<f32, 32, 1>>(sm90a).threads == 32);

// The same family after its policy gained a field, and had the others reordered.
struct grown : f32 {
  struct policy {
    int items;
    int stages;
    int threads;
    static constexpr const char* fields = "items stages threads";
  };
  __host__ __device__ static constexpr policy select(target) { return {8, 3, 256}; }
};
static_assert(policy_of<grown>(sm90a).threads == 512 && policy_of<grown>(sm90a).items == 2 &&
              policy_of<grown>(sm90a).stages == 3);

struct in_order {
  static constexpr const char* name = "unnamed fields";
  enum class mode { plain, staged };
  struct policy {
    int threads;
    short shift;
    mode how;
    bool added_later;
  };
  __host__ __device__ static constexpr policy select(target) { return {256, 0, mode::plain, true}; }
};
constexpr auto by_position = policy_of<in_order>(sm80);
static_assert(by_position.threads == 96 && by_position.shift == -3 && by_position.how == in_order::mode::staged &&
              by_position.added_later);

struct layered : base {
  static constexpr const char* name = "layered";
};
struct suffixless : layered {
  static constexpr bool ignores_suffix = true;
};
static_assert(policy_of<layered>(sm90).threads == 32 && policy_of<layered>(sm90a).threads == 256);
static_assert(policy_of<suffixless>(sm90a).threads == 32);

// A type class is any text.
struct of_float : base {
  static constexpr const char* name = "own words";
  static constexpr const char* type_class = "float";
};
struct of_half : of_float {
  static constexpr const char* type_class = "f16";
};
static_assert(policy_of<of_float>(sm80).threads == 64 && policy_of<of_half>(sm80).threads == 256);

template <class Family, class Problem>
int threads_for(Problem problem, target code) {
  return archpolicy::with_size_class<Family>(problem, [code](auto f) { return policy_of<decltype(f)>(code).threads; });
}

// One address for each instantiation.
template <class Family, class Problem>
const void* instantiation_for(Problem problem) {
  return archpolicy::with_size_class<Family>(problem, [](auto) -> const void* {
    static int marker;
    return &marker;
  });
}

TEST_CASE("a size class takes its own row, or else the row for any size") {
  CHECK(threads_for<f32>(0, sm90a) == 512);
  CHECK(threads_for<f32>((1 << 20) - 1, sm90a) == 512);
  CHECK(threads_for<f32>(1 << 20, sm90a) == 1024);
  CHECK(threads_for<f32>(1LL << 40, sm90a) == 1024);
  CHECK(threads_for<f32>(1LL << 40, sm80) == 256);
}

TEST_CASE("size classes with the same rows share an instantiation") {
  CHECK(instantiation_for<f32>(1) != instantiation_for<f32>(1 << 20));
  CHECK(instantiation_for<f32>(1 << 20) == instantiation_for<f32>(1 << 30));
  CHECK(instantiation_for<f64>(1) == instantiation_for<f64>(1 << 30));
}

struct shaped : base {
  static constexpr const char* name = "shaped";
  static constexpr const char* problem_classes = "tall wide square large 4\"x";
  enum shape { none = -1, tall, wide, square, large, quoted, beyond };
  static shape class_of(shape own) { return own; }
};

TEST_CASE("a family's own class takes its row, or else the row for any") {
  CHECK(threads_for<shaped>(shaped::wide, sm90a) == 512);
  CHECK(threads_for<shaped>(shaped::large, sm90a) == 96);
  CHECK(threads_for<shaped>(shaped::quoted, sm90a) == 512);
  for (const auto other : {shaped::none, shaped::tall, shaped::square, shaped::beyond}) {
    CHECK(threads_for<shaped>(other, sm90a) == 64);
    CHECK(instantiation_for<shaped>(other) == instantiation_for<shaped>(shaped::tall));
  }
  CHECK(instantiation_for<shaped>(shaped::wide) == instantiation_for<shaped>(shaped::quoted));
  CHECK(threads_for<shaped>(shaped::wide, sm80) == 256);
}

TEST_CASE("the user's rows outrank ours, and a later header an earlier one") {
  CHECK(threads_for<layered>(1 << 30, sm80) == 64);
  CHECK(threads_for<layered>(1, sm86) == 160);
}

TEST_CASE("with no card at hand, no row reads as measured") {
  CHECK(doctest::String(archpolicy::explain<f32>(sm90a).c_str()) ==
        "sm_90a, path stored, policy {threads=512, items=2}, derived (tuned on NVIDIA H200)");
  CHECK(doctest::String(archpolicy::explain<grown>(sm90a).c_str()) ==
        "sm_90a, path stored, policy {items=2, stages=3, threads=512}, derived");
}

template <class Family>
doctest::String explained(target code) {
  return archpolicy::explain<Family>(code).c_str();
}

struct ties : base {
  static constexpr const char* name = "ties";
};

TEST_CASE("a tie that we ship confirms select, and does not outrank it") {
  CHECK(explained<ties>(sm80) == "sm_80, path ties, policy {threads=256, items=8}, derived (tuned on Card)");
  CHECK(explained<ties>(sm86) == "sm_86, path ties, policy {threads=256, items=8}, derived");
  CHECK(explained<ties>(sm90) == "sm_90, path ties, policy {threads=64, items=8}, derived (tuned on Card)");
}

struct guarded : base {
  static constexpr const char* name = "guarded";
  __host__ __device__ static constexpr bool accepts(const policy& p, target) { return p.threads <= 256; }
  static constexpr bool accepts(long count) { return count > 0; }
};

TEST_CASE("a row that the family does not accept is passed over, and the explanation says so") {
  CHECK(explained<guarded>(sm80) ==
        "sm_80, path guarded, policy {threads=256, items=8}, derived (the family's accepts refuses a stored row)");
  CHECK(threads_for<guarded>(1 << 30, sm86) == 64);
}

}  // namespace rows_test
