// The one reflection of a policy: it counts the members of an aggregate, and binds them in order.
#pragma once

#include <archpolicy/core/traits.hpp>
#include <archpolicy/core/words.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

inline constexpr std::size_t max_members = 20;

struct any_member {
  template <class T>
  ARCHPOLICY_DETAIL_RTC_DEVICE operator T() const;
};

// A structured binding cannot take a base class or an anonymous union. The conversion to those is deleted and not
// absent, or brace elision would hand it to their first member.
template <class Policy>
struct bindable_member {
  template <class T, std::enable_if_t<!std::is_union_v<T> && !std::is_base_of_v<T, Policy>, int> = 0>
  ARCHPOLICY_DETAIL_RTC_DEVICE operator T() const;
  template <class T, std::enable_if_t<std::is_union_v<T> || std::is_base_of_v<T, Policy>, long> = 0>
  ARCHPOLICY_DETAIL_RTC_DEVICE operator T() const = delete;
};

// Without braces, each element of an array takes an initialiser of its own. With them, each member takes one.
template <class Policy, class Member, class Indices, class = void>
inline constexpr bool takes_bare = false;
template <class Policy, class Member, std::size_t... I>
inline constexpr bool
    takes_bare<Policy, Member, std::index_sequence<I...>, std::void_t<decltype(Policy{(void(I), Member{})...})>> = true;

ARCHPOLICY_DETAIL_SUPPRESS(991)  // "Extra braces are nonstandard", which they are not since C++11.
template <class Policy, class Indices, class Void, class... After>
inline constexpr bool takes_braced = false;
template <class Policy, std::size_t... I, class... After>
inline constexpr bool takes_braced<Policy, std::index_sequence<I...>,
                                   std::void_t<decltype(Policy{{(void(I), any_member{})}..., After{}...})>, After...> =
    true;
ARCHPOLICY_DETAIL_RESTORE

// The members of a policy that has `Count` fields or fewer, or 0.
template <class Policy, std::size_t Count>
ARCHPOLICY_DETAIL_CONSTEXPR std::size_t members_up_to() {
  if constexpr (Count == 0) {
    return 0;
  } else if constexpr (takes_braced<Policy, std::make_index_sequence<Count>, void>) {
    return takes_braced<Policy, std::make_index_sequence<Count>, void, any_member> ? 0 : Count;
  } else {
    return members_up_to<Policy, Count - 1>();
  }
}

template <class Policy, std::size_t Fields = 0>
ARCHPOLICY_DETAIL_CONSTEXPR std::size_t count_members() {
  if constexpr (!std::is_aggregate_v<Policy> || std::is_union_v<Policy> || Fields > 8 * max_members) {
    return 0;
  } else if constexpr (takes_bare<Policy, bindable_member<Policy>, std::make_index_sequence<Fields + 1>>) {
    return count_members<Policy, Fields + 1>();
  } else if constexpr (takes_bare<Policy, any_member, std::make_index_sequence<Fields + 1>>) {
    return 0;
  } else {
    return members_up_to<Policy, (Fields < max_members ? Fields : max_members)>();
  }
}

// It is 0 for a type whose members cannot be bound.
template <class Policy>
inline constexpr std::size_t member_count = count_members<Policy>();

template <std::size_t Count>
struct binder;

#define ARCHPOLICY_DETAIL_BIND(COUNT, ...)                                         \
  template <>                                                                      \
  struct binder<COUNT> {                                                           \
    template <class Policy, class Visit>                                           \
    static ARCHPOLICY_DETAIL_CONSTEXPR auto apply(Policy& policy, Visit&& visit) { \
      auto& [__VA_ARGS__] = policy;                                                \
      return visit(__VA_ARGS__);                                                   \
    }                                                                              \
  }
ARCHPOLICY_DETAIL_BIND(1, a);
ARCHPOLICY_DETAIL_BIND(2, a, b);
ARCHPOLICY_DETAIL_BIND(3, a, b, c);
ARCHPOLICY_DETAIL_BIND(4, a, b, c, d);
ARCHPOLICY_DETAIL_BIND(5, a, b, c, d, e);
ARCHPOLICY_DETAIL_BIND(6, a, b, c, d, e, f);
ARCHPOLICY_DETAIL_BIND(7, a, b, c, d, e, f, g);
ARCHPOLICY_DETAIL_BIND(8, a, b, c, d, e, f, g, h);
ARCHPOLICY_DETAIL_BIND(9, a, b, c, d, e, f, g, h, i);
ARCHPOLICY_DETAIL_BIND(10, a, b, c, d, e, f, g, h, i, j);
ARCHPOLICY_DETAIL_BIND(11, a, b, c, d, e, f, g, h, i, j, k);
ARCHPOLICY_DETAIL_BIND(12, a, b, c, d, e, f, g, h, i, j, k, l);
ARCHPOLICY_DETAIL_BIND(13, a, b, c, d, e, f, g, h, i, j, k, l, m);
ARCHPOLICY_DETAIL_BIND(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n);
ARCHPOLICY_DETAIL_BIND(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o);
ARCHPOLICY_DETAIL_BIND(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p);
ARCHPOLICY_DETAIL_BIND(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q);
ARCHPOLICY_DETAIL_BIND(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r);
ARCHPOLICY_DETAIL_BIND(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s);
ARCHPOLICY_DETAIL_BIND(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t);
#undef ARCHPOLICY_DETAIL_BIND

