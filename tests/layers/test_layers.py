"""The structure of the headers: includes go only downwards, and each kind of code has one place."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADERS = {
    str(path.relative_to(ROOT / root / "archpolicy")): path.read_text(encoding="utf-8")
    for root in ("include", "kernels")
    for path in (ROOT / root / "archpolicy").rglob("*.*")
}

# A header belongs to the part that its folder, or else its own name, gives. The parts of one line are a layer.
LAYERS = [
    ["version"],
    ["core"],
    ["arch"],
    ["runtime"],
    ["status"],
    ["policy"],
    ["dispatch"],
    ["tunings"],
    ["primitives"],
    ["common"],
    ["reduce", "scan", "select", "by_key", "sort", "topk", "sample"],
    ["algorithms"],
    ["routes"],
    ["cub", "thrust"],
]
HEIGHT = {part: height for height, layer in enumerate(LAYERS) for part in layer}
ALGORITHMS = LAYERS[HEIGHT["reduce"]]
# These stand beside the layers, each on the one given.
BESIDE = {"tune": "dispatch", "jit": "runtime"}


def part_of(header):
    return re.split(r"[/.]", header)[0]


def code_of(header):
    return re.sub(r"//.*", "", HEADERS[header])


def includes_of(header):
    """Without those that only NVRTC sees."""
    code = re.sub(r"(#if ARCHPOLICY_DETAIL_HAS_HOST\n(?:#include.*\n)*)#else\n(#include.*\n)*", r"\1", code_of(header))
    return re.findall(r'^\s*#\s*include\s*[<"](.*)[>"]', code, re.MULTILINE)


def ours(header):
    return [name.removeprefix("archpolicy/") for name in includes_of(header) if name.startswith("archpolicy/")]


def closure(header):
    """Our headers that it brings in, and the others that those include."""
    seen, waiting = set(), [header]
    while waiting:
        if (each := waiting.pop()) not in seen:
            seen.add(each)
            waiting += ours(each)
    return seen | {name for each in seen for name in includes_of(each) if not name.startswith("archpolicy/")}


def may_include(header, included):
    user, used = part_of(header), part_of(included)
    if user == used or (header, included) == ("cub/tune.cuh", "tune.cuh"):
        return True
    if used in BESIDE:
        return False
    return HEIGHT[used] <= HEIGHT[BESIDE[user]] if user in BESIDE else HEIGHT[used] < HEIGHT[user]


class Layers(unittest.TestCase):
    def test_includes_go_downwards(self):
        edges = [(header, included) for header in HEADERS for included in ours(header)]
        self.assertGreater(len(edges), 200)
        self.assertEqual([edge for edge in edges if not may_include(*edge)], [])
        self.assertFalse(may_include("scan/scanner.cuh", "reduce/share.cuh"))
        self.assertFalse(may_include("policy/rows.cuh", "dispatch/plan.cuh"))

    def test_primitives_need_no_host_runtime(self):
        for header in HEADERS:
            if header.startswith("primitives/"):
                self.assertFalse([name for name in closure(header) if name.startswith("runtime/")], header)

    def test_algorithms_hold_no_ptx_and_need_no_cccl(self):
        headers = [header for header in HEADERS if part_of(header) in ALGORITHMS]
        self.assertGreater(len(headers), 30)
        for header in headers:
            self.assertNotRegex(code_of(header), r"\b(asm|__asm__)\b", header)
            self.assertFalse([name for name in closure(header) if re.match("(cub|thrust|cuda)/", name)], header)

    def test_only_core_reads_the_compilers_macros(self):
        macros = r"\b(__CUDA_ARCH\w*|__CUDACC\w*|__NVCC\w*|_MSC_VER|_WIN32|__clang__|__GNUC__)\b"
        self.assertEqual([header for header in HEADERS if re.search(macros, code_of(header))], ["core/compiler.hpp"])

    def test_all_is_in_the_release_namespace(self):
        outside = [header for header in HEADERS if re.search(r"\bnamespace archpolicy\b", code_of(header))]
        self.assertEqual(outside, ["version.hpp"])


if __name__ == "__main__":
    unittest.main()
