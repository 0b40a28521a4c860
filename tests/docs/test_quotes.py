"""The manual's code is in files that CI builds, and its links lead somewhere.

A block is looked for in the file whose link ends the line before it, or else in the usual places. A line of `...`
stands for code that is left out. Comments and spacing do not count.
"""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
USUAL = [ROOT / "examples/hello.cu", *(ROOT / "tests/docs/project").iterdir()]
BLOCK = re.compile(r"(?:\]\((\.\./[^)#]+)\)\)?:\n\n)?^```(?:cpp|cmake|python)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def bare(code):
    return re.sub(r"//.*|\s", "", code)


def read(path):
    return path.read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", read(page), re.MULTILINE)
    return [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]


class Docs(unittest.TestCase):
    def test_quotes(self):
        blocks = [(page, *block) for page in PAGES for block in BLOCK.findall(read(page))]
        self.assertGreater(len(blocks), 20)
        for page, link, code in blocks:
            sources = [bare(read(path)) for path in ([page.parent / link] if link else USUAL)]
            for part in re.split(r"^ *\.\.\.$", code, flags=re.MULTILINE):
                with self.subTest(page=page.name, part=part):
                    self.assertTrue(any(bare(part) in source for source in sources))

    def test_the_readme_opens_with_a_whole_program(self):
        _, code = BLOCK.findall(read(ROOT / "README.md"))[0]
        self.assertEqual(bare(code), bare(read(ROOT / "examples/hello.cu")))

    def test_links(self):
        for page in PAGES:
            prose = re.sub(r"^```.*?^```", "", read(page), flags=re.DOTALL | re.MULTILINE)
            for path, anchor in re.findall(r"\]\(([^)#]*)(?:#([^)]*))?\)", prose):
                target = page.parent / path if path else page
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))


if __name__ == "__main__":
    unittest.main()