// Returns `visit(members...)`. A visitor that is no template on the policy is compiled once for all policies with the
// same types of member.
template <class Policy, class Visit>
ARCHPOLICY_DETAIL_CONSTEXPR auto with_members(Policy& policy, Visit&& visit) {
  return binder<member_count<std::remove_const_t<Policy>>>::apply(policy, visit);
}

template <class T>
inline constexpr bool is_integer_field = std::is_integral_v<T> || std::is_enum_v<T>;

// A policy's fields in order, where each element of an array is a field. One that is no integer, bool or enum is 0.
struct field_values {
  static constexpr int capacity = 8 * max_members;

  long long values[capacity] = {};
  int count = 0;

  template <class... Members>
  ARCHPOLICY_DETAIL_CONSTEXPR void operator()(const Members&... members) {
    (add(members), ...);
  }

  // The first position at which the two differ, or -1.
  ARCHPOLICY_DETAIL_CONSTEXPR int first_difference(const field_values& other) const {
    for (int i = 0; i < count; ++i) {
      if (values[i] != other.values[i]) return i;
    }
    return -1;
  }

 private:
  template <class Member>
  ARCHPOLICY_DETAIL_CONSTEXPR void add([[maybe_unused]] const Member& member) {
    if constexpr (std::is_array_v<Member>) {
      for (const auto& element : member) add(element);
    } else if constexpr (is_integer_field<Member>) {
      values[count++] = static_cast<long long>(member);
    } else {
      ++count;
    }
  }
};

template <class Policy>
ARCHPOLICY_DETAIL_CONSTEXPR field_values values_of(const Policy& policy) {
  field_values all;
  detail::with_members(policy, all);
  return all;
}

template <class Policy>
ARCHPOLICY_DETAIL_CONSTEXPR bool same_values(const Policy& a, const Policy& b) {
  return detail::values_of(a).first_difference(detail::values_of(b)) < 0;
}

// Sets the field at `position`, and says whether there is one that can hold the value.
struct field_setter {
  int position;
  long long value;

  template <class... Members>
  ARCHPOLICY_DETAIL_CONSTEXPR bool operator()(Members&... members) const {
    int at = 0;
    return ((at++ == position && static_cast<long long>(members = static_cast<Members>(value)) == value) || ...);
  }
};

struct are_integers {
  template <class... Members>
  ARCHPOLICY_DETAIL_CONSTEXPR auto operator()(const Members&...) const {
    return std::bool_constant<(is_integer_field<Members> && ...)>{};
  }
};

// Whether rows can describe the policy.
template <class Policy>
ARCHPOLICY_DETAIL_CONSTEXPR bool is_tunable() {
  if constexpr (member_count<Policy> == 0) {
    return false;
  } else {
    return decltype(detail::with_members(std::declval<const Policy&>(), are_integers{}))::value;
  }
}

// The addresses of some members, for comparing two lists of them.
struct member_addresses {
  const volatile void* at[max_members] = {};

  template <class... Members>
  ARCHPOLICY_DETAIL_CONSTEXPR member_addresses operator()(const Members&... members) const {
    member_addresses all;
    std::size_t count = 0;
    ((all.at[count++] = &members), ...);
    return all;
  }
  ARCHPOLICY_DETAIL_CONSTEXPR bool operator==(const member_addresses& other) const {
    for (std::size_t i = 0; i < max_members; ++i) {
      if (at[i] != other.at[i]) return false;
    }
    return true;
  }
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE

/// Inside a policy, after its members: `ARCHPOLICY_FIELDS(threads, items);` defines `fields`, and makes it a compile
/// error if the names are not those of all the members, in order.
#define ARCHPOLICY_FIELDS(...)                                                                          \
  ARCHPOLICY_DETAIL_CONSTEXPR ::archpolicy::detail::member_addresses archpolicy_named_members() const { \
    return ::archpolicy::detail::member_addresses{}(__VA_ARGS__);                                       \
  }                                                                                                     \
  static constexpr const char* fields = #__VA_ARGS__
