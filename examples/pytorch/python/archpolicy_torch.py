"""archpolicy's top-k for CUDA tensors. The build copies this file to archpolicy_torch/__init__.py."""

from pathlib import Path
from typing import NamedTuple

import torch
from torch.autograd import forward_ad

torch.ops.load_library(str(Path(__file__).with_name("liboperators.so")))
_kernel = torch.ops.archpolicy._topk.default


def _topk(input: torch.Tensor, k: int, largest: bool, sorted: bool) -> tuple[torch.Tensor, torch.Tensor]:
    """Where a derivative may be asked for, in either mode, the values are gathered so that PyTorch knows it."""
    if not input.requires_grad and forward_ad.unpack_dual(input).tangent is None and not _is_transformed():
        values, indices = _kernel(input, k, largest, sorted)
        return values, indices
    indices = _kernel(input.detach(), k, largest, sorted)[1]
    return input.gather(-1, indices), indices


def _is_transformed() -> bool:
    """Under `torch.func`, an outer transform may want a derivative that the innermost does not show."""
    return bool(torch._C._are_functorch_transforms_active())


class TopK(NamedTuple):
    values: torch.Tensor
    indices: torch.Tensor


def topk(
    input: torch.Tensor,
    k: int,
    dim: int = -1,
    largest: bool = True,
    sorted: bool = True,
    *,
    out: tuple[torch.Tensor, torch.Tensor] | None = None,
) -> TopK:
    """The values and indices of `torch.topk`. A tie goes to the lower index."""
    is_last = dim in (-1, input.dim() - 1) and input.dim() > 0  # That case needs no view, and each costs a microsecond.
    rows = input if is_last else torch.atleast_1d(input).transpose(dim, -1)
    values, indices = _topk(rows, k, largest, sorted)
    if not is_last:
        values, indices = values.transpose(dim, -1).contiguous(), indices.transpose(dim, -1).contiguous()
    if input.dim() == 0:
        values, indices = values.squeeze(), indices.squeeze()
    if out is None:
        return TopK(values, indices)
    if (out[0].dtype, out[1].dtype) != (values.dtype, indices.dtype):
        raise RuntimeError(f"topk: out must have the types {values.dtype} and {indices.dtype}")
    return TopK(out[0].resize_(values.shape).copy_(values), out[1].resize_(indices.shape).copy_(indices))


def _shapes(input: torch.Tensor, k: int, largest: bool, sorted: bool) -> tuple[torch.Tensor, torch.Tensor]:
    shape = (*input.shape[:-1], k)
    return input.new_empty(shape), input.new_empty(shape, dtype=torch.int64)


torch.library.register_fake("archpolicy::_topk", _shapes)  # For torch.compile.
torch.library.define("archpolicy::topk", "(Tensor input, int k, bool largest, bool sorted) -> (Tensor, Tensor)")
torch.library.impl("archpolicy::topk", "CompositeImplicitAutograd", _topk)
