"""The tables of segments, select and sort."""

from statistics import geometric_mean

from results import Case, where
from tables import Results, count, label, table, us

SEGMENT_ITEMS = 1 << 26
ITEM_BYTES = {"i8": 1, "i32": 4, "i64": 8}
SORT_RANGES = {
    "2^10 to 2^19": (1 << 10, 1 << 19),
    "To 2^21": ((1 << 19) + 1, 1 << 21),
    "2^23 to 2^28": (1 << 23, 1 << 28),
}
LONG_SORTS = {
    ("radix_sort", "u64"): "`DeviceRadixSort`, u64",
    ("radix_sort", "u64+u32"): "`DeviceRadixSort`, u64+u32",
    ("comparator", "struct16"): "Thrust, 16-byte structs by a comparator",
    ("comparator", "u64+u32"): "Thrust, u64+u32 by a comparator",
    ("comparator", "u64+20 bytes"): "Thrust, u64 and 20 bytes by a comparator",
    ("comparator", "index"): "Thrust, indices by a look-up",
    ("zip", "two i32"): "Thrust, two zipped i32 keys",
    ("zip", "i32+36 bytes"): "Thrust, 36 bytes of zipped values",
    ("topk_sorted", "f32"): "`topk`, a sorted quarter of f32",
}
LONG_INPUTS = {
    "Skewed": ("zipf", "16 distinct", "64 copies", "below 2^20", "sorted", "equal"),
    "Tile and depth": ("tile and depth",),
    "Hostile": ("clusters of 12", "clusters of 100", "nested clusters", "any magnitude", "periodic", "rare high bits"),
}


def mean_gain(cases: list[Case]) -> str:
    return f"{geometric_mean(case.gain for case in cases):.2f}" if cases else ""


def mean_and_least(cases: list[Case]) -> str:
    return f"{mean_gain(cases)} ({min(case.gain for case in cases):.2f})" if cases else ""


def span(values: list[float]) -> str:
    return f"{min(values):.2f} to {max(values):.2f}"


def segments(results: Results) -> str:
    cases = where(results["segments"], type="f32", length=SEGMENT_ITEMS)
    rows = []
    for total in where(cases, algorithm="segment_sum"):
        spread, _, mean = total.input.replace("power", "power-law").partition("_")
        row = [f"{spread}, {int(mean):,}" if mean else spread]
        for case in (total, *where(cases, algorithm="segment_scan", input=total.input)):
            row += [us(case.ours), us(case.peer()), f"{case.ours / case.floor:.2f}"]
        rows.append(row)
    return table(["Lengths, mean", "Sum", "CUB", "Over floor", "Scan", "CUB", "Over floor"], rows)


def segments_by_size(results: Results) -> str:
    cases = results["segments"]
    sizes = [1 << bits for bits in (12, 16, 20, 22, 26)]
    rows = []
    for algorithm, item in dict.fromkeys((case.algorithm, case.type) for case in cases):
        alike = where(cases, algorithm=algorithm, type=item)
        cells = [mean_and_least([case for case in alike if 0.9 * size < case.length <= size]) for size in sizes]
        rows.append([algorithm.removeprefix("segment_").replace("_", " "), item, *cells])
    return table(["", "Type", *map(count, sizes)], rows, labels=2)


def select(results: Results) -> str:
    cases = [case for case in results["select"] if case.input.startswith(("kept_", "runs_"))]
    rows = []
    for algorithm in dict.fromkeys(case.algorithm for case in cases):
        for item in dict.fromkeys(case.type for case in where(cases, algorithm=algorithm)):
            alike = where(cases, algorithm=algorithm, type=item)
            large = [case for case in alike if case.length * ITEM_BYTES[item] >= 1 << 28]
            short = mean_gain([case for case in alike if case.length <= 1 << 22])
            gains, over = [case.gain for case in large], [case.ours / case.floor for case in large]
            least = min(case.gain for case in alike)
            rows.append([algorithm.replace("_", " "), item, short, span(gains), span(over), f"{least:.2f}"])
    return table(["", "Type", "Gain to 2^22", "Large: gain", "Large: over floor", "Least gain"], rows, labels=2)


def key_bits(case: Case) -> int:
    return int(case.type.split("+")[0][1:])


def sort_arrays(results: Results) -> str:
    cases = [case for case in where(results["sort"], algorithm="sort") if case.k == key_bits(case)]
    rows = []
    for item in dict.fromkeys(case.type for case in cases):
        alike = where(cases, type=item)
        random = where(alike, input="random")
        means = [
            mean_gain([case for case in random if low <= case.length <= high]) for low, high in SORT_RANGES.values()
        ]
        narrow = mean_gain([case for case in alike if case.input == "below 2^20" and case.length >= 1 << 22])
        rows.append([item, *means, narrow, f"{min(case.gain for case in alike):.2f}"])
    return table(["Key + value", *SORT_RANGES, "Narrow keys", "Least gain"], rows)


def sort_segments(results: Results) -> str:
    cases = where(results["sort"], algorithm="segments")
    sizes = [1 << bits for bits in (10, 13, 16, 19, 22, 26)]
    rows = []
    for item in dict.fromkeys(case.type for case in cases):
        alike = where(cases, type=item)
        rows.append(
            [item, *(mean_and_least([case for case in alike if size <= case.length < 2 * size]) for size in sizes)]
        )
    return table(["Key + value", *map(count, sizes)], rows)


def sort_rows(results: Results) -> str:
    rows = [
        [label(case)[0], *map(us, (case.ours, case.peer("cub"), case.peer("torch"))), f"{case.gain:.2f}"]
        for case in where(results["sort"], algorithm="rows")
    ]
    return table(["Rows × length", "Ours", "CUB", "`torch.sort`", "Gain"], rows)


def long_sorts(results: Results) -> str:
    rows = []
    for (algorithm, item), name in LONG_SORTS.items():
        cases = where(results["long_sort"], algorithm=algorithm, type=item)
        random = where(cases, input="random")
        groups = [[case for case in cases if case.input in inputs] for inputs in LONG_INPUTS.values()]
        over_floor = geometric_mean(case.ours / case.floor for case in random)
        rows.append([name, *map(mean_and_least, (random, *groups)), f"{over_floor:.1f}"])
    return table(["", "Random", *LONG_INPUTS, "Random, over floor"], rows)


TABLES = (segments, segments_by_size, select, sort_arrays, sort_segments, sort_rows, long_sorts)
