// The name under which a tuning files its rows for a type.
#pragma once

#include <archpolicy/common/order.cuh>

namespace archpolicy::kernels_detail {

// Null for a type that takes no tuned row.
template <class T>
constexpr const char* type_class_of() {
  if (!has_order_key<T>) return nullptr;
  if (is_float<T>) return sizeof(T) == 2 ? "f16" : sizeof(T) == 4 ? "f32" : "f64";
  return sizeof(T) == 1 ? "i8" : sizeof(T) == 2 ? "i16" : sizeof(T) == 4 ? "i32" : "i64";
}

}  // namespace archpolicy::kernels_detail
