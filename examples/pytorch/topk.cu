// The kernels of the operator.
#include "topk.hpp"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <archpolicy/topk.cuh>

#include <stdexcept>

template <class T>
static void run_as(const topk_call& call, void* scratch, std::size_t& scratch_bytes) {
  archpolicy::topk_options options;
  options.smallest = !call.largest;
  options.sorted = call.sorted;
  const archpolicy::status status = archpolicy::topk(
      scratch, scratch_bytes, static_cast<const T*>(call.in), static_cast<T*>(call.values), call.indices,
      {call.rows, call.length, call.stride}, call.k, options, static_cast<cudaStream_t>(call.stream));
  if (!status.ok()) throw std::runtime_error(status.message());
}

void run_topk(const topk_call& call, void* scratch, std::size_t& scratch_bytes) {
  switch (call.type) {
    case item_type::i64:
      return run_as<std::int64_t>(call, scratch, scratch_bytes);
    case item_type::i32:
      return run_as<std::int32_t>(call, scratch, scratch_bytes);
    case item_type::i16:
      return run_as<std::int16_t>(call, scratch, scratch_bytes);
    case item_type::i8:
      return run_as<std::int8_t>(call, scratch, scratch_bytes);
    case item_type::u8:
      return run_as<std::uint8_t>(call, scratch, scratch_bytes);
    case item_type::f64:
      return run_as<double>(call, scratch, scratch_bytes);
    case item_type::f32:
      return run_as<float>(call, scratch, scratch_bytes);
    case item_type::f16:
      return run_as<__half>(call, scratch, scratch_bytes);
    case item_type::bf16:
      return run_as<__nv_bfloat16>(call, scratch, scratch_bytes);
  }
}
