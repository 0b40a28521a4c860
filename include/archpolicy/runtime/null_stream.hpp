// What the null stream means depends on a file's --default-stream, but the linker keeps one copy of an inline function
// for all files. So code that is shared between files is only ever given a stream by its name.
#pragma once

#include <cuda_runtime.h>

#include <archpolicy/core/compiler.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// It is not inline: each translation unit has its own.
constexpr bool per_thread_streams = ARCHPOLICY_DETAIL_PER_THREAD_STREAMS;

inline cudaStream_t named_stream(cudaStream_t stream, bool is_per_thread) {
  return stream != nullptr ? stream : is_per_thread ? cudaStreamPerThread : cudaStreamLegacy;
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
