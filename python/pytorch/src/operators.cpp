// Registers the kernels through PyTorch's stable ABI. They have no derivatives: the Python package builds its
// operators on them.
#include <torch/csrc/stable/accelerator.h>
#include <torch/csrc/stable/library.h>
#include <torch/csrc/stable/ops.h>
#include <torch/csrc/stable/tensor.h>

#include <algorithm>
#include <limits>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "calls.hpp"

namespace archpolicy_torch {
namespace {

namespace stable = torch::stable;
using stable::Tensor;
using torch::headeronly::ScalarType;
using sizes = std::vector<std::int64_t>;

// The device of an operator's input, with PyTorch's current stream and its allocator, which knows about graphs.
class on_device {
 public:
  explicit on_device(const Tensor& input)
      : index_(input.get_device_index()), guard_(index_), type_(input.scalar_type()) {
    STD_TORCH_CHECK(input.is_cuda() && input.dim() > 0, "archpolicy: the input must be a CUDA tensor with a dimension");
  }

  Tensor empty(const sizes& shape, ScalarType type) const {
    sizes strides(shape.size(), 1);
    for (std::size_t i = shape.size(); i > 1; --i)
      strides[i - 2] = strides[i - 1] * std::max<std::int64_t>(shape[i - 1], 1);
    AtenTensorHandle made = nullptr;
    TORCH_ERROR_CODE_CHECK(aoti_torch_empty_strided(
        static_cast<std::int64_t>(shape.size()), shape.data(), strides.data(),
        stable::detail::to<std::int32_t>(stable::detail::from(type)), aoti_torch_device_type_cuda(), index_, &made));
    return Tensor(made);
  }

  void check(const Tensor& other, ScalarType type, const char* name) const {
    STD_TORCH_CHECK(other.is_cuda() && other.get_device_index() == index_ && other.scalar_type() == type,
                    "archpolicy: ", name, " has the wrong type, or is not on the input's device");
  }

  template <class Call>
  void run(kernels::run<Call> kernels::*which, const Call& call) const {
    static const std::map<ScalarType, std::string_view> names = {
        {ScalarType::Double, "float64"},    {ScalarType::Float, "float32"}, {ScalarType::Half, "float16"},
        {ScalarType::BFloat16, "bfloat16"}, {ScalarType::Long, "int64"},    {ScalarType::Int, "int32"},
        {ScalarType::Short, "int16"},       {ScalarType::Char, "int8"},     {ScalarType::Byte, "uint8"}};
    const auto name = names.find(type_);
    const auto found = built_kernels().find(name != names.end() ? name->second : "");
    STD_TORCH_CHECK(found != built_kernels().end() && found->second.*which != nullptr,
                    "archpolicy: this build has no such kernel for the input's type");
    std::vector<std::unique_ptr<void, decltype(&aoti_torch_cuda_caching_allocator_raw_delete)>> scratch;
    context on{nullptr, [&](std::size_t bytes) {
                 void* data = nullptr;
                 TORCH_ERROR_CODE_CHECK(aoti_torch_cuda_caching_allocator_raw_alloc(bytes, &data));
                 return scratch.emplace_back(data, &aoti_torch_cuda_caching_allocator_raw_delete).get();
               }};
    TORCH_ERROR_CODE_CHECK(aoti_torch_get_current_cuda_stream(index_, &on.stream));
    (found->second.*which)(call, on);
  }

