"""Each list that the manual and the examples offer for shipping runs on every GPU from its oldest entry on."""

import re
import unittest
from pathlib import Path

from test_lists import Result

ROOT = Path(__file__).resolve().parents[2]
PLACES = ("README.md", "docs/*.md", "examples/**/*", "python/**/*.py", "ports/**/*", "cmake/**/*.cmake")
ENTRY = r"(?:\d+\.\d[af]?(?:\+PTX)?|\d+[af]?-(?:real|virtual)|(?:sm|compute)_\d+[af]?)"
# A list follows the name of a setting, or is all of a quoted string. GPUs after --gpu are nothing that is built.
LIST = re.compile(
    rf"""(?: (?:ARCHITECTURES|ARCH_LIST) [=\ ] "? (?P<set> (?:{ENTRY}|\d+[af]?) (?:[\ ;,]+(?:{ENTRY}|\d+[af]?))* ) "?
           | (?<!--gpu[=\ ]) " (?P<quoted> {ENTRY} (?:[\ ;,]+{ENTRY})* ) \\? " )
         (?: [^)\n]*? PTX [=\ ] (?P<ptx> newest|all|none) )?""",
    re.VERBOSE,
)


def lists_in(text):
    """Each list with its PTX option. A single target without +PTX is a build for one card, and is not shipped."""
    found = [(match["set"] or match["quoted"], match["ptx"] or "listed") for match in LIST.finditer(text)]
    return [(entries, ptx) for entries, ptx in found if re.search(r"[ ;,+]", entries)]


def gaps(entries, ptx):
    """The GPUs that the list leaves out, of those that are newer than the oldest that it serves."""
    report = Result(entries, PTX=ptx).report
    native, jit, left_out = re.search(r"GPUs: native (.*), by JIT (.*), left out (.*)", report).groups()
    oldest = min(map(float, re.findall(r"[\d.]+", f"{native} {jit}")))
    return [gpu for gpu in re.findall(r"[\d.]+", left_out) if float(gpu) > oldest]


class Shipping(unittest.TestCase):
    def test_every_list_runs_from_its_oldest_entry_on(self):
        pages = set()
        for path in sorted(path for place in PLACES for path in ROOT.glob(place) if path.is_file()):
            page = path.relative_to(ROOT).as_posix()
            for entries, ptx in lists_in(path.read_text(encoding="utf-8", errors="replace")):
                pages.add(page)
                with self.subTest(page=page, list=entries, ptx=ptx):
                    self.assertEqual(gaps(entries, ptx), [])
        self.assertLessEqual({"docs/architectures.md", "docs/install.md", "ports/archpolicy/usage"}, pages)
        self.assertLessEqual({"examples", "python"}, {page.split("/")[0] for page in pages})

    def test_a_list_with_a_gap_is_noticed_however_it_is_given(self):
        for text, gap in {
            'archpolicy.gencode("8.0 9.0a+PTX")': "10.0",
            'TORCH_CUDA_ARCH_LIST="8.0 9.0a 12.0+PTX" cmake': "11.0",
            'archpolicy_target_architectures(a ARCHITECTURES "8.0+PTX 12.0" PTX newest)': "9.0",
            "archpolicy_target_architectures(a ARCHITECTURES 80-real 90)": "8.7",
            'cmake -DCMAKE_CUDA_ARCHITECTURES="80-real;90a"': "12.1",
            "cmake -DSOFTMAX_ARCHITECTURES=9.0a+PTX": "10.0",
        }.items():
            with self.subTest(text):
                (found,) = lists_in(text)
                self.assertIn(gap, gaps(*found))


if __name__ == "__main__":
    unittest.main()
