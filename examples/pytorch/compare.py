"""Checks archpolicy_torch.topk against torch.topk on a file of logits, and times both from Python."""

import argparse
import itertools
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import archpolicy_torch
import torch

TYPES = {"f32": torch.float32, "f16": torch.float16, "bf16": torch.bfloat16}
CALLS = 50


def microseconds(work: Callable[[], object], calls: int) -> float:
    """The wall time of `calls` calls and the wait for the last, for each call: the median of 9 rounds."""
    rounds = []
    for _ in range(9):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(calls):
            work()
        torch.cuda.synchronize()
        rounds.append((time.perf_counter() - start) * 1e6 / calls)
    return statistics.median(rounds)


def eager_and_replayed(call: Callable[[], object]) -> tuple[float, float]:
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(CALLS):
            call()
    return microseconds(call, CALLS), microseconds(graph.replay, 1) / CALLS


def check(logits: torch.Tensor, k: int) -> None:
    values, indices = archpolicy_torch.topk(logits, k)
    torch.testing.assert_close(values, torch.topk(logits, k).values, rtol=0, atol=0, equal_nan=True)
    # torch.topk breaks ties as it likes, and a stable sort as archpolicy does.
    torch.testing.assert_close(indices, logits.sort(descending=True, stable=True).indices[:, :k], rtol=0, atol=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logits", type=Path, help="rows of f32, as benchmarks/topk/gpt2_logits.py writes them")
    parser.add_argument("--length", type=int, default=50257, help="logits in a row")
    parser.add_argument("--k", type=int, nargs="+", default=[50, 1024])
    args = parser.parse_args()
    try:
        data = bytearray(args.logits.read_bytes())
    except OSError as error:
        parser.error(str(error))
    if args.length < 1 or not data or len(data) % (4 * args.length) != 0:
        parser.error(f"{args.logits} does not hold whole rows of {args.length} f32")
    if not all(1 <= k <= args.length for k in args.k):
        parser.error(f"--k must be from 1 to {args.length}")
    every_row = torch.frombuffer(data, dtype=torch.float32).view(-1, args.length).cuda()

    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}, microseconds a call\n")
    print("| Type | Rows | k | Ours | `torch.topk` | Ours in a graph | `torch.topk` in a graph |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, rows, k in itertools.product(TYPES, sorted({1, len(every_row)}), args.k):
        logits = every_row[:rows].to(TYPES[name])
        check(logits, k)
        ours, theirs = (eager_and_replayed(partial(topk, logits, k)) for topk in (archpolicy_torch.topk, torch.topk))
        print(f"| {name} | {rows} | {k} | {ours[0]:.1f} | {theirs[0]:.1f} | {ours[1]:.1f} | {theirs[1]:.1f} |")
    print("\nThe values are the same in every case.")


if __name__ == "__main__":
    main()
