"""The tables of reduce, scan and the drop-ins, and what all tables share."""

import math
from collections.abc import Iterable
from statistics import geometric_mean

from results import Case, where

Results = dict[str, list[Case]]
MIDDLE = (16, 18, 20, 22)
LARGEST = 1 << 28
THRUST_LENGTHS = (1000, 1 << 20, 1 << 27)
NAMES = {"sum": "sum", "repro_sum": "reproducible sum", "argmax": "argmax", "scan": "scan"}


def table(head: list[str], rows: Iterable[list[str]], labels: int = 1) -> str:
    rule = "|" + "---|" * labels + "--:|" * (len(head) - labels)
    lines = ["| " + " | ".join(cells) + " |" for cells in (head, *rows)]
    return "\n".join([lines[0], rule, *lines[1:]])


def us(time: float) -> str:
    return "" if math.isnan(time) else f"{time:.1f}" if time < 100 else f"{time:.0f}"


def count(items: int) -> str:
    return f"2^{items.bit_length() - 1}" if items >= 1 << 20 and items & (items - 1) == 0 else f"{items:,}"


def label(case: Case) -> list[str]:
    return [f"{case.rows:,} × {count(case.length)}", f"{case.k:,}"]


def kinds(cases: list[Case]) -> list[tuple[str, str]]:
    """Each algorithm with each of its types."""
    found = dict.fromkeys((case.algorithm, case.type) for case in cases)
    return [kind for algorithm in NAMES for kind in found if kind[0] == algorithm]


def middle(cases: list[Case]) -> list[Case]:
    return [where(cases, rows=1, length=1 << bits)[0] for bits in MIDDLE]


def reduce_scan(results: Results) -> str:
    rows = []
    for algorithm, item in kinds(results["reduce_scan"]):
        cases = where(results["reduce_scan"], algorithm=algorithm, type=item, rows=1)
        largest = where(cases, length=LARGEST)[0]
        pairs = [f"{us(case.ours)} / {us(case.peer())}" for case in (*middle(cases), largest)]
        gain = geometric_mean(case.gain for case in middle(cases))
        over = largest.ours / largest.floor
        rows.append([NAMES[algorithm], item, *pairs[:-1], f"{gain:.2f}", pairs[-1], f"{over:.2f}"])
    for algorithm in ("sum", "scan"):
        cases = where(results["reduce_scan"], algorithm=algorithm, rows=1)
        gain = geometric_mean(case.gain for case in cases if case.length in [1 << bits for bits in MIDDLE])
        rows.append([algorithm, "all five", *[""] * len(MIDDLE), f"**{gain:.2f}**", "", ""])
    return table(["", "Type", *(f"2^{bits}" for bits in MIDDLE), "Gain", "2^28", "Over floor"], rows, labels=2)


def near_power(length: int) -> str:
    bits = round(math.log2(length))
    return f"2^{bits}" + (f" {'+' if length > 1 << bits else '−'} 1" if length != 1 << bits else "")


def reduce_scan_range(results: Results) -> str:
    rows = []
    for algorithm, item in kinds(results["reduce_scan"]):
        row = [NAMES[algorithm], item]
        for name in ("reduce_scan", "reduce_scan_sm80"):
            cases = where(results[name], algorithm=algorithm, type=item, rows=1)
            worst = min(cases, key=lambda case: case.gain)
            mean = geometric_mean(case.gain for case in cases)
            row += [f"{mean:.2f}", f"{worst.gain:.2f} at {near_power(worst.length)}"]
        rows.append(row)
    return table(["", "Type", "Mean gain", "Least gain", "sm_80 code: mean", "sm_80 code: least"], rows, labels=2)


def batches(results: Results) -> str:
    rows = []
    for scan in where(results["reduce_scan"], algorithm="scan", type="f32"):
        if scan.rows > 1:
            sums = [case for case in where(results["reduce_scan"], shape=scan.shape) if case.algorithm == "sum"]
            times = [[us(case.ours), us(case.peer()), us(case.floor)] for case in (*sums, scan)]
            rows.append([label(scan)[0], *(times[0] if sums else [""] * 3), *times[-1]])
    return table(["Rows × length", "Sum", "CUB", "Floor", "Scan", "CUB", "Floor"], rows)


def in_middle(cases: list[Case]) -> list[Case]:
    return [case for case in cases if 1 << MIDDLE[0] <= case.length <= 1 << MIDDLE[-1]]


def gains(cases: list[Case]) -> str:
    """The geometric mean at middle lengths, the gain at the greatest length, and the least gain at any."""
    if not cases:
        return ""
    mean = geometric_mean(case.gain for case in in_middle(cases))
    longest = geometric_mean(case.gain for case in where(cases, length=max(case.length for case in cases)))
    return f"{mean:.2f} / {longest:.2f} ({min(case.gain for case in cases):.2f})"


def cub_table(head: str, groups: dict[str, list[Case]], algorithms: list[str]) -> str:
    rows = [
        [name, *(gains([case for case in cases if case.algorithm == f"cub_{each}"]) for each in algorithms)]
        for name, cases in groups.items()
    ]
    return table([head, *(each.capitalize() for each in algorithms)], rows)


def through_pointers(results: Results) -> list[Case]:
    return [case for case in results["cub"] if case.input in ("random", "sparse")]


def cub(results: Results) -> str:
    cases = through_pointers(results)
    groups = {case.type: where(cases, type=case.type) for case in cases}
    groups["all numbers"] = [case for case in cases if not case.type.startswith("struct")]
    return cub_table("Type", groups, ["sum", "max", "argmax", "scan", "sort"])


def cub_iterators(results: Results) -> str:
    plain = {case.input for case in through_pointers(results)}
    names = dict.fromkeys(case.input for case in results["cub"] if case.input not in plain)
    return cub_table("Iterator", {name: where(results["cub"], input=name) for name in names}, ["sum", "scan"])


def thrust(results: Results) -> str:
    rows = []
    for algorithm in dict.fromkeys(case.algorithm for case in results["thrust"] if "thrust" in case.peers):
        cases = where(results["thrust"], algorithm=algorithm)
        looped = where(cases, input="back_to_back")
        shown = [where(looped, length=length)[0] for length in THRUST_LENGTHS]
        short = min(case.gain for case in cases if case.length <= 1 << 20)
        pairs = [f"{us(case.ours)} / {us(case.peer())}" for case in shown]
        rows.append([algorithm, *pairs, f"{short:.2f}", f"{min(case.gain for case in cases):.2f}"])
    return table(["", *map(count, THRUST_LENGTHS), "Least gain to 2^20", "Least gain"], rows)


TABLES = (reduce_scan, reduce_scan_range, batches, cub, cub_iterators, thrust)
