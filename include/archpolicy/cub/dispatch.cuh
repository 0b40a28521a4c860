// Takes a call to the instantiation for its size and for the loaded image.
#pragma once

#include <algorithm>

#include <archpolicy/cub/tile.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

namespace cub_detail {

// A function and not a line, so that a call pays for one store.
inline thread_local text (*explain_last_call)() = nullptr;

template <class Family>
static text explain_call() {
  text line = explain_loaded<Family>();
  target code{};
  if (loaded_target(code).ok() && policy_of<Family>(code).threads == 0) line.append(": CUB's own tuning");
  return line;
}

// Returns `launch(family, tile, bytes, count)`.
template <class Family, class Launch>
static cudaError_t dispatch_call(void* temp, std::size_t& bytes, long long count, Launch launch) {
  target code{};
  const cudaError_t probed = loaded_target(code);
  const auto launch_for = [&](long long items, std::size_t& its_bytes) {
    return with_size_class<Family>(items, [&](auto family) {
      using sized = decltype(family);
      explain_last_call = explain_call<sized>;
      if (probed != cudaSuccess) return probed;
      return with_arch(code,
                       [&](auto arch) { return launch(sized{}, tile_of<sized, decltype(arch)>{}, its_bytes, items); });
    });
  };

  // Programs ask once for their longest input, and use that scratch for shorter ones, whose tiles may be smaller.
  std::size_t shorter = 0;
  for (const long long edge : {least_of(size_class::medium), least_of(size_class::large)}) {
    if (temp != nullptr || count < edge) break;
    std::size_t needed = 0;
    if (const cudaError_t error = launch_for(edge - 1, needed); error != cudaSuccess) return error;
    shorter = std::max(shorter, needed);
  }
  const cudaError_t result = launch_for(count, bytes);
  if (temp == nullptr && result == cudaSuccess) bytes = std::max(bytes, shorter);
  return result;
}

}  // namespace cub_detail

namespace tuned {

/// Explains this thread's last call through `tuned::` or `par`, on the current device: the loaded image, the policy and
/// whether it was measured. If that call found no GPU or no image, it says why.
inline text explain() {
  return cub_detail::explain_last_call != nullptr ? cub_detail::explain_last_call() : text("no tuned call yet");
}

}  // namespace tuned
ARCHPOLICY_DETAIL_END_NAMESPACE
