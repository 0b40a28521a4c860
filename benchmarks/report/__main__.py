"""Redraws the plots and rewrites the tables of docs/benchmarks.md, from the CSV in benchmarks/results."""

import argparse
import sys
from pathlib import Path

import tables
from results import read

ROOT = Path(__file__).resolve().parents[2]
FILES = ("topk", "topk_sm80", "reduce_scan", "reduce_scan_sm80", "cub", "thrust")


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/report", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a table is out of date")
    check = parser.parse_args().check

    path = ROOT / "docs/benchmarks.md"
    try:
        results = {name: read(ROOT / f"benchmarks/results/{name}.csv") for name in FILES}
        page = path.read_text(encoding="utf-8")
        filled = tables.fill(page, results)
    except (OSError, ValueError) as error:
        sys.exit(f"{parser.prog}: {error}")
    if check:
        sys.exit(None if filled == page else f"{path} is out of date: run python3 {parser.prog}")

    import plots  # Here, since a check needs no matplotlib.

    plots.draw(results, ROOT / "docs/plots")
    path.write_text(filled, encoding="utf-8")


if __name__ == "__main__":
    main()
