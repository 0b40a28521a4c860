"""The shapes on which our kernels are the faster in eager mode, as benchmarks/pytorch/operators.py finds on an H200.

A call of ours costs the host some 4 us more than torch's quickest. Along any dimension but the last, it also copies its
input and its results.
"""


def sorts(rows: int, length: int, is_last: bool) -> bool:
    return length > 1 and (is_last or length > 4096 or rows * length >= 2**20)


def sums(rows: int, length: int, is_last: bool) -> bool:
    if not is_last:
        return length >= 512 and rows <= 8 * length
    if rows == 1:  # torch calls CUB.
        return 1 < length <= 4096 or length >= 6 * 2**20
    return length >= 12_000 or (length > 1 and rows * length >= (2**21 if length < 1500 else 400_000))


def reduces_segments(count: int, items: int) -> bool:
    """From some 8,000 segments ours takes three launches, and up to 25,000 torch's block for each is quick."""
    return count > 0 and items > 0 and not (8_000 < count < 25_000 and items < 2**22)


def finds_greatest(items: int, is_last: bool) -> bool:
    """For a k of 1, `torch.max` has our rule for ties."""
    return is_last and items >= 2**20
