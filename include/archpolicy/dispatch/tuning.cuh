// From what is known only at run time, a problem's size and the loaded target, to the instantiation that serves it.
#pragma once

#include <archpolicy/dispatch/prepare.cuh>

namespace archpolicy {

namespace detail {

template <class Family, size_class Size>
struct sized : Family {
  static constexpr size_class tuned_size = Size;
};

namespace {

// Whether two size classes get the same rows on every SM of this build.
template <class Family>
constexpr bool same_rows(size_class a, size_class b) {
  if constexpr (row_count < Family >> 0) {
    constexpr auto tuned = rows_of<Family>::value;
    for (int i = 0; i < tuned.count; ++i) {
      const target code = tuned.rows[i].code;
      const int for_a = tuned.find(code, a);
      const int for_b = tuned.find(code, b);
      if (for_a == for_b) continue;
      if (for_a >= 0 && for_b >= 0 && same_text(tuned.rows[for_a].text, tuned.rows[for_b].text) &&
          tuned.rows[for_a].precedence / 2 == tuned.rows[for_b].precedence / 2) {
        continue;
      }
      for (const int compiled : compiled_archs) {
        if (code.sm == sm{compiled / 10}) return false;
      }
    }
  }
  return true;
}

// Size classes with the same rows share one kernel.
template <class Family, size_class Size>
constexpr size_class first_alike() {
  int first = 0;
  while (!same_rows<Family>(static_cast<size_class>(first), Size)) ++first;
  return static_cast<size_class>(first);
}

template <class Family, size_class Size, size_class First = first_alike<Family, Size>()>
using family_for = std::conditional_t<First == size_class::any, Family, sized<Family, First>>;

template <int Sm, suffix Suffix>
constexpr bool may_exist = target{{Sm}, Suffix}.known() || !is_known(sm{Sm});

template <int Index, class Call>
cudaError_t with_arch_from(target code, Call& call) {
  if constexpr (Index < sizeof(compiled_archs) / sizeof(int)) {
    constexpr int number = compiled_archs[Index] / 10;
    if (code.sm != sm{number}) return with_arch_from<Index + 1>(code, call);
    if constexpr (may_exist<number, suffix::a>) {
      if (code.suffix == suffix::a) return call(arch<number, suffix::a>{});
    }
    if constexpr (may_exist<number, suffix::f>) {
      if (code.suffix == suffix::f) return call(arch<number, suffix::f>{});
    }
    return call(arch<number>{});
  } else {
    return cudaErrorNoKernelImageForDevice;
  }
}

}  // namespace
}  // namespace detail

/// Returns `call(family)`, where `family` is `Family` under the rows of the size class of `count`. Each class whose
/// rows differ is one more instantiation of `call`; without such rows there is one.
template <class Family, class Call>
static auto with_size_class(long long count, Call call) {
  const size_class size = size_class_of(count);
  if (size == size_class::small) return call(detail::family_for<Family, size_class::small>{});
  if (size == size_class::medium) return call(detail::family_for<Family, size_class::medium>{});
  return call(detail::family_for<Family, size_class::large>{});
}

/// `prepare`, under the rows of the size class of `count`.
template <class Family>
static plan<Family> prepare_for(long long count, shared_cap cap = {}) {
  return with_size_class<Family>(count, [cap](auto family) { return prepare<decltype(family)>(cap); });
}

/// Returns `call(arch<...>{})` for a target that `loaded_target` gave, to host code that needs it as a constant.
/// `call` returns a `cudaError_t`, and is instantiated for each SM of the build with each suffix that the SM has.
template <class Call>
static cudaError_t with_arch(target code, Call call) {
  return detail::with_arch_from<0>(code, call);
}

/// The line of `plan.explain()`, for a family whose kernel another library launches.
template <class Family>
static text explain_loaded() {
  device gpu;
  target code{};
  status found = current_device(gpu);
  if (found.ok()) found = loaded_target(code);
  if (!found.ok()) return text(found.message());
  text line;
  detail::append_target(line.append("%s (", gpu.name), target{gpu.sm});
  detail::append_target(line.append("): image "), code);
  detail::append_choice(line.append(", "), detail::path_name<Family>(), detail::choose<Family>(code), gpu.name);
  return line;
}

}  // namespace archpolicy
