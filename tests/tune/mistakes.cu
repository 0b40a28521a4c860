// Each mistake that a user can make with rows or CUB policies. The comment above it has the start of its error.
// clang-format off
#include <archpolicy/cub.cuh>

using archpolicy::policy_of;
using archpolicy::target;

struct sound {
  struct policy {
    int threads;
    bool flag;
    static constexpr const char* fields = "threads flag";
  };
  __host__ __device__ static constexpr policy select(target) { return {32, false}; }
};

#define FAMILY_WITH_ROW(NAME, ...) \
  ARCHPOLICY_TUNING_V1(#NAME, "", "", "", {__VA_ARGS__, 1}) \
  struct NAME : sound { static constexpr const char* name = #NAME; }; \
  constexpr auto NAME##_policy = policy_of<NAME>({{80}})

// error: archpolicy: a tuning row of this family names no target
FAMILY_WITH_ROW(bad_target, "sm_90f", "", "any", "threads=64");

// error: archpolicy: a tuning row's size class must be
FAMILY_WITH_ROW(bad_size, "sm_90", "", "huge", "threads=64");

// error: archpolicy: a tuning row of this family names a field that
FAMILY_WITH_ROW(bad_name, "sm_90", "", "any", "thread=64");

// error: archpolicy: a tuning row of this family names a field that
FAMILY_WITH_ROW(bad_value, "sm_90", "", "any", "threads=64 flag=2");

// error: archpolicy: a tuning row of this family names a field that
FAMILY_WITH_ROW(too_many, "sm_90", "", "any", "64 1 1");

// error: archpolicy: a tuning row never applies
FAMILY_WITH_ROW(no_type_class, "sm_90", "f32", "any", "threads=64");

// error: archpolicy: a tuning row never applies
ARCHPOLICY_TUNING_V1("typed", "", "", "", {"sm_90", "f32", "any", "threads=64", 1}, {"sm_90", "float", "large", "threads=96", 1})
struct typed : sound {
  static constexpr const char* name = "typed";
  static constexpr const char* type_class = archpolicy::type_class_of<float>();
};
constexpr auto typed_policy = policy_of<typed>({{80}});

// error: archpolicy: a tuning row's size class must be
ARCHPOLICY_TUNING_V1("shaped", "", "", "", {"sm_90", "", "large", "threads=64", 1})
struct shaped : sound {
  static constexpr const char* name = "shaped";
  static constexpr const char* problem_classes = "tall wide";
};
constexpr auto shaped_policy = policy_of<shaped>({{80}});

// error: archpolicy: a family with 'problem_classes' needs
struct unclassified : sound { static constexpr const char* problem_classes = "tall wide"; };
int by_count() { return archpolicy::with_size_class<unclassified>(1, [](auto) { return 0; }); }

// error: archpolicy: 'problem_classes' must be words that differ
struct twice : sound { static constexpr const char* problem_classes = "tall wide tall"; };
constexpr auto twice_policy = policy_of<twice>({{80}});

// error: tuning_must_precede_first_use
FAMILY_WITH_ROW(late, "sm_90", "", "any", "threads=64");
ARCHPOLICY_TUNING_V1("late", "", "", "", {"sm_80", "", "any", "threads=96", 1})

// error: archpolicy: a CUB policy must be
struct too_large {
  template <class T>
  __host__ __device__ static constexpr archpolicy::tuned::scan_policy scan(target) { return {512, 32}; }
};
void scan(std::size_t& bytes, int* x) {
  archpolicy::tuned::with<too_large>::DeviceScan::InclusiveSum(nullptr, bytes, x, x, 1);
}
