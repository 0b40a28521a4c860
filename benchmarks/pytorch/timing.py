"""How the benchmarks of archpolicy_torch time a call, and their CSV."""

import csv
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import torch

Call = Callable[[], object]
COLUMNS = ("algorithm", "type", "rows", "length", "k", "input", "ours_us", "peer", "peer_us", "floor_us")
TYPE_NAMES = {torch.float32: "f32", torch.bfloat16: "bf16", torch.int64: "i64"}


def wall(call: Call, repeats: int) -> float:
    """Microseconds for each of so many calls in a row, with the wait for the last."""
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(repeats):
        call()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) * 1e6 / repeats


def take_turns(calls: Sequence[Call], turns: int = 7) -> list[float]:
    """Each call's median. A turn of a call lasts about a millisecond, or for two calls."""
    repeats = [max(2, min(40, round(1000 / min(wall(call, 1), wall(call, 1))))) for call in calls]
    times = [[wall(call, count) for call, count in zip(calls, repeats, strict=True)] for _ in range(turns)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def capture(call: Call) -> torch.cuda.CUDAGraph:
    """It is for the current stream, which must not be the default one."""
    graph = torch.cuda.CUDAGraph()
    graph.capture_begin()
    call()
    graph.capture_end()
    return graph


def write(path: Path, rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(COLUMNS)
        writer.writerows([f"{each:.2f}" if isinstance(each, float) else each for each in row] for row in rows)
