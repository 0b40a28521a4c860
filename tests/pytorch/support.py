"""What the tests of archpolicy_torch share. It must be installed, with float32, bfloat16 and int64 for a GPU."""

import contextlib
import unittest
from unittest import mock

import torch
from archpolicy_torch import _kernels, _routes
from torch.utils._python_dispatch import TorchDispatchMode

HAS_GPU = torch.cuda.is_available()
DEVICE = "cuda" if HAS_GPU else "cpu"
needs_gpu = unittest.skipUnless(HAS_GPU, "no GPU")


def built(*dtypes):
    return [dtype for dtype in dtypes if dtype in _kernels.DTYPES]


def _unique(input, with_inverse, with_counts):
    values, inverse, counts = torch.unique(input, return_inverse=True, return_counts=True)

    def padded(items):
        return torch.cat([items, items.new_zeros(input.numel() - len(items))])

    return (
        padded(values),
        inverse if with_inverse else None,
        padded(counts) if with_counts else None,
        len(values),
    )


def _topk(input, dim, k, largest, sorted):
    if not 0 <= k <= input.size(dim):
        raise RuntimeError(f"k is {k}")
    found = input.sort(dim=dim, descending=largest, stable=True)
    return tuple(each.narrow(dim, 0, k).clone(memory_format=torch.contiguous_format) for each in found)


if not HAS_GPU:
    # Without a GPU, torch's operators stand in for the kernels, so that all the Python around them is still tested.
    for _name, _stand_in in {
        "_topk": _topk,
        "_sort": lambda input, dim, descending: _topk(input, dim, input.size(dim), descending, True),
        "_cumsum": lambda input, dim: input.cumsum(dim),
        "_unique": _unique,
        "_offsets": lambda data, lengths: torch.cat([lengths.new_zeros(1), lengths.abs().cumsum(0)]),
        "_segment_reduce": lambda data, offsets, kind: torch.segment_reduce(
            data.double(), ("sum", "mean", "min", "max")[kind], offsets=offsets
        ).to(data.dtype),
        "_sample": lambda logits, *_: logits.argmax(-1),
    }.items():
        torch.library.impl(f"archpolicy::{_name}", "CPU", torch.no_grad()(_stand_in))


class Spy(TorchDispatchMode):
    """Notes which of our kernels run."""

    def __init__(self):
        super().__init__()
        self.names = set()

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        if function.namespace == "archpolicy":
            self.names.add(function._opname)
        return function(*args, **(kwargs or {}))


def _takes_on_cpu(input):
    return input.dtype in _kernels.DTYPES and input.layout is torch.strided


def _has_work(rows, length, is_last):
    return length > 1


class OnKernels(unittest.TestCase):
    """Rows of any shape take our kernel."""

    def setUp(self):
        torch.manual_seed(0)
        torch.compiler.reset()
        stack = contextlib.ExitStack()
        self.addCleanup(stack.close)
        _routes.sums.cache_clear()
        stack.callback(_routes.sums.cache_clear)
        for name in ("sorts_view", "_sums"):
            stack.enter_context(mock.patch.object(_routes, name, _has_work))
        if not HAS_GPU:
            stack.enter_context(mock.patch.object(_kernels, "take", _takes_on_cpu))

    def same(self, ours, theirs, rtol=0, atol=0, check_stride=True):
        torch.testing.assert_close(ours, theirs, rtol=rtol, atol=atol, equal_nan=True, check_stride=check_stride)

    def ran(self, kernel, call):
        with Spy() as spy:
            result = call()
        self.assertIn(kernel, spy.names)
        return result
