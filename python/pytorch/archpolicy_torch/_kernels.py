"""The library's kernels, with their shapes for fake tensors and their rules for `vmap`. They have no derivatives."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad
from torch.compiler import is_dynamo_compiling, is_exporting
from torch.jit import is_tracing

torch.ops.load_library(str(Path(__file__).with_name("liboperators.so")))
DTYPES = frozenset(getattr(torch, name) for name in Path(__file__).with_name("dtypes.txt").read_text().split(";"))

topk = torch.ops.archpolicy._topk.default
sort = torch.ops.archpolicy._sort.default
cumsum = torch.ops.archpolicy._cumsum.default
unique = torch.ops.archpolicy._unique.default
offsets = torch.ops.archpolicy._offsets.default
segment_reduce = torch.ops.archpolicy._segment_reduce.default
sample = torch.ops.archpolicy._sample.default


def take(input: Tensor) -> bool:
    """Whether the kernels can read it. A subclass that wraps other tensors, as DTensor does, knows only torch's."""
    return (
        input.is_cuda
        and input.dtype in DTYPES
        and input.layout is torch.strided
        and not input.is_nested
        and (type(input) is Tensor or not hasattr(input, "__tensor_flatten__"))
    )


def _is_exporting() -> bool:
    """Dynamo takes `is_exporting` to be true under any `torch.compile`, so it is made to call this instead."""
    return bool(is_exporting())


# This is `torch.compiler.assume_constant_result`, without its slow import of Dynamo.
_is_exporting._dynamo_marked_constant = True  # type: ignore[attr-defined]


def is_transformed(input: Tensor) -> bool:
    """Whether its derivative must come from torch's operators, and not from an `autograd.Function`.

    A transform or an exported graph may want one that it does not show, and Dynamo drops a function's second one.
    """
    if input.requires_grad and is_dynamo_compiling():
        return True
    if torch._C._are_functorch_transforms_active() or is_tracing() or _is_exporting():
        return True
    return bool(forward_ad._current_level >= 0) and forward_ad.unpack_dual(input).tangent is not None


def is_differentiated(input: Tensor) -> bool:
    return (input.requires_grad and torch.is_grad_enabled()) or is_transformed(input)


def is_known(size: int) -> bool:
    """A route by a symbolic size would add a guard, which may not hold or may depend on data."""
    if not is_dynamo_compiling():
        return type(size) is not torch.SymInt
    from torch.fx.experimental.symbolic_shapes import has_static_value  # It takes long to import.

    return bool(has_static_value(size))


def _indices(input: Tensor, shape: Any) -> Tensor:
    return input.new_empty(shape, dtype=torch.int64)


def _fake_topk(input: Tensor, dim: int, k: int, largest: bool, sorted: bool) -> tuple[Tensor, Tensor]:
    shape = list(input.shape)
    shape[dim] = k
    return input.new_empty(shape), _indices(input, shape)


def _fake_unique(input: Tensor, with_inverse: bool, with_counts: bool) -> tuple[Any, ...]:
    inverse = _indices(input, input.shape) if with_inverse else None
    counts = _indices(input, input.numel()) if with_counts else None
    return input.new_empty(input.numel()), inverse, counts, torch.library.get_ctx().new_dynamic_size()


torch.library.register_fake(topk, _fake_topk)
torch.library.register_fake(sort, lambda input, *_: (input.new_empty(input.shape), _indices(input, input.shape)))
torch.library.register_fake(
    cumsum, lambda input, _: input.new_empty(input.shape) if input.is_floating_point() else _indices(input, input.shape)
)
torch.library.register_fake(unique, _fake_unique)
torch.library.register_fake(offsets, lambda _, lengths: lengths.new_empty(lengths.numel() + 1))
torch.library.register_fake(segment_reduce, lambda data, offsets, _: data.new_empty(offsets.numel() - 1))
torch.library.register_fake(sample, lambda logits, *_: _indices(logits, logits.shape[:-1]))


def _as_more_rows(kernel: Callable[..., Any]) -> Callable[..., Any]:
    def rule(_: Any, dims: tuple[int, ...], input: Tensor, dim: int, *rest: Any) -> tuple[Any, Any]:
        result = kernel(input.movedim(dims[0], 0), dim if dim < 0 else dim + 1, *rest)
        return result, (0, 0) if isinstance(result, tuple) else 0

    return rule


def _one_by_one(kernel: Callable[..., Tensor]) -> Callable[..., Any]:
    def rule(info: Any, dims: tuple[int | None, ...], *arguments: Any) -> tuple[Tensor, int]:
        def nth(i: int) -> list[Any]:
            return [each if dim is None else each.select(dim, i) for each, dim in zip(arguments, dims, strict=True)]

        return torch.stack([kernel(*nth(i)) for i in range(info.batch_size)]), 0

    return rule


for _kernel in (topk, sort, cumsum):
    torch.library.register_vmap(_kernel, _as_more_rows(_kernel))
for _kernel in (offsets, segment_reduce, sample):
    torch.library.register_vmap(_kernel, _one_by_one(_kernel))
