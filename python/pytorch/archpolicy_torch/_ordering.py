"""topk, sort, argsort and unique, with their derivatives."""

from typing import Any

import torch
from torch import Tensor

from . import _kernels, _routes


def _run(rows: Tensor, k: int | None, largest: bool, sorted: bool) -> Any:
    return _kernels.sort(rows, largest) if k is None else _kernels.topk(rows, k, largest, sorted)


class _Ordered(torch.autograd.Function):  # type: ignore[misc]
    """Like torch's, it keeps only the indices, so the input may be changed or freed."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, k: int | None, largest: bool, sorted: bool) -> tuple[Tensor, Tensor]:
        values, indices = _run(rows, k, largest, sorted)
        ctx.shape = rows.shape
        ctx.save_for_backward(indices)
        ctx.mark_non_differentiable(indices)
        return values, indices

    @staticmethod
    def backward(ctx: Any, gradient: Tensor, _: Tensor) -> tuple[Tensor, None, None, None]:
        return gradient.new_zeros(ctx.shape).scatter(-1, ctx.saved_tensors[0], gradient), None, None, None


def _ordered(rows: Tensor, k: int | None, largest: bool, sorted: bool) -> Any:
    """The values and indices of each row's k best or, without a k, of its sort."""
    if _kernels.is_transformed(rows):
        indices = _run(rows.detach(), k, largest, sorted)[1]
        return rows.clone().gather(-1, indices), indices  # `gather` keeps its input, which the caller may change.
    if rows.requires_grad and torch.is_grad_enabled():
        return _Ordered.apply(rows, k, largest, sorted)
    return _run(rows, k, largest, sorted)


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
    is_max = not torch.compiler.is_compiling() and k == 1 and largest and out is None and input.numel() > 0
    if is_max and not _routes.finds_greatest(input.numel(), is_last):
        found = torch.max(input, dim, True)
        return torch.return_types.topk(found if input.is_contiguous() else [each.contiguous() for each in found])
    values, indices = _ordered(input if is_last else input.transpose(dim, -1), k, largest, sorted)
    if not is_last:
        values, indices = values.transpose(dim, -1).contiguous(), indices.transpose(dim, -1).contiguous()
    if out is not None:
        if (out[0].dtype, out[1].dtype) != (values.dtype, indices.dtype):
            raise RuntimeError(f"topk: out must have the types {values.dtype} and {indices.dtype}")
        values, indices = out[0].resize_(values.shape).copy_(values), out[1].resize_(indices.shape).copy_(indices)
    return torch.return_types.topk((values, indices))


def _rows_to_sort(input: Tensor, dim: int) -> Tensor | None:
    """The input with `dim` last, or None if torch is to sort it."""
    shape = () if input.is_nested else input.shape
    if not isinstance(dim, int) or not -len(shape) <= dim < len(shape):
        return None
    items, is_last = input.numel(), dim == -1 or dim == len(shape) - 1
    if _kernels.is_known(items):
        suits = items > 0 and _routes.sorts(items // shape[dim], shape[dim], is_last)
    else:
        suits = is_last and input.is_contiguous()
    if not (suits and _kernels.take(input)):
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
    values, indices = _ordered(rows, None, descending, True)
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
