// Totals under an operator that may have no identity.
#pragma once

#include <archpolicy/core/compiler.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// A total of no items has no value.
template <class T>
struct optional_total {
  T value;
  bool exists;
};

// An `optional_total<T>` that does not exist. It is made of bytes, since the type's constructor may be for the device
// alone.
template <class T>
optional_total<T> no_total() {
  const union {
    unsigned char zeros[sizeof(optional_total<T>)];
    optional_total<T> none;
  } storage{};
  return storage.none;
}

// Joins values to the right of a running total. With `HasIdentity` every total exists, which saves the test.
template <class Op, bool HasIdentity = false>
struct appender {
  Op combine;

  template <class T>
  __device__ void operator()(optional_total<T>& total, const T& value) const {
    Op op = combine;  // A user's operator need not be const.
    if (HasIdentity || total.exists) {
      total.value = op(total.value, value);
    } else {
      total = {value, true};
    }
  }
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
