// All that the choice of a top-k path, and the size of its scratch, depend on.
#pragma once

#include <archpolicy/common/host/batch.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

struct problem : batch {
  std::int64_t k;
  bool sorted = false;
  int position_bytes = 4;
  bool is_ragged = false;      // Only the device knows each row's length, which is at most `length`.
  bool takes_any_item = true;  // No mask, and no k of its own, keeps an item of a row from the result.

  // Where rows have their own lengths or k, k may exceed the length.
  constexpr std::int64_t largest_k() const { return k < length ? k : length; }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
