// Whether a call reached archpolicy's routes.
#pragma once

#include <archpolicy/routes/explain.cuh>

template <class Call>
static bool is_routed(Call call) {
  archpolicy::cub_detail::this_threads_call = {};
  call();
  return archpolicy::cub_detail::this_threads_call.explain != nullptr;
}
