"""topk, sort, argsort and unique. Where a derivative may be wanted, values are gathered, so that PyTorch knows it."""

from typing import Any

import torch
from torch import Tensor

from . import _kernels, _routes


def topk(
    input: Tensor,
    k: int,
    dim: int = -1,
    largest: bool = True,
    sorted: bool = True,
    *,
    out: tuple[Tensor, Tensor] | None = None,
) -> torch.return_types.topk:
    """`torch.topk`. On a GPU, a tie goes to the lower index."""
    if not _kernels.take(input) or input.dim() == 0:
        return torch.topk(input, k, dim, largest, sorted, out=out)
    is_last = dim == -1 or dim == input.dim() - 1  # That case needs no view, and each costs a microsecond.
    if k == 1 and largest and out is None and input.numel() > 0 and not _routes.finds_greatest(input.numel(), is_last):
        values, indices = torch.max(input, dim, True)
        return torch.return_types.topk((values.contiguous(), indices.contiguous()))
    rows = input if is_last else input.transpose(dim, -1)
    if _kernels.is_differentiated(input):
        indices = _kernels.topk(rows.detach(), k, largest, sorted)[1]
        values = rows.gather(-1, indices)
    else:
        values, indices = _kernels.topk(rows, k, largest, sorted)
    if not is_last:
        values, indices = values.transpose(dim, -1).contiguous(), indices.transpose(dim, -1).contiguous()
    if out is not None:
        if (out[0].dtype, out[1].dtype) != (values.dtype, indices.dtype):
            raise RuntimeError(f"topk: out must have the types {values.dtype} and {indices.dtype}")
        values, indices = out[0].resize_(values.shape).copy_(values), out[1].resize_(indices.shape).copy_(indices)
    return torch.return_types.topk((values, indices))


def _rows_to_sort(input: Tensor, dim: int) -> Tensor | None:
    """The input with `dim` last, or None if torch is to sort it."""
    if not _kernels.take(input) or input.dim() == 0 or not isinstance(dim, int):
        return None
    length = input.size(dim)
    is_last = dim == -1 or dim == input.dim() - 1
    if input.numel() == 0 or not _routes.sorts(input.numel() // length, length, is_last):
        return None
    return input if is_last else input.transpose(dim, -1)


def _laid_out_as(input: Tensor, rows: Tensor, dim: int, result: Tensor) -> Tensor:
    """torch gives the result of a sort the order of its input's strides."""
    if rows is not input:
        result = result.transpose(dim, -1)
    if rows.is_contiguous():
        return result
    like = torch.empty_like(input, dtype=result.dtype)
    return result if like.stride() == result.stride() else like.copy_(result)


def sort(
    input: Tensor,
    dim: int = -1,
    descending: bool = False,
    stable: bool | None = False,
    *,
    out: tuple[Tensor, Tensor] | None = None,
) -> torch.return_types.sort:
    """`torch.sort`. Our kernel is always stable."""
    rows = _rows_to_sort(input, dim) if out is None else None
    if rows is None and not stable and out is None:
        return torch.sort(input, dim, descending)
    if rows is None:
        return torch.sort(input, dim=dim, descending=descending, stable=bool(stable), out=out)
    if _kernels.is_differentiated(input):
        indices = _kernels.sort(rows.detach(), descending)[1]
        values = rows.gather(-1, indices)
    else:
        values, indices = _kernels.sort(rows, descending)
    return torch.return_types.sort((_laid_out_as(input, rows, dim, values), _laid_out_as(input, rows, dim, indices)))


def argsort(input: Tensor, dim: int = -1, descending: bool = False, stable: bool = False) -> Tensor:
    """`torch.argsort`. Our kernel is always stable."""
    rows = _rows_to_sort(input, dim)
    if rows is None:
        return (
            torch.argsort(input, dim=dim, descending=descending, stable=True)
            if stable
            else torch.argsort(input, dim, descending)
        )
    indices = _kernels.sort(rows.detach() if _kernels.is_differentiated(input) else rows, descending)[1]
    return _laid_out_as(input, rows, dim, indices)


def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any:
    """`torch.unique`. Like that, it waits for the device, to learn the length of the result."""
    if (
        dim is not None
        or torch.compiler.is_compiling()
        or type(input) is not Tensor
        or not _kernels.take(input)
        or input.element_size() < 4
        or input.dim() == 0
        or input.numel() == 0
        or _kernels.is_differentiated(input)
    ):
        return torch.unique(input, sorted, return_inverse, return_counts, dim)
    values, inverse, counts, found = _kernels.unique(input, return_inverse, return_counts)
    count = found.item()
    values.resize_(count)
    if return_counts:
        counts.resize_(count)
        return (values, inverse, counts) if return_inverse else (values, counts)
    return (values, inverse) if return_inverse else values
