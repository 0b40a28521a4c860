"""Adds torch.topk or torch.sort to the CSV of a benchmark, by the same method, for each random batch."""

import argparse
import csv
import statistics
from collections.abc import Callable
from pathlib import Path

import torch

TYPES = {"topk": "f32", "topk_sorted": "f32", "rows": "f32+u32"}
Found = tuple[torch.Tensor, torch.Tensor]


def time_call(call: Callable[[], Found], other: torch.Tensor, repeats: int) -> tuple[float, Found]:
    """The median in microseconds, and the result. A graph replays the call, so that Python's time is not counted."""
    call()
    graph = torch.cuda.CUDAGraph()
    graph.capture_begin()
    found = call()
    graph.capture_end()

    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    times = []
    for _ in range(repeats):
        other.sum()  # Fills L2 with other data.
        start.record()
        graph.replay()
        stop.record()
        stop.synchronize()
        times.append(1000 * start.elapsed_time(stop))
    return float(statistics.median(times)), found


def time_topk(items: torch.Tensor, k: int, ordered: bool, other: torch.Tensor, repeats: int) -> float:
    us, (values, indices) = time_call(lambda: torch.topk(items, k, sorted=ordered), other, repeats)
    left_out = items.scatter(1, indices, -torch.inf)
    distinct = bool((left_out.isinf().sum(1) == k).all())
    best = bool((left_out.amax(1) <= values.amin(1)).all())
    if not (distinct and best and torch.equal(items.gather(1, indices), values)):
        raise SystemExit(f"torch.topk is wrong on {tuple(items.shape)}, k = {k}")
    return us


def time_sort(items: torch.Tensor, other: torch.Tensor, repeats: int) -> float:
    us, (values, indices) = time_call(lambda: torch.sort(items), other, repeats)
    ascending = bool((values[:, 1:] >= values[:, :-1]).all())
    if not (ascending and torch.equal(torch.full_like(items, torch.nan).scatter(1, indices, values), items)):
        raise SystemExit(f"torch.sort is wrong on {tuple(items.shape)}")
    return us


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path)
    parser.add_argument("--repeats", type=int, default=31, help="how many runs give the median")
    arguments = parser.parse_args()
    path, repeats = arguments.csv, arguments.repeats

    with path.open(newline="", encoding="utf-8-sig") as file:
        results = [row for row in csv.DictReader(file) if row["peer"] != "torch"]
    cases = {
        (row["algorithm"], int(row["rows"]), int(row["length"]), int(row["k"])): row
        for row in results
        if (row["type"], row["input"]) == (TYPES.get(row["algorithm"]), "random")
    }
    if not cases:
        parser.error(f"{path} has no batch of random f32")

    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    torch.cuda.set_stream(torch.cuda.Stream())  # The default stream cannot be captured.
    other = torch.randn(64 << 20, device="cuda")
    for (algorithm, rows, length, k), row in cases.items():
        items = torch.randn(rows, length, device="cuda")
        if algorithm == "rows":
            us = time_sort(items, other, repeats)
        else:
            us = time_topk(items, k, algorithm == "topk_sorted", other, repeats)
        torch.cuda.empty_cache()  # Each graph has its own pool.
        results.append({**row, "peer": "torch", "peer_us": f"{us:.2f}"})
        print(f"{algorithm:12} {rows:6} x {length:<10} k {k:<5} ours {row['ours_us']:>8} us, torch {us:8.1f} us")

    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, fieldnames=results[0].keys(), lineterminator="\n")
        writer.writeheader()
        writer.writerows(results)


if __name__ == "__main__":
    main()
