"""Adds torch.sort to the CSV that bench_sort wrote, by the same method, for each shape of rows."""

import argparse
import csv
import statistics
from pathlib import Path

import torch

REPEATS = 15


def time_sort(rows: int, length: int, other: torch.Tensor) -> float:
    """The median in microseconds. A graph replays the call, so that Python's time is not counted."""
    items = torch.randn(rows, length, device="cuda")
    torch.sort(items)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        values, indices = torch.sort(items)

    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    times = []
    for _ in range(REPEATS):
        other.sum()  # Fills L2 with other data.
        start.record()
        graph.replay()
        stop.record()
        stop.synchronize()
        times.append(1000 * start.elapsed_time(stop))

    ascending = bool((values[:, 1:] >= values[:, :-1]).all())
    if not (ascending and torch.equal(torch.full_like(items, torch.nan).scatter(1, indices, values), items)):
        raise SystemExit(f"torch.sort is wrong on {rows} x {length}")
    return float(statistics.median(times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path)
    path = parser.parse_args().csv

    with path.open(newline="", encoding="utf-8-sig") as file:
        results = [row for row in csv.DictReader(file) if row["peer"] != "torch"]
    cases = [row for row in results if row["algorithm"] == "rows"]
    if not cases:
        parser.error(f"{path} has no case of rows")

    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    other = torch.randn(64 << 20, device="cuda")
    for row in cases:
        peer_us = time_sort(int(row["rows"]), int(row["length"]), other)
        results.append({**row, "peer": "torch", "peer_us": f"{peer_us:.2f}"})
        print(f"{row['rows']:>6} x {row['length']:<7} ours {row['ours_us']:>8} us, torch {peer_us:8.1f} us")

    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, fieldnames=results[0].keys(), lineterminator="\n")
        writer.writeheader()
        writer.writerows(results)


if __name__ == "__main__":
    main()
