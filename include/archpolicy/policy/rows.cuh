// The stored rows that this translation unit holds for a family.
#pragma once

#include <archpolicy/policy/row_format.hpp>
#include <archpolicy/policy/row_text.cuh>
#include <archpolicy/policy/type_class.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// What the rows of a family are filed under.
struct tuning_name {
  const char* name = nullptr;  // Null if the family takes no rows.
  const char* type_class = "";
  const char* classes = size_class_names;
};

ARCHPOLICY_DETAIL_CONSTEXPR bool is_given(const char* text) { return text != nullptr; }

template <class Family>
inline constexpr tuning_name tuning_name_of = {
    is_given(type_class_or_default<Family>) ? name_or_default<Family> : nullptr, type_class_or_default<Family>,
    classes_of<Family>::names};

template <class Family>
__host__ __device__ constexpr target row_target(target code) {
  return ignores_suffix_or_default<Family> ? target{code.sm} : code;
}

template <class Policy>
struct tuned_row {
  target code{};
  size_class size = size_class::any;
  Policy policy{};
  const char* card = nullptr;  // Null if nobody measured this very policy.
  origin from = origin::built_in;
  int precedence = 0;
  bool is_refused = false;  // The family's `accepts` refuses the row, so it is only reported.
};

template <class Policy, int Capacity>
struct tuned_rows {
  tuned_row<Policy> rows[Capacity]{};
  int count = 0;
  bool targets_exist = true;
  bool sizes_exist = true;
  bool policies_read = true;

  // The index of the row that applies, or -1. With `refused_too`, of the row that would if the family accepted all.
  __host__ __device__ constexpr int find(target code, size_class size, bool refused_too = false) const {
    int best = -1;
    for (int i = 0; i < count; ++i) {
      if (rows[i].code != code || (rows[i].size != size && rows[i].size != size_class::any)) continue;
      if ((refused_too || !rows[i].is_refused) && (best < 0 || rows[i].precedence >= rows[best].precedence)) best = i;
    }
    return best;
  }
};

template <class Family, class = void>
inline constexpr bool declares_type_class = false;
template <class Family>
inline constexpr bool declares_type_class<Family, std::void_t<decltype(Family::type_class)>> = true;

// The first row that no instantiation of the family can take, or -1. A type class may be any text, so a row of another
// class is otherwise taken for that of another instantiation.
template <class Family, int Count>
ARCHPOLICY_DETAIL_CONSTEXPR int stray_row(const stored_row (&rows)[Count]) {
  for (int i = 0; i < Count; ++i) {
    const char* written = rows[i].type_class;
    if (declares_type_class<Family> ? is_other_name_of(type_class_or_default<Family>, written) : *written != '\0')
      return i;
  }
  return -1;
}

// The parameters are there for the compiler's instantiation trace.
template <class Family, int RowFromOne, char... TypeClassOfRow>
struct row_that_never_applies {
  static_assert(
      sizeof...(TypeClassOfRow) == 0,
      "archpolicy: a tuning row never applies, since its type class is not the family's. Write what "
      "type_class_of gives, such as \"f32\" for float, or \"\" if the family has no 'type_class'. The row is");
};

template <class Family, class Tuning, int Row, char... Spelled>
ARCHPOLICY_DETAIL_CONSTEXPR auto name_stray_row() {
  if constexpr (constexpr char next = Tuning::rows[Row].type_class[sizeof...(Spelled)]; next != '\0') {
    return name_stray_row<Family, Tuning, Row, Spelled..., next>();
  } else {
    return row_that_never_applies<Family, Row + 1, Spelled...>{};
  }
}

namespace {

// Calls `visit(tuning)` for each tuning of the family's name, the weakest first.
template <class Family, origin From = origin::built_in, int Index = 0, class Visit>
ARCHPOLICY_DETAIL_CONSTEXPR void for_each_tuning(Visit&& visit) {
  using tuning = tuning_must_precede_first_use<key_of(Family::name, From), Index>;
  if constexpr (tuning::present) {
    if constexpr (tuning::from != origin::shipped) {
      if constexpr (constexpr int row = stray_row<Family>(tuning::rows); row >= 0)
        name_stray_row<Family, tuning, row>();
    }
    visit(tuning{});
    for_each_tuning<Family, From, Index + 1>(visit);
  } else if constexpr (From == origin::built_in) {
    for_each_tuning<Family, origin::user>(visit);
  }
}

// The visitors are structs, since NVRTC takes a generic lambda here for a host function.
struct row_counter {
  const char* type_class;
  int count = 0;

  template <class Tuning>
  ARCHPOLICY_DETAIL_CONSTEXPR void operator()(Tuning) {
    for (const stored_row& row : Tuning::rows) count += same_text(row.type_class, type_class) ? 1 : 0;
  }
};

template <class Family>
ARCHPOLICY_DETAIL_CONSTEXPR int count_rows() {
  row_counter counter{type_class_or_default<Family>};
  if constexpr (!has_is_forced<Family> && is_given(tuning_name_of<Family>.name)) for_each_tuning<Family>(counter);
  return counter.count;
}

template <class Family>
constexpr int row_count = count_rows<Family>();

template <class Family>
constexpr bool has_rows = row_count<Family> != 0;

template <class Family>
struct row_reader {
  tuned_rows<typename Family::policy, row_count<Family>> result;
  int tunings = 0;

  template <class Tuning>
  ARCHPOLICY_DETAIL_CONSTEXPR void operator()(Tuning) {
    ++tunings;
    for (const stored_row& stored : Tuning::rows) {
      if (!same_text(stored.type_class, type_class_or_default<Family>)) continue;
      const optional_target code = parse_target(stored.target);
      const int size = class_named(classes_of<Family>::names, stored.size_class);
      result.targets_exist &= static_cast<bool>(code);
      result.sizes_exist &= size >= 0;
      if (!code || size < 0 || !detail::supports<Family>(*code)) continue;

      const typename Family::policy derived = Family::select(*code);
      auto policy = derived;
      const reading read = detail::read_policy(stored.policy, policy);
      result.policies_read &= read != reading::bad;
      bool is_measured = read == reading::whole;
      // A tie of ours only records that `select` was measured. If `select` has changed since, it decides.
      if (Tuning::from == origin::shipped && stored.gain == 1) {
        is_measured &= detail::same_values(policy, derived);
        policy = derived;
      }
      // A later tuning outranks an earlier one, and within one a size class outranks `any`.
      result.rows[result.count++] = {row_target<Family>(*code),
                                     static_cast<size_class>(size),
                                     policy,
                                     is_measured ? Tuning::card : nullptr,
                                     Tuning::from,
                                     2 * tunings + (size > 0 ? 1 : 0),
                                     !detail::accepts<Family>(policy, *code)};
    }
  }
};

template <class Family>
ARCHPOLICY_DETAIL_CONSTEXPR auto read_rows() {
  row_reader<Family> reader;
  if constexpr (checked_tunable<Family>::value) for_each_tuning<Family>(reader);
  return reader.result;
}

template <class Family>
struct rows_of {
  static constexpr auto value = read_rows<Family>();
  static_assert(value.targets_exist, "archpolicy: a tuning row of this family names no target, as \"sm_90a\" would");
  static_assert(value.sizes_exist,
                "archpolicy: a tuning row's size class must be any, small, medium or large. If the family has "
                "'problem_classes', it must be any or one of those");
  static_assert(value.policies_read,
                "archpolicy: a tuning row of this family names a field that 'policy::fields' lacks, gives one twice, "
                "or gives one what is not an integer that it can hold. Mend the row, or tune again");
};

}  // namespace
}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
