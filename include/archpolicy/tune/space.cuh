// A space of policies, and each of its members as a family.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <tuple>
#include <utility>

#include <archpolicy/dispatch.cuh>

namespace archpolicy {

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

template <class Family, class = void>
inline constexpr bool has_accepts = false;
template <class Family>
inline constexpr bool has_accepts<Family, std::void_t<decltype(Family::accepts)>> = true;

// Whether the family and the table allow a policy on a target.
template <class Family>
__host__ __device__ constexpr bool allows(const typename Family::policy& policy, target t) {
  if (!supports<Family>(t)) return false;
  if constexpr (has_accepts<Family>) {
    if (!Family::accepts(policy, t)) return false;
  }
  const launch_needs needs = needs_of(policy, t);
  if (needs.shared_bytes < 0 || needs.shared_bytes > t.limits().smem_per_block_optin) return false;
  const int blocks = blocks_per_sm(t.limits(), needs.threads, static_cast<int>(needs.shared_bytes));
  const int largest_cluster = t.has(feature::cluster_mapa) ? max_cluster_size : 1;
  return blocks >= 1 && needs.min_blocks >= 0 && needs.min_blocks <= blocks && needs.cluster_size >= 1 &&
         needs.cluster_size <= largest_cluster;
}

// Compiled only in the images that allow it.
template <class Family, auto... Fields>
struct candidate : forced<Family, Fields...> {
  __host__ __device__ static constexpr bool supports(target t) { return allows<Family>({Fields...}, t); }
};

// What `select` gives, whatever rows this file holds.
template <class Family>
struct untuned : Family {
  static constexpr bool is_forced = true;
};

template <std::size_t Field, class Policy>
constexpr auto field_of(Policy policy) {
  return with_fields(policy, [](auto... fields) { return std::get<Field>(std::make_tuple(fields...)); });
}

template <class Family, const auto& Space, std::size_t Index, std::size_t... Fields>
auto make_candidate(std::index_sequence<Fields...>) {
  return candidate<Family, field_of<Fields>(Space[Index])...>{};
}

// A function and no alias: nvcc would spell an alias out in the kernel's stub, where it cannot name a `Space` that is
// in an unnamed namespace.
template <class Family, const auto& Space, std::size_t Index>
auto candidate_at() {
  return make_candidate<Family, Space, Index>(std::make_index_sequence<field_count<typename Family::policy>()>());
}

// As a row holds it, and `read_policy` reads it.
template <class Policy>
std::string policy_text(Policy policy) {
  const char* names = "";
  if constexpr (has_fields<Policy>) names = Policy::fields;
  std::string result;
  const auto add = [&](long long value) {
    if (!result.empty()) result += ' ';
    if (const word name = next_word(names); !name.empty()) result.append(name.begin, name.end) += '=';
    result += std::to_string(value);
  };
  with_fields(policy, [&](auto... fields) { (add(static_cast<long long>(fields)), ...); });
  return result;
}

}  // namespace detail
}  // namespace archpolicy
