"""The tables of the sampler and of the operators for PyTorch."""

from statistics import geometric_mean

from page_tables import mean_and_least, mean_gain
from results import where
from tables import Results, table

FILES = ("sampling", "torch_operators", "generation")
SAMPLED_ROWS = (1, 8, 64, 256, 1024)


def sampling(results: Results) -> str:
    rows = []
    for name, k in dict.fromkeys((case.algorithm, case.k) for case in results["sampling"]):
        cases = where(results["sampling"], algorithm=name, k=k)
        groups = [*(where(cases, rows=count) for count in SAMPLED_ROWS), where(cases, input="gpt2")]
        over_floor = geometric_mean(case.ours / case.floor for case in where(cases, rows=SAMPLED_ROWS[-1]))
        label = f"k = {k:,}, then top-p" if k else name
        rows.append([label, *map(mean_gain, groups), mean_and_least(cases), f"{over_floor:.2f}"])
    heads = [f"{count:,} row{'s' if count > 1 else ''}" for count in SAMPLED_ROWS]
    return table(["", *heads, "GPT-2", "All", f"{heads[-1]}, over floor"], rows)


def torch_operators(results: Results) -> str:
    rows = []
    for name in dict.fromkeys(case.algorithm for case in results["torch_operators"]):
        cases = where(results["torch_operators"], algorithm=name)
        gains = [case.gain for case in cases]
        lost = sum(case.ours > max(1.1 * case.peer(), case.peer() + 3) for case in cases) / len(cases)
        rows.append([f"`{name}`", mean_gain(cases), f"{max(gains):.1f}", f"{min(gains):.2f}", f"{lost:.1%}"])
    return table(["", "Mean gain", "Best", "Worst", "Cases lost"], rows)


def generation(results: Results) -> str:
    rows = []
    for count, k in dict.fromkeys((case.rows, case.k) for case in results["generation"]):
        eager, graph = (where(results["generation"], rows=count, k=k, input=mode)[0] for mode in ("eager", "graph"))
        times = [eager.peer(), eager.ours, graph.peer(), graph.ours, graph.floor]
        rows.append([str(count), str(k or "none"), *(f"{count * 1e6 / time:,.0f}" for time in times)])
    return table(["Sequences", "Top-k", "Eager: torch", "Ours", "Graph: torch", "Ours", "`argmax`"], rows)


TABLES = (sampling, torch_operators, generation)
