// The rows that this translation unit holds for a family. Beside its `name`, a family may declare:
//
//   static constexpr const char* type_class = "f32";  // which rows of that name are its own; null takes none
//   static constexpr bool ignores_suffix = true;      // its sm_90a code is its sm_90 code, and one row serves both
#pragma once

#include <archpolicy/dispatch/tuning_fields.cuh>
#include <archpolicy/dispatch/tuning_format.cuh>

namespace archpolicy {

/// How large a problem is, in items: `small` is below 2^20, `medium` below 2^25. A row for `any` serves the rest.
enum class size_class { any, small, medium, large };

/// The fewest items of a class.
constexpr long long least_of(size_class size) {
  return size == size_class::large ? 1LL << 25 : size == size_class::medium ? 1LL << 20 : 0;
}

constexpr size_class size_class_of(long long count) {
  return count >= least_of(size_class::large)    ? size_class::large
         : count >= least_of(size_class::medium) ? size_class::medium
                                                 : size_class::small;
}

namespace detail {

// What the rows of a family are filed under.
struct tuning_name {
  const char* name = nullptr;  // Null if the family takes no rows.
  const char* type_class = "";
};

// Defines `NAME_or_default<Family>`: the member, or the default.
#define ARCHPOLICY_DETAIL_OPTIONAL(TYPE, NAME, DEFAULT) \
  template <class Family, class = void>                 \
  inline constexpr TYPE NAME##_or_default = DEFAULT;    \
  template <class Family>                               \
  inline constexpr TYPE NAME##_or_default<Family, std::void_t<decltype(Family::NAME)>> = Family::NAME

ARCHPOLICY_DETAIL_OPTIONAL(const char*, name, nullptr);
ARCHPOLICY_DETAIL_OPTIONAL(const char*, type_class, "");
ARCHPOLICY_DETAIL_OPTIONAL(bool, ignores_suffix, false);
ARCHPOLICY_DETAIL_OPTIONAL(size_class, tuned_size, size_class::any);

#undef ARCHPOLICY_DETAIL_OPTIONAL

inline constexpr const char* size_class_names[] = {"any", "small", "medium", "large"};

constexpr int size_class_named(const char* text) {
  const word given = next_word(text);
  for (int size = 0; size < 4; ++size) {
    if (position_in(size_class_names[size], given) == 0) return size;
  }
  return -1;
}

constexpr bool is_given(const char* text) { return text != nullptr; }

template <class Family>
inline constexpr tuning_name tuning_name_of = {
    is_given(type_class_or_default<Family>) ? name_or_default<Family> : nullptr, type_class_or_default<Family>};

template <class Family>
__host__ __device__ constexpr target row_target(target code) {
  return ignores_suffix_or_default<Family> ? target{code.sm} : code;
}

template <class Policy>
struct tuned_row {
  target code{};
  size_class size = size_class::any;
  Policy policy{};
  const char* text = "";
  const char* card = nullptr;  // Null if the row lacks a field, since nobody measured the policy that results.
  int precedence = 0;
};

template <class Policy, int Capacity>
struct tuned_rows {
  tuned_row<Policy> rows[Capacity]{};
  int count = 0;
  bool targets_exist = true;
  bool sizes_exist = true;
  bool policies_read = true;

  // The index of the row that applies, or -1.
  __host__ __device__ constexpr int find(target code, size_class size) const {
    int best = -1;
    for (int i = 0; i < count; ++i) {
      if (rows[i].code != code || (rows[i].size != size && rows[i].size != size_class::any)) continue;
      if (best < 0 || rows[i].precedence >= rows[best].precedence) best = i;
    }
    return best;
  }
};

namespace {

// Calls `visit(rows, card)` for each tuning of the family's name, the weakest first.
template <class Family, origin From = origin::built_in, int Index = 0, class Visit>
constexpr void for_each_tuning(Visit visit) {
  using tuning = tuning_must_precede_first_use<key_of(Family::name, From), Index>;
  if constexpr (tuning::present) {
    visit(tuning::rows, tuning::card);
    for_each_tuning<Family, From, Index + 1>(visit);
  } else if constexpr (From == origin::built_in) {
    for_each_tuning<Family, origin::user>(visit);
  }
}

template <class Family>
constexpr int count_rows() {
  int count = 0;
  if constexpr (!has_is_forced<Family> && is_given(tuning_name_of<Family>.name)) {
    for_each_tuning<Family>([&count](const auto& rows, const char*) {
      for (const stored_row& row : rows) count += same_text(row.type_class, type_class_or_default<Family>) ? 1 : 0;
    });
  }
  return count;
}

template <class Family>
constexpr int row_count = count_rows<Family>();

template <class Family>
constexpr auto read_rows() {
  tuned_rows<typename Family::policy, row_count<Family>> result;
  int tunings = 0;
  for_each_tuning<Family>([&](const auto& rows, const char* card) {
    ++tunings;
    for (const stored_row& stored : rows) {
      if (!same_text(stored.type_class, type_class_or_default<Family>)) continue;
      const optional_target code = parse_target(stored.target);
      const int size = size_class_named(stored.size_class);
      result.targets_exist &= static_cast<bool>(code);
      result.sizes_exist &= size >= 0;
      if (!code || size < 0 || !supports<Family>(*code)) continue;

      auto policy = Family::select(*code);
      const reading read = read_policy(stored.policy, policy);
      result.policies_read &= read != reading::bad;
      // A later tuning outranks an earlier one, and within one a size class outranks `any`.
      result.rows[result.count++] = {row_target<Family>(*code),
                                     static_cast<size_class>(size),
                                     policy,
                                     stored.policy,
                                     read == reading::whole ? card : nullptr,
                                     2 * tunings + (size > 0 ? 1 : 0)};
    }
  });
  return result;
}

template <class Family>
struct rows_of {
  static constexpr auto value = read_rows<Family>();
  static_assert(value.targets_exist, "archpolicy: a tuning row of this family names no target, as \"sm_90a\" would");
  static_assert(value.sizes_exist, "archpolicy: a tuning row's size class must be any, small, medium or large");
  static_assert(value.policies_read,
                "archpolicy: a tuning row of this family names a field that 'policy::fields' lacks, gives one twice, "
                "or gives one what is not an integer that it can hold. Mend the row, or tune again");
};

}  // namespace
}  // namespace detail
}  // namespace archpolicy
