"""The tables of docs/benchmarks.md."""

import math
import re
from collections.abc import Iterable
from statistics import geometric_mean

from results import Case, where

Results = dict[str, list[Case]]
MIDDLE = (16, 18, 20, 22)
LARGEST = 1 << 28
NAMES = {"sum": "sum", "repro_sum": "reproducible sum", "argmax": "argmax", "scan": "scan"}
PATTERNS = ("ascending", "descending", "all_equal", "few_distinct", "mostly_neg_inf")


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


def random_topk(cases: list[Case]) -> list[Case]:
    return where(cases, algorithm="topk", type="f32", input="random")


def topk(results: Results) -> str:
    cases = random_topk(results["topk"])
    rows = []
    for case in cases:
        times = case.ours, case.peer("cub"), case.peer("flashinfer"), case.peer("torch"), case.floor
        rows.append([*label(case), *map(us, times), f"{case.gain:.2f}", f"{case.ours / case.floor:.2f}"])
    rows.append(["geometric mean", *[""] * 6, f"**{geometric_mean(case.gain for case in cases):.2f}**", ""])
    return table(["Rows × length", "k", "Ours", "CUB", "FlashInfer", "PyTorch", "Floor", "Gain", "Over floor"], rows)


def topk_variants(results: Results) -> str:
    rows = []
    for case in random_topk(results["topk"]):
        alike = where(results["topk"], shape=case.shape)
        ordered = where(alike, algorithm="topk_sorted")[0]
        portable = where(random_topk(results["topk_sm80"]), shape=case.shape)[0]
        pattern = max(each.ours for each in alike if each.input in PATTERNS) / case.ours
        hostile = "".join(f"{each.ours / case.ours:.1f}" for each in alike if each.input == "hostile")
        times = ordered.ours, ordered.peer(), where(alike, type="bf16")[0].ours, portable.ours
        rows.append([*label(case), *map(us, times), f"{portable.gain:.2f}", f"{pattern:.1f}", hostile])
    mean = geometric_mean(case.gain for case in random_topk(results["topk_sm80"]))
    rows.append(["geometric mean", *[""] * 5, f"**{mean:.2f}**", "", ""])
    head = [
        "Rows × length",
        "k",
        "Sorted",
        "Best peer, sorted",
        "bf16",
        "sm_80 code",
        "Its gain",
        "Patterns",
        "Hostile",
    ]
    return table(head, rows)


def topk_logits(results: Results) -> str:
    rows = [
        [*label(case), us(case.ours), us(case.peers["ours_random"]), us(case.peer())]
        for case in where(results["topk"], input="gpt2")
    ]
    return table(["Rows × length", "k", "Ours", "Ours on random data", "Best peer"], rows)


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
    for total in where(results["reduce_scan"], algorithm="sum"):
        if total.rows > 1:
            scan = where(results["reduce_scan"], algorithm="scan", shape=total.shape)[0]
            times = total.ours, total.peer(), total.floor, scan.ours, scan.peer(), scan.floor
            rows.append([label(total)[0], *map(us, times)])
    return table(["Rows × length", "Sum", "CUB", "Floor", "Scan", "CUB", "Floor"], rows)


def cub(results: Results) -> str:
    algorithms = {"cub_sum": "Sum", "cub_argmax": "Argmax", "cub_scan": "Scan", "cub_sort": "Sort"}
    rows = []
    for item in dict.fromkeys(case.type for case in results["cub"]):
        row = [item]
        for algorithm in algorithms:
            cases = where(results["cub"], algorithm=algorithm, type=item)
            row.append(f"{where(cases, length=LARGEST)[0].gain:.2f} ({min(case.gain for case in cases):.2f})")
        rows.append(row)
    return table(["Type", *algorithms.values()], rows)


TABLES = {
    make.__name__: make for make in (topk, topk_variants, topk_logits, reduce_scan, reduce_scan_range, batches, cub)
}


def fill(page: str, results: Results) -> str:
    """Puts each table between `<!-- NAME -->` and `<!-- end -->`."""
    return re.sub(
        r"<!-- (\w+) -->\n.*?<!-- end -->",
        lambda found: f"<!-- {found[1]} -->\n{TABLES[found[1]](results)}\n<!-- end -->",
        page,
        flags=re.DOTALL,
    )
