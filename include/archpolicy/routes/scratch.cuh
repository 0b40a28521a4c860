// The scratch of a routed call: what a query answers, and what follows if the caller has less. The call's types are
// erased here, so that a file compiles this once.
#pragma once

#include <archpolicy/routes/explain.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

// The caller's scratch, as CUB takes it: null `data` asks for the size. The answer serves any shorter input, and the
// stock call too. The stock call's own answer must serve us.
struct given_scratch {
  void* data;
  std::size_t& bytes;
};

// The same for a caller that asks before each call, as the Thrust policies do. The answer serves that call alone.
struct exact_scratch {
  void* data;
  std::size_t& bytes;
};

// The same for one that could not get so much. The answer is no more than stock's, unless the user has named the
// kernel.
struct least_scratch : exact_scratch {};

inline constexpr const char* lack_of_scratch = "the scratch is too small for the usual route";

namespace {

// The routes of a call in one size class, on the loaded image. One that the class never takes is null.
struct routes {
  using cub_call = cudaError_t (*)(const void* call, void* temp, std::size_t& bytes, long long count);

  text (*explain)(const char* native_line) = nullptr;
  target code{};
  cub_lengths lengths{};
  std::size_t (*native_scratch)(const void* call, target, long long count) = nullptr;
  cub_call cub = nullptr;
  cub_call fallback = nullptr;  // CUB's kernel under its own tuning, for which stock's scratch is enough.
};

// Its functions are templates so that a file that makes no call holds neither them nor a probe.
struct erased_call {
  const void* call;
  long long count;
  cudaError_t (*run)(const void* call, void* temp, std::size_t& bytes);
  cudaError_t (*find_routes)(long long count, routes& found);

  // Programs ask once for their longest input, and use that scratch for shorter ones. Those may have smaller tiles, or
  // take the other route.
  template <class Unused = void>
  ARCHPOLICY_DETAIL_NOINLINE cudaError_t query(std::size_t& bytes) const {
    routes found;
    // Some of CUB's queries erase a pending error. With one, they are made only for a call that is CUB's anyway.
    const bool may_ask_cub =
        cudaPeekAtLastError() == cudaSuccess || (find_routes(count, found) == cudaSuccess && found.lengths.has(count));
    std::size_t most = 1;
    for (const long long items : {least_of(size_class::medium) - 1, least_of(size_class::large) - 1, count}) {
      if (items > count) continue;
      cudaError_t result = find_routes(items, found);
      this_threads_call = {found.explain, nullptr};
      if (result != cudaSuccess) return result;
      if (!found.lengths.has(items)) this_threads_call.native_line = "a query of the scratch";
      if (found.native_scratch != nullptr) most = detail::max_of(most, found.native_scratch(call, found.code, items));
      for (const routes::cub_call ask : {found.cub, found.fallback}) {
        if (ask == nullptr || !may_ask_cub) continue;
        std::size_t needed = 0;
        if (result = ask(call, nullptr, needed, items); result != cudaSuccess) return result;
        most = detail::max_of(most, needed);
      }
    }
    bytes = most;
    return cudaSuccess;
  }

  // For a call that gave cudaErrorInvalidValue. Either route checks the size of its scratch before it launches, so a
  // call that has too little can still take the fallback.
  template <class Unused = void>
  ARCHPOLICY_DETAIL_COLD cudaError_t fall_back(void* temp, std::size_t& bytes) const {
    const last_call failed = this_threads_call;
    std::size_t needed = 0;
    const bool lacks_scratch = run(call, nullptr, needed) == cudaSuccess && needed > bytes;
    this_threads_call = failed;
    routes found;
    if (!lacks_scratch || find_routes(count, found) != cudaSuccess || found.fallback == nullptr) {
      return cudaErrorInvalidValue;
    }
    const cudaError_t result = found.fallback(call, temp, bytes, count);
    if (result == cudaSuccess) this_threads_call = {explain_fallback<Unused>, lack_of_scratch};
    return result;
  }

  template <class Unused = void>
  ARCHPOLICY_DETAIL_COLD cudaError_t run_in_least(void* temp, std::size_t& bytes) const {
    routes found;
    if (find_routes(count, found) != cudaSuccess || found.fallback == nullptr) return run(call, temp, bytes);
    this_threads_call = {explain_fallback<Unused>, lack_of_scratch};
    return found.fallback(call, temp, bytes, count);
  }
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
