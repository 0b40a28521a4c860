// An algorithm's paths, in order.
#pragma once

#include <archpolicy/runtime/status.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// Calls each of `paths`, functions of no arguments that return a status, until one is not declined, and returns that.
/// `prepare` and `launch` decline for the image and the device; a path declines a problem with `status::decline`.
/// If all decline, so does the result, and its message gives each reason.
template <class Path, class... Others>
[[nodiscard]] status first_path(Path&& path, Others&&... others) {
  status outcome = path();
  if constexpr (sizeof...(Others) > 0) {
    if (outcome.declined()) {
      status later = first_path(others...);
      return later.declined() ? status::decline("%s; %s", outcome.message(), later.message()) : later;
    }
  }
  return outcome;
}

ARCHPOLICY_DETAIL_END_NAMESPACE
