// Checks the arguments of `sample`, and hands them to its path.
#pragma once

#include <archpolicy/common/host/chooser.cuh>
#include <archpolicy/sample/path.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sample {

// `range` says in words what `is_valid` takes.
template <class T, class IsValid>
status check_option(const char* name, const per_row<T>& option, bool is_read, IsValid is_valid, const char* range) {
  if (!option.is_array) {
    return is_valid(option.value)
               ? status()
               : bad_argument("sample: %s is %g, and must be %s", name, static_cast<double>(option.value), range);
  }
  if (option.stride < 0) return bad_argument("sample: the stride of %s is %jd", name, option.stride);
  return detail::check_pointer("sample", name, option.items, is_read);
}

inline status check_options(const sample_options& options, bool are_read) {
  const auto any = [](std::uint64_t) { return true; };
  return first_failure({check_option("temperature", options.temperature, are_read, is_temperature, "finite, from 0"),
                        check_option("top_k", options.top_k, are_read, is_top_k, "positive, or 0 to keep all"),
                        check_option("top_p", options.top_p, are_read, is_top_p, "above 0, and at most 1"),
                        check_option("min_p", options.min_p, are_read, is_min_p, "from 0 to 1"),
                        check_option("seed", options.seed, are_read, any, ""),
                        check_option("offset", options.offset, are_read, any, "")});
}

template <class T, class Token>
static status enqueue(scratch&& memory, const T* logits, Token* tokens, const batch& shape,
                      const sample_options& options, cudaStream_t stream) {
  static_assert(is_logit<T>, "archpolicy: logits must be float, __half or __nv_bfloat16");
  static_assert(std::is_integral_v<Token> && std::is_signed_v<Token> && (sizeof(Token) == 4 || sizeof(Token) == 8),
                "archpolicy: tokens must be signed integers of 32 or 64 bits");
  const bool is_run = !memory.is_query() && shape.rows > 0;
  const status valid = first_failure({check_shape("sample", shape), check_options(options, is_run),
                                      detail::check_pointer("sample", "logits", logits, is_run && shape.length > 0),
                                      detail::check_pointer("sample", "tokens", tokens, is_run)});
  if (!valid.ok()) return valid;
  if (shape.length > max_vocabulary) return bad_argument("sample: a vocabulary of %jd is past 2^30", shape.length);
  return detail::run_path<sample_rows<T>>(shape, job<T>{logits, tokens, sizeof(Token) == 8, options}, {memory, stream});
}

}  // namespace detail::sample
ARCHPOLICY_DETAIL_END_NAMESPACE
