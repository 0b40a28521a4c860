#!/usr/bin/env python3
"""Times `archpolicy inspect` beside `cuobjdump -lelf -lptx` on one file, and checks that they list the same images.

cuobjdump reads the fatbin sections alone, so the images that the file keeps as its own data are counted apart.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def run(command: list[str]) -> Run:
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdout=output)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            sys.exit(f"{' '.join(command)} gave exit {child.returncode}")
        output.seek(0)
        return Run(seconds, usage.ru_maxrss * 1024 / 1e6, output.read())


def images_in(output: str) -> Counter[tuple[str, str]]:
    """How many images there are of each kind and SM, from any of the three outputs."""
    if output.startswith("{"):
        rows = [(each["kind"], each["target"], each["count"]) for each in json.loads(output)["files"][0]["images"]]
    else:
        rows = re.findall(r"^  (cubin|ptx) +(\w+) +(\d+)", output, re.MULTILINE)
        rows += [(kind, target, 1) for target, kind in re.findall(r"\.sm_(\w+)\.(cubin|ptx)$", output, re.MULTILINE)]
    counts: Counter[tuple[str, str]] = Counter()
    for kind, target, count in rows:
        counts[kind, target.rstrip("af")] += int(count)
    return counts


def embedded_images(report: str) -> Counter[tuple[str, str]]:
    containers = [each for each in json.loads(report)["files"][0]["containers"] if each["role"] == "embedded"]
    return Counter((image["kind"], image["target"].rstrip("af")) for each in containers for image in each["images"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--archpolicy", default="archpolicy")
    parser.add_argument("--cuobjdump", default="cuobjdump")
    parser.add_argument("--repetitions", type=int, default=5)
    args = parser.parse_args()

    ours = [args.archpolicy, "inspect", args.file]
    commands = {
        "cuobjdump -lelf -lptx": [args.cuobjdump, "-lelf", "-lptx", args.file],
        "inspect": ours,
        "inspect --json": [*ours, "--json"],
        "inspect --gpu 9.0 --allow-partial": [*ours, "--gpu", "9.0", "--allow-partial"],
    }
    expected = images_in(run(commands["cuobjdump -lelf -lptx"]).output)
    embedded = embedded_images(run(commands["inspect --json"]).output)
    runs: dict[str, list[Run]] = {name: [] for name in commands}
    for _ in range(args.repetitions):
        for name, command in commands.items():
            result = run(command)
            listed = expected if command[0] == args.cuobjdump else expected + embedded
            if not expected or images_in(result.output) != listed:
                sys.exit(f"{name} lists other images than cuobjdump, or none")
            runs[name].append(result._replace(output=""))

    print(f"{sum(expected.values())} images in fatbin sections, and {sum(embedded.values())} kept as data")
    print(f"median of {args.repetitions}, file in the page cache")
    peer_seconds = statistics.median(each.seconds for each in runs["cuobjdump -lelf -lptx"])
    for name, results in runs.items():
        seconds = statistics.median(each.seconds for each in results)
        megabytes = max(each.megabytes for each in results)
        print(f"{name:36}{seconds:7.2f} s{peer_seconds / seconds:7.1f}x{megabytes:7.0f} MB")


if __name__ == "__main__":
    main()
