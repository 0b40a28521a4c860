"""archpolicy's top-k for CUDA tensors. The build copies this file to archpolicy_torch/__init__.py."""

from pathlib import Path

import torch

torch.ops.load_library(str(Path(__file__).with_name("liboperators.so")))
_topk = torch.ops.archpolicy.topk.default


def topk(
    input: torch.Tensor, k: int, *, largest: bool = True, sorted: bool = True
) -> tuple[torch.Tensor, torch.Tensor]:
    """The values and indices of `torch.topk` over the last dimension. A tie goes to the lower index."""
    if input.requires_grad:
        _, indices = _topk(input.detach(), k, largest, sorted)
        return input.gather(-1, indices), indices
    values, indices = _topk(input, k, largest, sorted)
    return values, indices


def _shapes(input: torch.Tensor, k: int, largest: bool, sorted: bool) -> tuple[torch.Tensor, torch.Tensor]:
    shape = (*input.shape[:-1], k)
    return input.new_empty(shape), input.new_empty(shape, dtype=torch.int64)


torch.library.register_fake("archpolicy::topk", _shapes)  # For torch.compile.
