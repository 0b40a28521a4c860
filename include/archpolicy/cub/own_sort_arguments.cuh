// The arguments of any of CUB's sorts, whichever route takes it.
#pragma once

#include <archpolicy/cub/versions/common.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

// `Value` is `cub::NullType` for keys alone. Unless the call `may_overwrite`, the current buffers are its input, which
// is never written, and the alternate ones its output.
template <class Key, class Value>
struct sort_arguments {
  cub::DoubleBuffer<Key>& keys;
  cub::DoubleBuffer<Value>& values;
  bool may_overwrite;
  long long count;
  bool descending;
  int begin_bit;
  int end_bit;
  cudaStream_t stream;
};

}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
