"""cumsum and segment_reduce, with their derivatives."""

from typing import Any

import torch
from torch import Tensor
from torch.compiler import is_dynamo_compiling

from . import _kernels, _routes

_KINDS = {"sum": 0, "mean": 1, "min": 2, "amin": 2, "max": 3, "amax": 3}  # As in src/calls.hpp.


class _Cumsum(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(ctx: Any, input: Tensor, dim: int) -> Tensor:
        ctx.dim = dim
        return _kernels.cumsum(input, dim)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return cumsum(gradient.flip(ctx.dim), ctx.dim, dtype=gradient.dtype).flip(ctx.dim), None


def cumsum(input: Tensor, dim: int, *, dtype: torch.dtype | None = None, out: Tensor | None = None) -> Tensor:
    """`torch.cumsum`. Our kernel adds 16-bit floats as `float32`, and gives the same bits on every run."""
    try:
        suits = not is_dynamo_compiling() and _routes.sums(input.shape, dim)  # Inductor fuses torch's with other work.
    except (RuntimeError, TypeError):  # A nested tensor has no shape, and a symbolic one has no hash.
        suits = False
    if suits and out is None and _takes_sum(input, dtype):
        if input.requires_grad and torch.is_grad_enabled():
            return _Cumsum.apply(input, dim)
        return _kernels.cumsum(input, dim)
    # Keywords cost torch most of a microsecond.
    return torch.cumsum(input, dim) if dtype is None and out is None else torch.cumsum(input, dim, dtype=dtype, out=out)


def _takes_sum(input: Tensor, dtype: torch.dtype | None) -> bool:
    if not _kernels.take(input) or _kernels.is_transformed(input):
        return False
    if dtype is None:
        return input.element_size() != 2 or not torch.is_autocast_enabled("cuda")
    return dtype is (input.dtype if input.is_floating_point() else torch.int64)


class _SegmentReduce(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(ctx: Any, data: Tensor, offsets: Tensor, reduce: str) -> Tensor:
        result = _kernels.segment_reduce(data, offsets, _KINDS[reduce])
        ctx.save_for_backward(result, data, offsets)
        ctx.reduce = reduce
        return result

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        result, data, offsets = ctx.saved_tensors
        backward = torch.ops.aten._segment_reduce_backward
        return backward(gradient, result, data, ctx.reduce, offsets=offsets, axis=0), None, None


def _offsets_of(data: Tensor, given: Tensor, are_lengths: bool, unsafe: bool) -> Tensor | None:
    """The offsets as `int64`, or None if torch is to take the call. That includes every call that it would refuse."""
    count, items = given.numel() - (0 if are_lengths else 1), data.numel()
    if not (
        _kernels.is_known(count * items)
        and _routes.reduces_segments(count, items, are_lengths)
        and _kernels.take(data)
        and data.dim() == given.dim() == 1
        and given.device == data.device
        and given.dtype in (torch.int64, torch.int32)
        and data.is_floating_point()
        and not _kernels.is_transformed(data)
    ):
        return None
    if not are_lengths:
        return given if given.dtype is torch.int64 else given.long()
    if not unsafe and (torch.compiler.is_compiling() or type(given) is not Tensor):
        return None
    offsets = _kernels.offsets(data.detach() if data.requires_grad else data, given.long())
    return offsets if unsafe or offsets[-1].item() == items else None


def segment_reduce(
    data: Tensor,
    reduce: str,
    *,
    lengths: Tensor | None = None,
    indices: Tensor | None = None,
    offsets: Tensor | None = None,
    axis: int = 0,
    unsafe: bool = False,
    initial: float | None = None,
) -> Tensor:
    """`torch.segment_reduce`. Our kernel takes the sum, mean, min or max of data with one dimension."""
    given = lengths if offsets is None else offsets
    if given is not None and reduce in _KINDS and indices is None and initial is None and axis in (0, -1):
        bounds = _offsets_of(data, given, offsets is None, unsafe)
        if bounds is not None:
            if data.requires_grad and torch.is_grad_enabled():
                return _SegmentReduce.apply(data, bounds, reduce)
            return _kernels.segment_reduce(data, bounds, _KINDS[reduce])
        if axis == 0 and lengths is None and not unsafe:  # Each keyword costs torch time.
            return torch.segment_reduce(data, reduce, offsets=offsets)
    return torch.segment_reduce(
        data, reduce, lengths=lengths, indices=indices, offsets=offsets, axis=axis, unsafe=unsafe, initial=initial
    )
