"""The tables of the sweep of every routed call."""

from dataclasses import dataclass
from statistics import geometric_mean

from results import Case
from tables import Results, table

CALLS = {
    "reduce": "Reduce",
    "arg_reduce": "Argmin, argmax",
    "row_reduce": "Reduce of rows",
    "scan": "Scan",
    "select": "Select, partition, unique",
    "encode": "Run-length encode",
    "reduce_by_key": "Reduce by key",
    "scan_by_key": "Scan by key",
    "sort": "Radix sort",
    "merge_sort": "Merge sort",
    "zipped_sort": "Sort with zipped values",
    "segment_reduce": "Segmented reduce",
    "segment_scan": "Segmented scan",
    "segment_sort": "Segmented sort",
    "topk": "Top-k",
}
SETTINGS = {
    "sweep_green": "H200, 16 SMs",
    "sweep_T4": "As a T4",
    "sweep_A100": "As an A100",
    "sweep_A10": "As an A10",
    "sweep_RTX4090": "As an RTX 4090",
}
FILES = ("sweep", *SETTINGS)


@dataclass
class Problem:
    """One case of the sweep, with its times in each mode."""

    modes: list[Case]

    @property
    def gain(self) -> float:
        return geometric_mean(mode.gain for mode in self.modes)

    @property
    def is_ours(self) -> bool:
        return self.modes[0].k == 1

    @property
    def loses(self) -> bool:
        return any(mode.ours > max(1.1 * mode.peer(), mode.peer() + 1.5) for mode in self.modes)


def problems(cases: list[Case], call: str = "") -> list[Problem]:
    found: dict[tuple[object, ...], Problem] = {}
    for case in cases:
        if not call or case.algorithm.partition("/")[0] == call:
            key = (case.algorithm, case.type, case.shape, case.input.partition("/")[0])
            found.setdefault(key, Problem([])).modes.append(case)
    return list(found.values())


def mean_gain(some: list[Problem]) -> str:
    return f"{geometric_mean(problem.gain for problem in some):.2f}"


def share_lost(some: list[Problem]) -> str:
    return f"{sum(problem.loses for problem in some) / len(some):.1%}"


def extremes(some: list[Problem]) -> list[str]:
    gains = [problem.gain for problem in some]
    return [f"{max(gains):.{2 if max(gains) < 10 else 0}f}", f"{min(gains):.2f}"]


def sweep(results: Results) -> str:
    rows = []
    for call, name in CALLS.items():
        some = problems(results["sweep"], call)
        ours = f"{sum(problem.is_ours for problem in some) / len(some):.0%}"
        over_floor = geometric_mean(problem.modes[0].ours / problem.modes[0].floor for problem in some)
        rows.append(
            [name, str(len(some)), ours, mean_gain(some), *extremes(some), share_lost(some), f"{over_floor:.2f}"]
        )
    return table(["", "Cases", "On our kernel", "Mean gain", "Best", "Worst", "Cases lost", "Cold, over floor"], rows)


def sweep_headlines(results: Results) -> str:
    calls = {name: problems(results["sweep"], call) for call, name in CALLS.items()}
    rows = [[name, mean_gain(some), *extremes(some), share_lost(some)] for name, some in calls.items()]
    return table(["Speed over stock CCCL 3.6, on an H200", "Mean", "Best", "Worst", "Cases lost"], rows)


def sweep_settings(results: Results) -> str:
    rows = []
    for call, name in CALLS.items():
        each = [problems(results[file], call) for file in SETTINGS]
        rows.append([name, *(f"{mean_gain(some)} ({share_lost(some)})" for some in each)])
    return table(["", *SETTINGS.values()], rows)


TABLES = (sweep, sweep_headlines, sweep_settings)