 private:
  std::int32_t index_;
  stable::accelerator::DeviceGuard guard_;
  ScalarType type_;
};

std::size_t axis_of(const Tensor& input, std::int64_t dim) {
  STD_TORCH_CHECK(-input.dim() <= dim && dim < input.dim(), "archpolicy: the input has no dimension ", dim);
  return dim < 0 ? dim + input.dim() : dim;
}

// A tensor that is not contiguous is first copied. A matrix whose rows along `dim` are contiguous is not, if they
// adjoin or if the algorithm `takes_gaps` between them, as logits[:, -1] has.
operand along(Tensor& input, std::int64_t dim = -1, bool takes_gaps = false) {
  const std::size_t axis = axis_of(input, dim);
  const auto all = input.sizes();
  cuboid shape{1, all[axis], 1};
  for (std::size_t i = 0; i < axis; ++i) shape.outer *= all[i];
  for (std::size_t i = axis + 1; i < all.size(); ++i) shape.inner *= all[i];
  if (!input.is_contiguous()) {
    if (all.size() == 2 && input.strides()[axis] == 1) {
      const std::int64_t stride = input.strides()[1 - axis];
      if (takes_gaps ? stride >= shape.length : stride == shape.length)
        return {input.const_data_ptr(), shape, false, stride};
    }
    input = stable::contiguous(input);
  }
  return {input.const_data_ptr(), shape, true, shape.length};
}

std::int64_t* integers(const Tensor& tensor) { return static_cast<std::int64_t*>(tensor.mutable_data_ptr()); }
std::int64_t* integers(const std::optional<Tensor>& tensor) { return tensor ? integers(*tensor) : nullptr; }

std::tuple<Tensor, Tensor> topk(Tensor input, std::int64_t dim, std::int64_t k, bool largest, bool sorted) {
  const on_device device(input);
  const operand in = along(input, dim, true);
  STD_TORCH_CHECK(0 <= k && k <= in.shape.length, "topk: k is ", k, ", and must be from 0 to ", in.shape.length);
  sizes shape = input.sizes().vec();
  shape[axis_of(input, dim)] = k;
  const Tensor values = device.empty(shape, input.scalar_type());
  const Tensor indices = device.empty(shape, ScalarType::Long);
  device.run(&kernels::topk, topk_call{in, values.mutable_data_ptr(), integers(indices), k, largest, sorted});
  return {values, indices};
}

std::tuple<Tensor, Tensor> sort(Tensor input, std::int64_t dim, bool descending) {
  const on_device device(input);
  const Tensor values = device.empty(input.sizes().vec(), input.scalar_type());
  const Tensor indices = device.empty(input.sizes().vec(), ScalarType::Long);
  device.run(&kernels::sort, sort_call{along(input, dim), values.mutable_data_ptr(), integers(indices), descending});
  return {values, indices};
}

Tensor cumsum(Tensor input, std::int64_t dim) {
  const on_device device(input);
  const ScalarType type = input.scalar_type();
  const bool is_float = type == ScalarType::Float || type == ScalarType::Double || type == ScalarType::Half ||
                        type == ScalarType::BFloat16;
  Tensor sums = device.empty(input.sizes().vec(), is_float ? type : ScalarType::Long);
  device.run(&kernels::cumsum, cumsum_call{along(input, dim), sums.mutable_data_ptr()});
  return sums;
}

// The values and the counts are as long as the input, and the last result says how many of them there are.
std::tuple<Tensor, std::optional<Tensor>, std::optional<Tensor>, std::int64_t> unique(Tensor input, bool with_inverse,
                                                                                      bool with_counts) {
  const on_device device(input);
  if (!input.is_contiguous()) input = stable::contiguous(input);
  const std::int64_t length = input.numel();
  const Tensor values = device.empty({length}, input.scalar_type());
  std::int64_t count = 0;
  std::optional<Tensor> inverse;
  std::optional<Tensor> counts;
  if (with_inverse) inverse = device.empty(input.sizes().vec(), ScalarType::Long);
  if (with_counts) counts = device.empty({length}, ScalarType::Long);
  device.run(&kernels::unique, unique_call{input.const_data_ptr(), values.mutable_data_ptr(), integers(inverse),
                                           integers(counts), &count, length});
  return {values, inverse, counts, count};
}

Tensor segment_reduce(Tensor data, Tensor offsets, std::int64_t kind) {
  const on_device device(data);
  device.check(offsets, ScalarType::Long, "offsets");
  STD_TORCH_CHECK(data.dim() == 1 && offsets.dim() == 1 && offsets.numel() > 0 && 0 <= kind && kind <= 3,
                  "segment_reduce: the data and the offsets must have one dimension");
  along(data);
  const std::int64_t count = along(offsets).shape.length - 1;
  Tensor out = device.empty({count}, data.scalar_type());
  device.run(&kernels::segment_reduce, segments_call{data.const_data_ptr(), out.mutable_data_ptr(),
                                                     static_cast<const std::int64_t*>(offsets.const_data_ptr()), count,
                                                     static_cast<reduction>(kind)});
  return out;
}

Tensor offsets(const Tensor& data, Tensor lengths) {
  const on_device device(data);
  device.check(lengths, ScalarType::Long, "lengths");
  STD_TORCH_CHECK(lengths.dim() == 1, "segment_reduce: the lengths must have one dimension");
  const std::int64_t count = along(lengths).shape.length;
  Tensor out = device.empty({count + 1}, ScalarType::Long);
  device.run(&kernels::offsets, offsets_call{static_cast<const std::int64_t*>(lengths.const_data_ptr()), integers(out),
                                             count, data.numel()});
  return out;
}

// An option's tensor outranks its number. It has one item, or one for each row.
Tensor sample(Tensor logits, const Tensor& seeds, const std::optional<Tensor>& offsets,
              const std::optional<Tensor>& temperatures, const std::optional<Tensor>& top_ks,
              const std::optional<Tensor>& top_ps, const std::optional<Tensor>& min_ps, std::int64_t offset,
              double temperature, std::int64_t top_k, double top_p, double min_p) {
  const on_device device(logits);
  sizes shape = logits.sizes().vec();
  shape.pop_back();
  Tensor tokens = device.empty(shape, ScalarType::Long);
  const batch rows = along(logits, -1, true).rows();
  const auto option = [&](const std::optional<Tensor>& array, auto number, ScalarType type, const char* name) {
    using item = decltype(number);
    if (!array) return archpolicy::per_row<item>(number);
    device.check(*array, type, name);
    STD_TORCH_CHECK(array->dim() == 0 || (array->dim() == 1 && array->numel() == rows.rows), "sample: ", name,
                    " must have one item for each row");
    return archpolicy::per_row<item>(static_cast<const item*>(array->const_data_ptr()),
                                     array->dim() == 0 ? 0 : array->stride(0));
  };
  constexpr std::int64_t most = std::numeric_limits<int>::max();
  const archpolicy::sample_options options{
      option(temperatures, static_cast<float>(temperature), ScalarType::Float, "temperature"),
      option(top_ks, static_cast<int>(std::clamp(top_k, -most, most)), ScalarType::Int, "top_k"),
      option(top_ps, static_cast<float>(top_p), ScalarType::Float, "top_p"),
      option(min_ps, static_cast<float>(min_p), ScalarType::Float, "min_p"),
      option(seeds, std::uint64_t{0}, ScalarType::Long, "seed"),
      option(offsets, static_cast<std::uint64_t>(offset), ScalarType::Long, "offset")};
  device.run(&kernels::sample, sample_call{logits.const_data_ptr(), integers(tokens), rows, options});
  return tokens;
}

}  // namespace

STABLE_TORCH_LIBRARY(archpolicy, m) {
  m.def("_topk(Tensor input, int dim, SymInt k, bool largest, bool sorted) -> (Tensor, Tensor)");
  m.def("_sort(Tensor input, int dim, bool descending) -> (Tensor, Tensor)");
  m.def("_cumsum(Tensor input, int dim) -> Tensor");
  m.def("_unique(Tensor input, bool with_inverse, bool with_counts) -> (Tensor, Tensor?, Tensor?, SymInt)");
  m.def("_offsets(Tensor data, Tensor lengths) -> Tensor");
  m.def("_segment_reduce(Tensor data, Tensor offsets, int kind) -> Tensor");
  m.def(
      "_sample(Tensor logits, Tensor seeds, Tensor? offsets, Tensor? temperatures, Tensor? top_ks, Tensor? top_ps, "
      "Tensor? min_ps, SymInt offset, float temperature, SymInt top_k, float top_p, float min_p) -> Tensor");
}

STABLE_TORCH_LIBRARY_IMPL(archpolicy, CUDA, m) {
  m.impl("_topk", TORCH_BOX(&topk));
  m.impl("_sort", TORCH_BOX(&sort));
  m.impl("_cumsum", TORCH_BOX(&cumsum));
  m.impl("_unique", TORCH_BOX(&unique));
  m.impl("_offsets", TORCH_BOX(&offsets));
  m.impl("_segment_reduce", TORCH_BOX(&segment_reduce));
  m.impl("_sample", TORCH_BOX(&sample));
}

}  // namespace archpolicy_torch
