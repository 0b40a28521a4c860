// What a tuning header expands to. Users keep those headers, so a format's macro never changes: a new format is a new
// macro, and the old ones stay.
#pragma once

#include <archpolicy/core/traits.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// A row as it is written. The policy is text, "threads=256 items=8", so that it outlives a change of the struct.
struct stored_row {
  const char* target;
  const char* type_class;
  const char* size_class;
  const char* policy;
  double gain;
};

// `shipped` is `built_in` for this library's own rows, of which a tie does not outrank `select`.
enum class origin { built_in, user, shipped };

// FNV-1a of a family's name, with the origin in the lowest bit.
using tuning_key = unsigned long long;
ARCHPOLICY_DETAIL_CONSTEXPR tuning_key key_of(const char* name, origin from) {
  tuning_key hash = 0xcbf29ce484222325;
  for (; *name != '\0'; ++name) hash = (hash ^ static_cast<unsigned char>(*name)) * 0x100000001b3;
  return hash << 1 | (from == origin::user ? 1 : 0);
}

inline constexpr int max_tunings_of_a_name = 32;

template <int N>
struct priority : priority<N - 1> {};
template <>
struct priority<0> {};

namespace {

// The tunings of one name are the specialisations 0, 1, ... in the order of inclusion. A lookup instantiates the first
// that is missing, so a header that comes too late to be seen fails to compile: "specialization after instantiation".
template <tuning_key Key, int Index>
struct tuning_must_precede_first_use {
  static constexpr bool present = false;
};

// Each tuning adds an overload that outranks those before it.
template <tuning_key Key>
ARCHPOLICY_DETAIL_RTC_DEVICE std::integral_constant<int, 0> tunings_so_far(std::integral_constant<tuning_key, Key>,
                                                                           priority<0>);

}  // namespace
}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE

/// A library that ships rows redefines this as `built_in` around them, and then as `user` again. Its users' rows then
/// outrank its own, wherever they are included.
#define ARCHPOLICY_TUNING_ORIGIN user

#define ARCHPOLICY_DETAIL_KEY(NAME) std::integral_constant<tuning_key, key_of(NAME, origin::ARCHPOLICY_TUNING_ORIGIN)>
#define ARCHPOLICY_DETAIL_INDEX(NAME) \
  decltype(tunings_so_far(ARCHPOLICY_DETAIL_KEY(NAME)(), priority<max_tunings_of_a_name>()))::value

/// Applies rows `{target, type class, size class, policy, gain}` to the families called NAME, in this translation unit.
/// The tuner writes it. It stands at global scope.
#define ARCHPOLICY_TUNING_V1(NAME, CARD, DRIVER, TOOLKIT, ...)                                                  \
  ARCHPOLICY_DETAIL_BEGIN_NAMESPACE                                                                             \
  namespace detail {                                                                                            \
  namespace {                                                                                                   \
  static_assert(ARCHPOLICY_DETAIL_INDEX(NAME) < max_tunings_of_a_name, "archpolicy: over 32 tunings of " NAME); \
  template <>                                                                                                   \
  struct tuning_must_precede_first_use<ARCHPOLICY_DETAIL_KEY(NAME)::value, ARCHPOLICY_DETAIL_INDEX(NAME)> {     \
    [[maybe_unused]] static constexpr bool present = true;                                                      \
    [[maybe_unused]] static constexpr origin from = origin::ARCHPOLICY_TUNING_ORIGIN;                           \
    [[maybe_unused]] static constexpr const char* card = CARD;                                                  \
    [[maybe_unused]] static constexpr stored_row rows[] = {__VA_ARGS__};                                        \
  };                                                                                                            \
  [[maybe_unused]] ARCHPOLICY_DETAIL_CONSTEXPR std::integral_constant<int, ARCHPOLICY_DETAIL_INDEX(NAME) + 1>   \
  tunings_so_far(ARCHPOLICY_DETAIL_KEY(NAME), priority<ARCHPOLICY_DETAIL_INDEX(NAME) + 1>) {                    \
    return {};                                                                                                  \
  }                                                                                                             \
  }                                                                                                             \
  }                                                                                                             \
  ARCHPOLICY_DETAIL_END_NAMESPACE
