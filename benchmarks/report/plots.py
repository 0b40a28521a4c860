"""The plots of the README and of docs/benchmarks.md."""

from dataclasses import replace
from pathlib import Path

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, ScalarFormatter
from results import Case, where
from tables import LARGEST, Results, label, through_pointers
from topk_tables import both_forms, random_topk

OURS = {"label": "archpolicy", "color": "#0072b2", "marker": "o"}
PEERS = {
    "cub": {"label": "CUB", "color": "#d55e00", "marker": "s"},
    "flashinfer": {"label": "FlashInfer", "color": "#009e73", "marker": "^"},
    "torch": {"label": "PyTorch", "color": "#cc79a7", "marker": "D"},
    "sglang": {"label": "SGLang, indices alone", "color": "#e69f00", "marker": "v"},
    "deep_select": {"label": "DeepSelect", "color": "#56b4e9", "marker": "P"},
}
FLOOR = {"label": "floor", "color": "#555555", "linestyle": "--", "linewidth": 1}


def plain_ticks(axis: "mpl.axis.Axis", ticks: list[int]) -> None:
    axis.set_ticks(ticks)
    axis.set_major_formatter(ScalarFormatter())
    axis.set_minor_formatter(NullFormatter())


def over_floor(axes: Axes, title: str, cases: list[Case], names: list[str], ticks: list[int]) -> None:
    axes.axvline(1, **FLOOR)
    for peer, style in PEERS.items():
        axes.plot([case.peer(peer) / case.floor for case in cases], names, linestyle="", **style)
    axes.plot([case.ours / case.floor for case in cases], names, linestyle="", **OURS)
    axes.set(title=title, xscale="log", xlabel="time over the memory floor")
    plain_ticks(axes.xaxis, ticks)
    axes.invert_yaxis()
    axes.grid(axis="y", color="#e5e5e5")


def overview(results: Results) -> Figure:
    figure = Figure(figsize=(10, 5.6), layout="constrained")
    left, right = figure.subplots(1, 2, width_ratios=(3, 2))
    cases = random_topk(results["topk"])
    for_sglang = [both_forms(results["topk"], case)[1] for case in cases]
    cases = [replace(case, peers={**other.peers, **case.peers}) for case, other in zip(cases, for_sglang)]
    over_floor(left, "Top-k of f32, H200", cases, [", k = ".join(label(case)) for case in cases], [1, 2, 5, 10, 20])
    largest = where(results["reduce_scan"], length=LARGEST)
    cases = [case for algorithm in ("sum", "argmax", "scan") for case in where(largest, algorithm=algorithm)]
    over_floor(right, "2^28 items, H200", cases, [f"{case.algorithm} {case.type}" for case in cases], [1, 2, 3, 4])
    figure.legend(*left.get_legend_handles_labels(), loc="outside lower center", ncols=7, frameon=False)
    return figure


def lengths(results: Results) -> Figure:
    figure = Figure(figsize=(10, 3.2), layout="constrained")
    for axes, algorithm in zip(figure.subplots(1, 3), ("sum", "argmax", "scan")):
        cases = where(results["reduce_scan"], algorithm=algorithm, type="f32", rows=1)
        cases = [case for case in cases if case.length % 2 == 0]
        bits = [case.length.bit_length() - 1 for case in cases]
        axes.axhline(1, **FLOOR)
        axes.plot(bits, [case.peer() / case.floor for case in cases], markersize=3, **PEERS["cub"])
        axes.plot(bits, [case.ours / case.floor for case in cases], markersize=3, **OURS)
        axes.set(title=f"{algorithm} of f32", xlabel="log2 of the length", xticks=bits[::3])
    figure.axes[0].set_ylabel("time over the memory floor")
    figure.axes[0].legend(frameon=False)
    return figure


def gain_by_length(axes: Axes, title: str, lines: dict[str, list[Case]]) -> None:
    axes.axhline(1, color=FLOOR["color"], linestyle="--", linewidth=1)
    for (name, cases), style in zip(lines.items(), (OURS, *PEERS.values())):
        points = [case.length for case in cases], [case.gain for case in cases]
        axes.plot(*points, markersize=3, label=name, color=style["color"], marker=style["marker"])
    axes.set(title=title, xlabel="items", xscale="log", ylim=(0, None))
    axes.legend(frameon=False, ncols=2, loc="lower center")


def drop_in(results: Results) -> Figure:
    figure = Figure(figsize=(10, 3.2), layout="constrained")
    scan, total, thrust = figure.subplots(1, 3)
    for axes, algorithm, title in (
        (scan, "cub_scan", "DeviceScan::InclusiveSum"),
        (total, "cub_sum", "DeviceReduce::Sum"),
    ):
        cases = where(through_pointers(results), algorithm=algorithm)
        gain_by_length(axes, title, {item: where(cases, type=item) for item in ("i32", "f64", "f16", "i8")})
    looped = where(results["thrust"], input="back_to_back")
    names = "reduce", "count_if", "max_element", "inclusive_scan"
    gain_by_length(thrust, "Thrust, i32, wall time", {name: where(looped, algorithm=name) for name in names})
    scan.set_ylabel("speed over stock CCCL")
    return figure


def pytorch(results: Results) -> Figure:
    figure = Figure(figsize=(10, 5.2), layout="constrained")
    names = dict.fromkeys(case.algorithm for case in results["torch_operators"])
    for axes, name in zip(figure.subplots(2, 3, sharex=True, sharey=True).flat, names):
        cases = where(results["torch_operators"], algorithm=name)
        items = [case.length * (1 if name == "segment_reduce" else case.rows) for case in cases]
        axes.axhline(1, **FLOOR)
        axes.plot(items, [case.gain for case in cases], linestyle="", markersize=2.5, **OURS)
        axes.set(title=name, xscale="log", yscale="log")
        axes.yaxis.set_major_formatter("{x:g}")
    figure.supxlabel("items", size=9)
    figure.supylabel("speed over PyTorch", size=9)
    return figure


def draw(results: Results, folder: Path) -> None:
    # With no date and a fixed salt, the same results give the same bytes.
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "archpolicy", "font.size": 9}):
        for plot in (overview, lengths, drop_in, pytorch):
            plot(results).savefig(folder / f"{plot.__name__}.svg", metadata={"Date": None, "Creator": None})
