// One call through `tuned::` and through stock CUB, which must leave the same bytes.
#pragma once

#include <archpolicy/cub.cuh>

#include "support/runs.cuh"

namespace test {

template <class Ours, class Stock>
struct class_pair {
  template <class Class>
  struct named {
    using type = Class;
  };

  // `call(named class, temp, bytes, out)` writes within `out`, which starts as `before`. Our scratch is of the size for
  // `longer`, which is the same call on a longer input.
  template <class T, class Call, class Longer>
  static void compare(const std::vector<T>& before, Call call, Longer longer, const char* route = "route archpolicy") {
    const buffer<T> expected(before), out(before);
    REQUIRE_OK(with_scratch([&](void* temp, std::size_t& bytes) {
      const cudaError_t code = call(named<Stock>{}, temp, bytes, expected.get());
      bytes = std::max<std::size_t>(bytes, 1);  // Some versions ask for none if there are no segments.
      return archpolicy::status::from_cuda(code, "CUB");
    }));
    REQUIRE_OK(with_scratch([&](void* temp, std::size_t& bytes) {
      const cudaError_t code =
          temp == nullptr ? longer(named<Ours>{}, temp, bytes, out.get()) : call(named<Ours>{}, temp, bytes, out.get());
      return archpolicy::status::from_cuda(code, archpolicy::tuned::explain().c_str());
    }));
    if (route != nullptr)
      CHECK_MESSAGE(contains(archpolicy::tuned::explain().c_str(), route),
                    doctest::String(archpolicy::tuned::explain().c_str()));
    CHECK(first_difference(out.read(), expected.read()) == -1);
  }
};

// The call NAME of the classes of `PAIR`. Its arguments may use `out`, and `n`, which is `COUNT`.
#define SAME_AS_STOCK(PAIR, BEFORE, COUNT, NAME, ...)                          \
  do {                                                                         \
    INFO(#NAME "(" #__VA_ARGS__ "), n ", COUNT);                               \
    const auto with_count = [&](int n) {                                       \
      return [&, n](auto library, void* temp, std::size_t& bytes, auto* out) { \
        return decltype(library)::type::NAME(temp, bytes, __VA_ARGS__);        \
      };                                                                       \
    };                                                                         \
    PAIR::compare(BEFORE, with_count(COUNT), with_count(2 * (COUNT) + 7));     \
  } while (false)

}  // namespace test
