"""The shapes on which our kernels are the faster in eager mode, as benchmarks/pytorch/operators.py finds on Hopper.

A call of ours costs the host some 4 us more than torch's quickest, so torch keeps what it does in one short launch.
"""

import functools
import math

from torch import Tensor

ITEMS_FOR_TOP_1 = 2**20  # With fewer, a k of 1 goes to `torch.max`, which has our rule for ties.
K_FOR_SORT = 1024  # The least for which `sorts_for_topk` is asked.


def sorts_view(rows: int, length: int, is_last: bool) -> bool:
    """A view that is not contiguous costs copies. A contiguous tensor always takes our kernel."""
    return is_last or length > 4096 or rows * length >= 2**20


def _sums(rows: int, length: int, is_last: bool) -> bool:
    if not is_last:  # torch gives each column to one thread.
        return length >= (96 if rows <= 100_000 else 192)
    if rows == 1:  # torch calls CUB.
        return 1 < length <= 2048 or length >= 6 * 2**20
    # torch gives a row 16 to 512 threads, by the ratio of the sides, and they take two items each in a step.
    balance = 9 + (length - 1).bit_length() - (rows - 1).bit_length()
    steps = length >> (1 + min(max(balance // 2, 4), 9))
    is_lopsided = balance < 0 and rows > 2500  # Then it gives 512 threads to a few items.
    return length > 1 and (steps >= (16 if length <= 8192 else 20) or rows * length >= 3 * 2**20 or is_lopsided)


@functools.lru_cache(maxsize=1024, typed=True)  # Most small tensors go to torch, and then pay only for this rule.
def sums(shape: tuple[int, ...], dim: int) -> bool:
    if not (all(type(each) is int for each in (*shape, dim)) and -len(shape) <= dim < len(shape)) or 0 in shape:
        return False
    return _sums(math.prod(shape) // shape[dim], shape[dim], dim % len(shape) == len(shape) - 1)


def reduces_segments(count: int, items: int, are_lengths: bool) -> bool:
    """From some 8,000 segments ours takes three launches, and up to 25,000 torch's block for each is quick."""
    return count > 0 and items > 0 and (are_lengths or not (8_000 < count < 25_000 and items < 2**22))


def sorts_for_topk(input: Tensor, length: int, k: int) -> bool:
    """For half or more of each of many rows, our sort is faster than our top-k: the more so, the narrower the items."""
    return bool(length * (input.element_size() + 8) / 24 < k <= length <= 2**15 and input.numel() >= 2**19)
