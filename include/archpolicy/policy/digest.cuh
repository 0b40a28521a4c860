// A family's policies for all the targets of this file, as one number.
//
// Every pass of the compiler evaluates `select` for itself. If that reads __CUDA_ARCH__, they disagree. The digest is a
// template argument of a kernel, so the host then asks for a kernel whose name the loaded image lacks.
#pragma once

#include <archpolicy/policy/choice.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// FNV-1a on words of 32 bits. Each step is a bijection, so one word that differs always shows.
struct digester {
  unsigned value = 0x811c9dc5;

  template <class... Members>
  ARCHPOLICY_DETAIL_CONSTEXPR void operator()(const Members&... members) {
    (add(members), ...);
  }

 private:
  ARCHPOLICY_DETAIL_CONSTEXPR void add_integer(long long number) {
    constexpr unsigned prime = 0x01000193;
    value = (value ^ static_cast<unsigned>(number)) * prime;
    value = (value ^ static_cast<unsigned>(number >> 32)) * prime;
  }

  // C++17 cannot read the bits in a constant expression, so this finds the exponent and a float's mantissa.
  ARCHPOLICY_DETAIL_CONSTEXPR void add_real(double number) {
    constexpr int max_exponent = 1024;
    int exponent = 0;
    for (; (number >= 2 || number <= -2) && exponent < max_exponent; ++exponent) number /= 2;
    for (; number != 0 && number < 1 && number > -1; --exponent) number *= 2;
    add_integer(exponent);
    add_integer(number < 2 && number > -2 ? static_cast<long long>(number * (1 << 23)) : number > 0);
  }

  // A pointer adds nothing.
  template <class Member>
  ARCHPOLICY_DETAIL_CONSTEXPR void add([[maybe_unused]] const Member& member) {
    if constexpr (is_integer_field<Member>) {
      add_integer(static_cast<long long>(member));
    } else if constexpr (std::is_floating_point_v<Member>) {
      add_real(static_cast<double>(member));
    } else if constexpr (std::is_array_v<Member>) {
      for (const auto& element : member) add(element);
    } else if constexpr (member_count<Member> != 0) {
      detail::with_members(member, *this);
    }
  }
};

namespace {

// It is 0 only where the family has no policy.
template <class Family>
ARCHPOLICY_DETAIL_CONSTEXPR unsigned digest_policy(target t) {
  if (!detail::supports<Family>(t)) return 0;
  const typename Family::policy policy = choose<Family>(t).policy;
  // These also cover the static members, and a policy whose members cannot be bound.
  const launch_needs needs = detail::needs_of(policy, t);
  digester all;
  all(needs.threads, needs.shared_bytes, needs.min_blocks, needs.cluster_size, needs.dependent_launch,
      needs.waits_in_run);
  if constexpr (has_items<typename Family::policy>) all(policy.items);
  all(policy);
  return all.value != 0 ? all.value : 1;
}

// Each SM counts with all the suffixes that it may have. `select` need not give a constant for one that is not
// compiled.
template <class Family, int Sm, suffix Suffix, unsigned Digest = digest_policy<Family>(target{{Sm}, Suffix})>
ARCHPOLICY_DETAIL_CONSTEXPR unsigned digest_if(int) {
  return Digest;
}
template <class Family, int Sm, suffix Suffix>
ARCHPOLICY_DETAIL_CONSTEXPR unsigned digest_if(long) {
  return 0;
}

template <class Family, int Sm, suffix Suffix>
ARCHPOLICY_DETAIL_CONSTEXPR unsigned digest_on() {
  if constexpr (may_exist<Sm, Suffix>) {
    return digest_if<Family, Sm, Suffix>(0);
  } else {
    return 0;
  }
}

template <class Family, class = std::make_index_sequence<sizeof(compiled_archs) / sizeof(int) * 3>>
struct digests;

template <class Family, std::size_t... I>
struct digests<Family, std::index_sequence<I...>> {
  static constexpr unsigned each[sizeof...(I)] = {
      digest_on<Family, compiled_archs[I / 3] / 10, static_cast<suffix>(I % 3)>()...};

  static ARCHPOLICY_DETAIL_CONSTEXPR unsigned of_all() {
    digester all;
    all(each);
    return all.value;
  }
};

template <class Family>
constexpr unsigned digest_of = digests<Family>::of_all();

// Whether every target that has a policy has that of `current_arch`.
template <class Family>
ARCHPOLICY_DETAIL_CONSTEXPR bool has_one_policy() {
  for (const unsigned each : digests<Family>::each) {
    if (each != 0 && each != digest_on<Family, pass_sm, pass_suffix>()) return false;
  }
  return true;
}

}  // namespace
}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
