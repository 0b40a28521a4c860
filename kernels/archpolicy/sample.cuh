// Draws a token from each row of logits, under a temperature, top-k, top-p and min-p in any mix.
//
// A row's token depends on its logits, options, seed and offset alone. It is -1 if the row has NaN or +inf, if it has
// no logit above -inf, or if one of its options in device memory is out of range. The call has two forms, as in
// reduce.cuh: with the caller's scratch, or with the stream-ordered pool's.
#pragma once

#include <archpolicy/sample/enqueue.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// `logits` are `float`, `__half` or `__nv_bfloat16`, and `tokens` are signed integers of 32 or 64 bits.
template <class T, class Token>
[[nodiscard]] static status sample(void* scratch, std::size_t& scratch_bytes, const T* logits, Token* tokens,
                                   batch shape, const sample_options& options = {}, cudaStream_t stream = nullptr) {
  return detail::sample::enqueue({scratch, scratch_bytes}, logits, tokens, shape, options, stream);
}
template <class T, class Token>
[[nodiscard]] static status sample(const T* logits, Token* tokens, batch shape, const sample_options& options = {},
                                   cudaStream_t stream = nullptr) {
  return detail::sample::enqueue(detail::scratch(stream), logits, tokens, shape, options, stream);
}

ARCHPOLICY_DETAIL_END_NAMESPACE
