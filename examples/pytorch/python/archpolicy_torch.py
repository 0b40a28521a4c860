"""archpolicy's top-k for CUDA tensors. The build copies this file to archpolicy_torch/__init__.py."""

from pathlib import Path
from typing import NamedTuple

import torch

torch.ops.load_library(str(Path(__file__).with_name("liboperators.so")))
_topk = torch.ops.archpolicy.topk.default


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
    values, indices = _topk(rows.detach() if input.requires_grad else rows, k, largest, sorted)
    if input.requires_grad:
        values = rows.gather(-1, indices)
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


torch.library.register_fake("archpolicy::topk", _shapes)  # For torch.compile.
