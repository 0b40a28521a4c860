"""The tables of top-k."""

from statistics import geometric_mean

from results import Case, where
from tables import Results, count, label, table, us

PATTERNS = ("ascending", "descending", "all_equal", "few_distinct", "mostly_neg_inf")
NANS = ("nan_1", "nan_10", "all_nan")
LENGTH_BANDS = (8, 64, 1024, 16384, 1 << 20, 1 << 29)
SHORT_K = 256


def random_topk(cases: list[Case]) -> list[Case]:
    return where(cases, algorithm="topk", type="f32", input="random")


def over_floor(case: Case) -> float:
    return case.ours / case.floor


def both_forms(cases: list[Case], of: Case) -> tuple[Case, Case]:
    """The same problem with values and indices, and with indices alone."""
    pairs, indices = (
        where(cases, algorithm=name, type=of.type, shape=of.shape, input="random")[0]
        for name in ("topk", "topk_indices")
    )
    return pairs, indices


def least_gain(cases: list[Case], of: Case) -> float:
    return min(form.gain for form in both_forms(cases, of) if set(form.peers) != {"floor"})


def topk(results: Results) -> str:
    cases = results["topk"]
    rows = []
    for case in random_topk(cases):
        indices = both_forms(cases, case)[1]
        times = (
            case.ours,
            *(case.peer(name) for name in ("cub", "flashinfer", "torch", "deep_select")),
            indices.ours,
            *(indices.peer(name) for name in ("sglang", "deep_select")),
            case.floor,
        )
        rows.append([*label(case), *map(us, times), f"{least_gain(cases, case):.2f}"])
    mean = geometric_mean(least_gain(cases, case) for case in random_topk(cases))
    rows.append(["geometric mean", *[""] * 10, f"**{mean:.2f}**"])
    pairs = "Ours", "CUB", "FlashInfer", "PyTorch", "DeepSelect"
    return table(["Rows × length", "k", *pairs, "Indices: ours", "SGLang", "DeepSelect", "Floor", "Gain"], rows)


def slowest_of(cases: list[Case], inputs: tuple[str, ...]) -> str:
    """Our greatest time on these inputs, over that on random ones."""
    ratios = [case.ours / case.peers["ours_random"] for case in cases if case.input in inputs]
    return f"{max(ratios):.1f}" if ratios else ""


def topk_variants(results: Results) -> str:
    cases, portable = results["topk"], results["topk_sm80"]
    rows = []
    for case in random_topk(cases):
        alike = where(cases, shape=case.shape, type="f32")
        ordered = where(alike, algorithm="topk_sorted")[0]
        slowest = [slowest_of(alike, inputs) for inputs in (PATTERNS, NANS, ("hostile",))]
        older = where(random_topk(portable), shape=case.shape)[0]
        rows.append(
            [
                *label(case),
                us(ordered.ours),
                us(ordered.peer()),
                *slowest,
                us(older.ours),
                f"{least_gain(portable, older):.2f}",
            ]
        )
    mean = geometric_mean(least_gain(portable, case) for case in random_topk(portable))
    rows.append(["geometric mean", *[""] * 7, f"**{mean:.2f}**"])
    head = "Sorted", "Best peer, sorted", "Patterns", "NaN", "Hostile", "sm_80 code", "Its gain"
    return table(["Rows × length", "k", *head], rows)


def topk_bf16(results: Results) -> str:
    rows = []
    for case in where(results["topk"], algorithm="topk", type="bf16"):
        indices = both_forms(results["topk"], case)[1]
        times = case.ours, case.peer("deep_select"), indices.ours, indices.peer("deep_select"), indices.peer("sglang")
        rows.append([label(case)[0], *map(us, (*times, case.floor))])
    return table(["Rows × length", "Ours", "DeepSelect", "Indices: ours", "DeepSelect", "SGLang", "Floor"], rows)


def topk_logits(results: Results) -> str:
    rows = [
        [*label(case), us(case.ours), us(case.peers["ours_random"]), us(case.peer())]
        for case in where(results["topk"], input="gpt2")
    ]
    return table(["Rows × length", "k", "Ours", "Ours on random data", "Best peer"], rows)


def mean_and_worst(cases: list[Case]) -> str:
    ratios = [over_floor(case) for case in cases]
    return f"{geometric_mean(ratios):.2f} ({max(ratios):.2f})"


def topk_sweep(results: Results) -> str:
    bands = {f"from {count(low)}": (low, high) for low, high in zip(LENGTH_BANDS, LENGTH_BANDS[1:])}
    rows = []
    for name, (low, high) in {**bands, "all": (0, LENGTH_BANDS[-1])}.items():
        cases = [case for case in results["topk_sweep"] if low <= case.length < high]
        unsorted = where(cases, algorithm="topk")
        groups = (
            unsorted,
            [case for case in unsorted if 16 * case.k >= case.length],
            [case for case in where(cases, algorithm="topk_sorted") if case.k <= SHORT_K],
        )
        over_cub = min(case.peer("cub") / case.ours for case in cases if "cub" in case.peers)
        over_torch = min(case.peer("torch") / case.ours for case in cases)
        rows.append([name, str(len(unsorted)), *map(mean_and_worst, groups), f"{over_cub:.2f}", f"{over_torch:.2f}"])
    head = "Unsorted", "Of those, k from 1/16 of the row", "Sorted, k to 256", "Least gain: CUB", "PyTorch"
    return table(["Length", "Shapes", *head], rows)


def topk_options(results: Results) -> str:
    cases = where(results["topk_options"], algorithm="topk_option")
    rows = []
    for option in dict.fromkeys(case.input for case in cases):
        own = where(cases, input=option)
        worst = min(own, key=lambda case: case.gain)
        mean = geometric_mean(1 / case.gain for case in own)
        rows.append([option.replace("_", " "), f"{mean:.2f}", f"{1 / worst.gain:.2f}", ", k = ".join(label(worst))])
    return table(["Option", "Mean", "Worst", "At"], rows)


def topk_ragged(results: Results) -> str:
    rows = []
    for case in where(results["topk_options"], algorithm="topk_segments"):
        by_lengths = [
            each for each in where(results["topk_options"], shape=case.shape) if each.algorithm == "topk_lengths"
        ]
        times = [f"{us(each.ours)} ({over_floor(each):.1f})" for each in (case, *by_lengths)]
        rows.append([case.input.replace("_", " "), *label(case), *times, *[""] * (2 - len(times))])
    return table(["Lengths", "Rows × longest", "k", "As segments", "With `lengths`"], rows)


TABLES = (topk, topk_variants, topk_bf16, topk_logits, topk_sweep, topk_options, topk_ragged)
