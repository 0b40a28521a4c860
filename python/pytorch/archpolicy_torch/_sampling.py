"""sample."""

import math
from typing import Any

import torch
from torch import Tensor

from . import _kernels


def sample(
    logits: Tensor,
    temperature: float | Tensor = 1.0,
    top_k: int | Tensor = 0,
    top_p: float | Tensor = 1.0,
    min_p: float | Tensor = 0.0,
    *,
    generator: torch.Generator | None = None,
    seed: int | Tensor | None = None,
    offset: int | Tensor = 0,
) -> Tensor:
    """Draws an `int64` token from each row of the last dimension. A tensor gives an option for each row.

    Without a `seed`, the draws come from `generator`, or from the device's default one. A row gets -1 if it has NaN or
    +inf, if it has nothing above -inf, or if a tensor gives it an option that is out of range.
    """
    if logits.dim() == 0 or not logits.is_floating_point():
        raise RuntimeError("sample: the logits must be floats, with at least one dimension")
    if seed is not None and generator is not None:
        raise RuntimeError("sample: give a seed or a generator, and not both")
    if not _kernels.take(logits) or logits.dtype is torch.float64:
        if seed is not None:
            raise RuntimeError(
                f"sample: no kernel takes {logits.dtype} on {logits.device}, so give a generator, not a seed"
            )
        return _sample_by_sorting(logits.detach(), temperature, top_k, top_p, min_p, generator)

    if isinstance(offset, Tensor):
        offset = _for_each_row(offset, logits)
    if isinstance(seed, Tensor):
        seed = _for_each_row(seed, logits)
    elif seed is None:
        # `torch.compile` cannot trace the keyword, even with None.
        source = {} if generator is None else {"generator": generator}
        seed = torch.randint(-(2**63), 2**63 - 1, logits.shape[:-1], device=logits.device, **source)
    else:
        seed = logits.new_full((), _signed(seed), dtype=torch.int64)
    seeds = _split(seed, logits, torch.int64)[0]
    offsets, offset = _split(offset, logits, torch.int64)
    temperatures, temperature = _split(temperature, logits, torch.float32)
    top_ks, top_k = _split(top_k, logits, torch.int32)
    top_ps, top_p = _split(top_p, logits, torch.float32)
    min_ps, min_p = _split(min_p, logits, torch.float32)
    if _kernels.is_differentiated(logits):
        logits = logits.detach()
    return _kernels.sample(
        logits, seeds, offsets, temperatures, top_ks, top_ps, min_ps, _signed(offset), temperature, top_k, top_p, min_p
    )


def _signed(bits: int) -> int:
    return bits - 2**64 if bits >= 2**63 else bits


def _for_each_row(source: Tensor, logits: Tensor) -> Tensor:
    """A stride of 0 tells the kernel that a seed is one value for all rows, so no other seed may have that."""
    if source.dim() > 0 and source.shape != logits.shape[:-1]:
        raise RuntimeError("sample: a tensor of seeds or offsets must have no dimension, or one item for each row")
    return source.contiguous()


def _split(option: Any, logits: Tensor, dtype: torch.dtype) -> tuple[Tensor | None, Any]:
    """An option as the kernel takes it: a tensor of one item or of one for each row, or else a number."""
    if not isinstance(option, Tensor):
        return None, option
    if option.is_floating_point() and not dtype.is_floating_point:
        raise RuntimeError("sample: top_k, seed and offset must be integers")
    if option.dtype is torch.int64 and dtype is torch.int32:
        option = option.clamp(-1, 2**31 - 1)
    if option.dtype is not dtype or option.device != logits.device or option.requires_grad:
        option = option.detach().to(logits.device, dtype)
    if option.dim() > 0 and (logits.dim() != 2 or option.shape != logits.shape[:1]):
        option = option.expand(logits.shape[:-1]).reshape(-1)
    return option, 0


def _sample_by_sorting(
    logits: Tensor, temperature: Any, top_k: Any, top_p: Any, min_p: Any, generator: torch.Generator | None
) -> Tensor:
    """The same distribution by torch's operators."""
    is_valid = logits.new_ones(logits.shape[:-1], dtype=torch.bool)
    for name, option, holds in (
        ("temperature", temperature, (temperature >= 0) & (temperature < math.inf)),
        ("top_k", top_k, top_k >= 0),
        ("top_p", top_p, (top_p > 0) & (top_p <= 1)),
        ("min_p", min_p, (min_p >= 0) & (min_p <= 1)),
    ):
        if isinstance(option, Tensor):
            is_valid = is_valid & holds.to(logits.device)
        elif not holds:
            raise RuntimeError(f"sample: {name} is {option}, which is out of range")
    length = logits.size(-1)
    if length == 0:
        return torch.full_like(is_valid, -1, dtype=torch.int64)
    real = torch.promote_types(logits.dtype, torch.float32)

    def column(option: Any, dtype: torch.dtype) -> Tensor:
        if not isinstance(option, Tensor):
            option = logits.new_full((), option, dtype=dtype)
        return option.to(logits.device, dtype).expand(is_valid.shape).unsqueeze(-1)

    temperature, top_p, min_p = (column(each, real) for each in (temperature, top_p, min_p))
    top_k = column(top_k, torch.int64)

    ordered, tokens = logits.to(real).sort(descending=True, stable=True)
    is_valid = is_valid & ordered[..., 0].isfinite()
    weights = ((ordered - ordered[..., :1]) / temperature.abs()).exp().nan_to_num(0)
    weights = weights * (ordered >= ordered.gather(-1, torch.where(top_k > 0, top_k, length).clamp(max=length) - 1))
    limit = top_p * (1 - 2**-18) * weights.sum(-1, keepdim=True)  # It has the kernel's margin.
    last = (weights.cumsum(-1)[..., :-1] < limit).sum(-1, keepdim=True)
    weights = weights * (((ordered >= ordered.gather(-1, last)) | (top_p == 1)) & (weights >= min_p))
    # Under a temperature of 0 every score is 0, and the first wins.
    scores = weights / torch.empty_like(weights).exponential_(generator=generator)
    return torch.where(is_valid, tokens.gather(-1, scores.argmax(-1, keepdim=True)).squeeze(-1), -1)
