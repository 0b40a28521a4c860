#include <archpolicy/tune.cuh>

#undef ARCHPOLICY_TUNING_ORIGIN
#define ARCHPOLICY_TUNING_ORIGIN built_in
ARCHPOLICY_TUNING_V1("tuned", "card", "driver", "toolkit", {"sm_90", "f32+i32", "any", "threads=32", 1.0})
#undef ARCHPOLICY_TUNING_ORIGIN
#define ARCHPOLICY_TUNING_ORIGIN user
ARCHPOLICY_TUNING_V1("tuned", "card", "driver", "toolkit", {"sm_90", "f32+i32", "any", "threads=64", 1.5})

using namespace archpolicy;

struct tuned_family {
  struct policy {
    int threads;
    static constexpr const char* fields = "threads";
  };
  static constexpr const char* name = "tuned";
  static constexpr joined_class both{type_class_of<float>(), "+", type_class_of<int>()};
  static constexpr const char* type_class = both.only_if(true);
  static constexpr bool ignores_suffix = true;

  __host__ __device__ static constexpr bool accepts(const policy& p, target) { return p.threads < 512; }
  __host__ __device__ static constexpr policy select(target) { return {128}; }

  template <class Arch>
  __device__ static void run(Arch) {}
};

static_assert(policy_of<tuned_family>(target{{90}}).threads == 64);
static_assert(size_class_of(least_of(size_class::small)) == size_class::small && size_class::any != size_class::medium);
static_assert(size_class_of(least_of(size_class::large)) == size_class::large);

namespace {
constexpr auto space = product<tuned_family::policy>({64, 256});
}

status tunes() {
  const auto run = [](auto family, long long) { return prepare<decltype(family)>().launch(1, nullptr); };
  if (!prepare_for<tuned_family>(1) || !prepare_for<tuned_family>(1, shared_cap{})) return {};
  if (!with_size_class<tuned_family>(1, [&](auto family) { return run(family, 1); }).ok()) return {};

  tuner quiet(nullptr, true);
  tuner usual;
  const status outcome = tune<tuned_family, space>(
      usual, {1, 2}, [](long long) {}, run, [](long long) { return true; });
  return outcome.ok() ? quiet.write("rows.cuh") : outcome;
}
