"""Adds torch.topk to the CSV that bench_topk wrote, by the same method, for each case of random f32."""

import argparse
import csv
import statistics
from pathlib import Path

import torch

REPEATS = 31


def time_topk(rows: int, length: int, k: int, ordered: bool, other: torch.Tensor) -> float:
    """The median in microseconds. A graph replays the call, so that Python's time is not counted."""
    items = torch.randn(rows, length, device="cuda")
    torch.topk(items, k, sorted=ordered)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        values, indices = torch.topk(items, k, sorted=ordered)

    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    times = []
    for _ in range(REPEATS):
        other.sum()  # Fills L2 with other data.
        start.record()
        graph.replay()
        stop.record()
        stop.synchronize()
        times.append(1000 * start.elapsed_time(stop))

    left_out = items.scatter(1, indices, -torch.inf)
    distinct = bool((left_out.isinf().sum(1) == k).all())
    best = bool((left_out.amax(1) <= values.amin(1)).all())
    if not (distinct and best and torch.equal(items.gather(1, indices), values)):
        raise SystemExit(f"torch.topk is wrong on {rows} x {length}, k = {k}")
    return float(statistics.median(times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path)
    path = parser.parse_args().csv

    with path.open(newline="", encoding="utf-8-sig") as file:
        results = [row for row in csv.DictReader(file) if row["peer"] != "torch"]
    cases = {
        (row["algorithm"], int(row["rows"]), int(row["length"]), int(row["k"])): row
        for row in results
        if (row["type"], row["input"]) == ("f32", "random")
    }
    if not cases:
        parser.error(f"{path} has no case of random f32")

    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    other = torch.randn(64 << 20, device="cuda")
    for (algorithm, rows, length, k), row in cases.items():
        peer_us = time_topk(rows, length, k, algorithm == "topk_sorted", other)
        results.append({**row, "peer": "torch", "peer_us": f"{peer_us:.2f}"})
        print(f"{algorithm:12} {rows:6} x {length:<10} k {k:<5} ours {row['ours_us']:>8} us, torch {peer_us:8.1f} us")

    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, fieldnames=results[0].keys(), lineterminator="\n")
        writer.writeheader()
        writer.writerows(results)


if __name__ == "__main__":
    main()
