// A space of policies, and each of its members as a family.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <tuple>
#include <utility>

#include <archpolicy/dispatch.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// Every combination of the values given for each field, in order: `product<policy>({128, 256}, {1, 2, 4})`.
template <class Policy, class... Fields, std::size_t... Counts>
constexpr std::array<Policy, (Counts * ...)> product(const Fields (&... values)[Counts]) {
  std::array<Policy, (Counts * ...)> space{};
  for (std::size_t i = 0; i < space.size(); ++i) {
    std::size_t step = space.size();
    space[i] = Policy{values[i / (step /= Counts) % Counts]...};
  }
  return space;
}

namespace detail {

// Whether the family and the table allow a policy on a target.
template <class Family>
__host__ __device__ constexpr bool allows(const typename Family::policy& policy, target t) {
  return detail::supports<Family>(t) && detail::accepts<Family>(policy, t) &&
         misfit_of(detail::needs_of(policy, t), t) == misfit::none;
}

// Whether any host code of the program reads a candidate's policy. That instantiates `mark`, which is then initialised
// before `main`.
template <class Candidate>
struct policy_readers {
  static inline bool exist = false;
  static inline const bool mark = (exist = true);
};

// It is compiled only in the images that allow it.
template <class Family, auto... Fields>
struct candidate : forced<Family, Fields...> {
  using unmarked = forced<Family, Fields...>;

  __host__ __device__ static constexpr typename Family::policy select(target) {
    if constexpr (!is_device_pass) static_cast<void>(&policy_readers<candidate>::mark);
    return {Fields...};
  }
  __host__ __device__ static constexpr bool supports(target t) { return allows<Family>({Fields...}, t); }
};

// This has what `select` gives, whatever rows this file holds.
template <class Family>
struct untuned : Family {
  static constexpr bool is_forced = true;
};

template <std::size_t Field, class Policy>
constexpr auto field_of(Policy policy) {
  return detail::with_members(policy, [](auto... fields) { return std::get<Field>(std::make_tuple(fields...)); });
}

template <class Family, const auto& Space, std::size_t Index, std::size_t... Fields>
auto make_candidate(std::index_sequence<Fields...>) {
  return candidate<Family, field_of<Fields>(Space[Index])...>{};
}

// This is a function and no alias: nvcc would spell an alias out in the kernel's stub, where it cannot name a `Space`
// that is in an unnamed namespace.
template <class Family, const auto& Space, std::size_t Index>
auto candidate_at() {
  return make_candidate<Family, Space, Index>(std::make_index_sequence<member_count<typename Family::policy>>());
}

// The text that a row holds, and that `read_policy` reads.
template <class Policy>
std::string policy_text(const Policy& policy) {
  std::string line;
  policy_printer<std::string>::print(line, policy, policy_style::row);
  return line;
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
