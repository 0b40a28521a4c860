"""The benchmarks' CSV, read as cases."""

import csv
from dataclasses import dataclass, field
from pathlib import Path

COLUMNS = ("algorithm", "type", "rows", "length", "k", "input", "ours_us", "peer", "peer_us", "floor_us")


@dataclass
class Case:
    """One problem, and its time under each library."""

    algorithm: str
    type: str
    rows: int
    length: int
    k: int
    input: str
    ours: float
    floor: float
    peers: dict[str, float] = field(default_factory=dict)

    def peer(self, prefix: str = "") -> float:
        """The least time of the libraries whose names start so. Our own time on another input is no peer."""
        times = [us for name, us in self.peers.items() if name.startswith(prefix) and not name.startswith("ours")]
        return min(times, default=float("nan"))

    @property
    def gain(self) -> float:
        return self.peer() / self.ours

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.rows, self.length, self.k


def read(path: Path) -> list[Case]:
    cases: dict[tuple[str, ...], Case] = {}
    with path.open(newline="", encoding="utf-8-sig") as file:
        reader = csv.DictReader(file, skipinitialspace=True)
        if missing := [name for name in COLUMNS if name not in (reader.fieldnames or ())]:
            raise ValueError(f"{path} is not comma-separated with a column {missing[0]}")
        for row in reader:
            try:
                sizes = int(row["rows"]), int(row["length"]), int(row["k"])
                times = float(row["ours_us"]), float(row["floor_us"])
                case = Case(row["algorithm"], row["type"], *sizes, row["input"], *times)
                key = tuple(row[name] for name in COLUMNS[:6])
                cases.setdefault(key, case).peers[row["peer"]] = float(row["peer_us"])
            except (TypeError, ValueError) as error:
                raise ValueError(f"{path}, line {reader.line_num}: {error}") from error
    return list(cases.values())


def where(cases: list[Case], **wanted: object) -> list[Case]:
    """The cases with these values. It is an error if there is none."""
    found = [case for case in cases if all(getattr(case, name) == value for name, value in wanted.items())]
    if not found:
        raise ValueError(f"the results have no case with {wanted}")
    return found
