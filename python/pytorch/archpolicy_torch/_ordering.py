"""topk, sort, argsort and unique, with their derivatives."""

from typing import Any

import torch
from torch import Tensor, return_types
from torch.compiler import is_compiling

from . import _kernels, _routes


def _run(input: Tensor, dim: int, k: int | None, largest: bool, sorted: bool) -> Any:
    return _kernels.sort(input, dim, largest) if k is None else _kernels.topk(input, dim, k, largest, sorted)


class _Ordered(torch.autograd.Function):  # type: ignore[misc]
    """Like torch's, it keeps only the indices, so the input may be changed or freed."""

    @staticmethod
    def forward(ctx: Any, input: Tensor, dim: int, k: int | None, largest: bool, sorted: bool) -> tuple[Tensor, Tensor]:
        values, indices = _run(input, dim, k, largest, sorted)
        ctx.shape, ctx.dim = input.shape, dim
        ctx.save_for_backward(indices)
        ctx.mark_non_differentiable(indices)
        return values, indices

    @staticmethod
    def backward(ctx: Any, gradient: Tensor, _: Tensor) -> tuple[Tensor, None, None, None, None]:
        return gradient.new_zeros(ctx.shape).scatter(ctx.dim, ctx.saved_tensors[0], gradient), None, None, None, None


def _ordered(input: Tensor, dim: int, k: int | None, largest: bool, sorted: bool) -> Any:
    """The values and indices of the k best along `dim` or, without a k, of the sort."""
    if _kernels.is_transformed(input):
        indices = _run(input.detach(), dim, k, largest, sorted)[1]
        return input.clone().gather(dim, indices), indices  # `gather` keeps its input, which the caller may change.
    if input.requires_grad and torch.is_grad_enabled():
        return _Ordered.apply(input, dim, k, largest, sorted)
    return _run(input, dim, k, largest, sorted)


def topk(
    input: Tensor,
    k: int,
    dim: int = -1,
    largest: bool = True,
    sorted: bool = True,
    *,
    out: tuple[Tensor, Tensor] | None = None,
) -> return_types.topk:
    """`torch.topk`. On a GPU, a tie goes to the lower index."""
    rank = input.dim()
    if not (-rank <= dim < rank and _kernels.take(input)):
        return torch.topk(input, k, dim, largest, sorted, out=out)
    is_eager = not is_compiling()
    if is_eager and k == 1 and largest and out is None:
        items = input.numel()
        if items > 0 and (items < _routes.ITEMS_FOR_TOP_1 or dim % rank != rank - 1):
            found = torch.max(input, dim, True)
            return return_types.topk(found if input.is_contiguous() else [each.contiguous() for each in found])
    if is_eager and k >= _routes.K_FOR_SORT and sorted and _routes.sorts_for_topk(input, input.size(dim), k):
        found = [each.narrow(dim, 0, k).contiguous() for each in _ordered(input, dim, None, largest, True)]
    else:
        found = _ordered(input, dim, k, largest, sorted)
    if out is not None:
        if (out[0].dtype, out[1].dtype) != (input.dtype, torch.int64):
            raise RuntimeError(f"topk: out must have the types {input.dtype} and {torch.int64}")
        found = [to.resize_(each.shape).copy_(each) for to, each in zip(out, found, strict=True)]
    return return_types.topk(found)


def _sorts(input: Tensor, dim: int) -> bool:
    rank = input.dim()
    if not (isinstance(dim, int) and -rank <= dim < rank and _kernels.take(input)):
        return False
    items = input.numel()
    if not _kernels.is_known(items):
        return dim % rank == rank - 1 and bool(input.is_contiguous())
    length = input.size(dim)
    if items == 0 or length == 1:
        return False
    return input.is_contiguous() or _routes.sorts_view(items // length, length, dim % rank == rank - 1)


def _sorted_view(input: Tensor, dim: int, descending: bool, with_values: bool) -> list[Tensor]:
    """The sort of an input that is not contiguous. torch gives its results the order of the input's strides."""
    rows = input.transpose(dim, -1)
    laid_out = []
    for result in _ordered(rows, -1, None, descending, True)[0 if with_values else 1 :]:
        found, like = result.transpose(dim, -1), torch.empty_like(input, dtype=result.dtype)
        laid_out.append(found if like.stride() == found.stride() else like.copy_(found))
    return laid_out


def sort(
    input: Tensor,
    dim: int = -1,
    descending: bool = False,
    stable: bool | None = False,
    *,
    out: tuple[Tensor, Tensor] | None = None,
) -> return_types.sort:
    """`torch.sort`. Our kernel is always stable."""
    if out is None and _sorts(input, dim):
        if input.is_contiguous():
            return return_types.sort(_ordered(input, dim, None, descending, True))
        return return_types.sort(_sorted_view(input, dim, descending, True))
    if not stable and out is None:
        return torch.sort(input, dim, descending)
    return torch.sort(input, dim=dim, descending=descending, stable=bool(stable), out=out)


def argsort(input: Tensor, dim: int = -1, descending: bool = False, stable: bool = False) -> Tensor:
    """`torch.argsort`. Our kernel is always stable."""
    if _sorts(input, dim):
        if _kernels.is_differentiated(input):
            input = input.detach()
        if input.is_contiguous():
            return _kernels.sort(input, dim, descending)[1]
        return _sorted_view(input, dim, descending, False)[0]
    if not stable:
        return torch.argsort(input, dim, descending)
    return torch.argsort(input, dim=dim, descending=descending, stable=True)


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
        or is_compiling()
        or type(input) is not Tensor
        or not _kernels.take(input)
        or input.element_size() < 4
        or input.dim() == 0
        or input.numel() == 0
        or _kernels.is_differentiated(input)
    ):
        return torch.unique(input, sorted, return_inverse, return_counts, dim)
    values, inverse, counts, count = _kernels.unique(input, return_inverse, return_counts)
    values.resize_(count)
    if return_counts:
        counts.resize_(count)
        return (values, inverse, counts) if return_inverse else (values, counts)
    return (values, inverse) if return_inverse else values
