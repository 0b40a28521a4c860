"""archpolicy's kernels under the signatures of PyTorch's operators, and a fused sampler.

A call that our kernels do not take, or on which torch is the faster, goes to torch's operator.
"""

import torch

from ._ordering import argsort, sort, topk, unique
from ._sampling import sample
from ._sums import cumsum, segment_reduce

__all__ = ["argsort", "cumsum", "sample", "segment_reduce", "sort", "topk", "unique"]

# The same in `torch.ops.archpolicy`, on the last dimension.
for _schema, _function in {
    "topk(Tensor input, SymInt k, bool largest, bool sorted) -> (Tensor, Tensor)": (
        lambda input, k, largest, sorted: tuple(topk(input, k, -1, largest, sorted))
    ),
    "sort(Tensor input, bool descending) -> (Tensor, Tensor)": (
        lambda input, descending: tuple(sort(input, -1, descending, True))
    ),
    "argsort(Tensor input, bool descending) -> Tensor": lambda input, descending: argsort(input, -1, descending, True),
    "cumsum(Tensor input) -> Tensor": lambda input: cumsum(input, -1),
    "unique(Tensor input) -> (Tensor, Tensor, Tensor)": lambda input: unique(input, True, True, True),
    "segment_reduce(Tensor data, str reduce, Tensor offsets) -> Tensor": (
        lambda data, reduce, offsets: segment_reduce(data, reduce, offsets=offsets)
    ),
    "sample(Tensor logits, Tensor seed, float temperature, int top_k, float top_p, float min_p) -> Tensor": (
        lambda logits, seed, *options: sample(logits, *options, seed=seed)
    ),
}.items():
    _name, _, _rest = _schema.partition("(")
    torch.library.define(f"archpolicy::{_name}", f"({_rest}")
    torch.library.impl(f"archpolicy::{_name}", "CompositeImplicitAutograd", _function)
