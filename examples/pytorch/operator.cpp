// Registers the kernel through PyTorch's stable ABI. It has no derivative: python/archpolicy_torch.py builds
// torch.ops.archpolicy.topk on it.
#include <torch/csrc/stable/accelerator.h>
#include <torch/csrc/stable/library.h>
#include <torch/csrc/stable/ops.h>
#include <torch/csrc/stable/tensor.h>

#include <map>
#include <tuple>
#include <vector>

#include "topk.hpp"

namespace {

namespace stable = torch::stable;
using stable::Tensor;
using torch::headeronly::ScalarType;

item_type type_of(const Tensor& input) {
  static const std::map<ScalarType, item_type> types = {
      {ScalarType::Double, item_type::f64},    {ScalarType::Float, item_type::f32}, {ScalarType::Half, item_type::f16},
      {ScalarType::BFloat16, item_type::bf16}, {ScalarType::Long, item_type::i64},  {ScalarType::Int, item_type::i32},
      {ScalarType::Short, item_type::i16},     {ScalarType::Char, item_type::i8},   {ScalarType::Byte, item_type::u8}};
  const auto found = types.find(input.scalar_type());
  STD_TORCH_CHECK(found != types.end(), "topk: the input must be floats of 16 to 64 bits, signed integers or uint8");
  return found->second;
}

std::tuple<Tensor, Tensor> topk(Tensor input, std::int64_t k, bool largest, bool sorted) {
  const item_type type = type_of(input);
  STD_TORCH_CHECK(input.dim() > 0, "topk: the input has no dimension");
  std::vector<std::int64_t> sizes = input.sizes().vec();
  const std::int64_t length = sizes.back();
  STD_TORCH_CHECK(0 <= k && k <= length, "topk: k is ", k, ", and must be from 0 to ", length);

  const stable::accelerator::DeviceGuard guard(input.get_device_index());
  sizes.back() = k;
  const Tensor values = stable::new_empty(input, sizes);
  const Tensor indices = stable::new_empty(input, sizes, ScalarType::Long);
  if (values.numel() == 0) return {values, indices};

  // A matrix with gaps between its rows, such as logits[:, -1], is read in place.
  const bool has_row_stride = input.dim() == 2 && input.stride(1) == 1 && input.stride(0) >= length;
  if (!has_row_stride && !input.is_contiguous()) input = stable::contiguous(input);

  topk_call call{};
  call.type = type;
  call.in = input.const_data_ptr();
  call.values = values.mutable_data_ptr();
  call.indices = indices.mutable_data_ptr<std::int64_t>();
  call.rows = input.numel() / length;
  call.length = length;
  call.stride = has_row_stride ? input.stride(0) : length;
  call.k = k;
  call.largest = largest;
  call.sorted = sorted;
  TORCH_ERROR_CODE_CHECK(aoti_torch_get_current_cuda_stream(input.get_device_index(), &call.stream));

  // Scratch comes from PyTorch's allocator, which knows about streams and graphs.
  std::size_t bytes = 0;
  run_topk(call, nullptr, bytes);
  const Tensor scratch = stable::new_empty(input, {static_cast<std::int64_t>(bytes)}, ScalarType::Byte);
  run_topk(call, scratch.mutable_data_ptr(), bytes);
  return {values, indices};
}

}  // namespace

STABLE_TORCH_LIBRARY(archpolicy, m) {
  m.def("_topk(Tensor input, int k, bool largest, bool sorted) -> (Tensor, Tensor)");
}

STABLE_TORCH_LIBRARY_IMPL(archpolicy, CUDA, m) { m.impl("_topk", TORCH_BOX(&topk)); }
