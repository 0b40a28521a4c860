"""Redraws the plots and rewrites the manual's tables of figures, from the CSV in benchmarks/results."""

import argparse
import re
import sys
from pathlib import Path

import page_tables
import sweep_tables
import tables
import topk_tables
import torch_tables
from results import read

ROOT = Path(__file__).resolve().parents[2]
FILES = (
    "topk",
    "topk_sm80",
    "topk_sweep",
    "topk_options",
    "reduce_scan",
    "reduce_scan_sm80",
    "cub",
    "thrust",
    "segments",
    "select",
    "sort",
    "long_sort",
    *torch_tables.FILES,
    *sweep_tables.FILES,
)
PAGES = [ROOT / f"{name}.md" for name in ("README", "docs/benchmarks", "docs/dev/figures")]
MODULES = (tables, topk_tables, page_tables, sweep_tables, torch_tables)
TABLES = {make.__name__: make for module in MODULES for make in module.TABLES}


def fill(page: str, results: tables.Results) -> str:
    """Puts each table between `<!-- NAME -->` and `<!-- end -->`."""
    return re.sub(
        r"<!-- (\w+) -->\n.*?<!-- end -->",
        lambda found: f"<!-- {found[1]} -->\n{TABLES[found[1]](results)}\n<!-- end -->",
        page,
        flags=re.DOTALL,
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/report", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a table is out of date")
    check = parser.parse_args().check

    try:
        results = {name: read(ROOT / f"benchmarks/results/{name}.csv") for name in FILES}
        pages = {path: path.read_text(encoding="utf-8") for path in PAGES}
        filled = {path: fill(page, results) for path, page in pages.items()}
    except (OSError, ValueError) as error:
        sys.exit(f"{parser.prog}: {error}")
    if check:
        stale = [path for path in PAGES if filled[path] != pages[path]]
        sys.exit(f"{stale[0]} is out of date: run python3 {parser.prog}" if stale else None)

    import plots  # Here, since a check needs no matplotlib.

    plots.draw(results, ROOT / "docs/plots")
    for path, page in filled.items():
        path.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
