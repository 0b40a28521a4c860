"""Times archpolicy_torch's operators beside torch's in eager mode, on seeded shapes, and checks every result."""

import argparse
import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import archpolicy_torch
import torch
from timing import TYPE_NAMES, take_turns, write

OPERATORS = ("topk", "sort", "argsort", "cumsum", "unique", "segment_reduce")


@dataclass
class Case:
    data: torch.Tensor
    rows: int
    length: int
    k: int
    input: str
    arguments: tuple[Any, ...]
    options: dict[str, Any]


def log_uniform(source: random.Random, least: float, most: float) -> int:
    return int(least * ((most + 1) / least) ** source.random())


def make_data(source: random.Random, shape: tuple[int, ...], dtypes: list[torch.dtype]) -> torch.Tensor:
    dtype = source.choice(dtypes)
    if dtype.is_floating_point:
        return torch.randn(shape, device="cuda", dtype=dtype)
    return torch.randint(log_uniform(source, 16, 2**62), shape, device="cuda")


def draw(name: str, source: random.Random) -> Case:
    """It has 2^10 to 2^26 items. A fifth of the matrices have their rows as columns."""
    items = log_uniform(source, 2**10, 2**26)
    if name == "unique":
        data = make_data(source, (items,), [torch.int64, torch.int64, torch.float32])
        inverse, counts = source.random() < 0.5, source.random() < 0.5
        kind = "values" + " inverse" * inverse + " counts" * counts
        return Case(data, 1, items, 0, kind, (), {"return_inverse": inverse, "return_counts": counts})
    if name == "segment_reduce":
        count = log_uniform(source, 1, items / 2)
        cuts = torch.randint(items + 1, (count + 1,), device="cuda").sort().values
        cuts[0], cuts[-1] = 0, items
        reduce, form = source.choice(["sum", "sum", "mean", "max"]), source.choice(["offsets", "lengths"])
        data = make_data(source, (items,), [torch.float32])
        return Case(
            data, count, items, 0, f"{reduce} {form}", (reduce,), {form: cuts if form == "offsets" else cuts.diff()}
        )

    length = items if source.random() < 0.25 else log_uniform(source, 8, items)
    rows = items // length
    dim = 0 if rows > 1 and source.random() < 0.2 else -1
    shape = (rows, length) if dim == -1 else (length, rows)
    data = make_data(source, shape, [torch.float32, torch.float32, torch.bfloat16, torch.int64])
    k = log_uniform(source, 1, min(length, 4096)) if name == "topk" else 0
    return Case(data, rows, length, k, "rows" if dim == -1 else "columns", (k, dim) if k else (dim,), {})


def check(name: str, case: Case, ours: Any, theirs: Any) -> None:
    dim = case.arguments[-1] if case.arguments else 0
    if name == "topk":
        assert torch.equal(ours.values, theirs.values) and torch.equal(case.data.gather(dim, ours.indices), ours.values)
    elif name in ("sort", "argsort"):
        indices = ours.indices if name == "sort" else ours
        assert torch.equal(case.data.gather(dim, indices), case.data.sort(dim).values)
        assert name == "argsort" or torch.equal(ours.values, theirs.values)
    elif name == "cumsum" and case.data.is_floating_point():
        exact = case.data.double().cumsum(dim)
        error = torch.finfo(ours.dtype).eps * 64 * exact.abs().max() + (theirs - exact).abs().max()
        assert (ours - exact).abs().max() <= error
    else:
        error = 1e-4 * case.length**0.5 if name == "segment_reduce" else 0
        torch.testing.assert_close(ours, theirs, rtol=0, atol=error, equal_nan=True)


def run(seed: int, count: int) -> Iterator[tuple[object, ...]]:
    for name in OPERATORS:
        source = random.Random(f"{name} {seed}")
        for _ in range(count):
            case = draw(name, source)
            calls = [
                partial(getattr(module, name), case.data, *case.arguments, **case.options)
                for module in (archpolicy_torch, torch)
            ]
            check(name, case, calls[0](), calls[1]())
            ours, theirs, floor = take_turns([*calls, case.data.clone], 7 if case.data.numel() < 2**22 else 3)
            yield (
                name,
                TYPE_NAMES[case.data.dtype],
                case.rows,
                case.length,
                case.k,
                case.input,
                ours,
                "torch",
                theirs,
                floor,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path)
    parser.add_argument("--seed", type=int, default=103, help="the routes were fitted to lower seeds")
    parser.add_argument("--cases", type=int, default=200, help="for each operator")
    args = parser.parse_args()
    torch.manual_seed(args.seed)
    write(args.csv, run(args.seed, args.cases))


if __name__ == "__main__":
    main()
