"""A block of code that a page takes from a file is still in that file. A link to the file ends the line before it."""

import re
import unittest
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"
QUOTE = re.compile(r"\]\((\.\./[^)]+)\)\)?:\n\n```(?:cpp|cmake|python)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def lines(text):
    return "\n".join(line.strip() for line in text.strip().splitlines())


class Docs(unittest.TestCase):
    def test_quotes(self):
        for page in ("install.md", "migration.md", "pytorch.md"):
            text = (DOCS / page).read_text()
            quotes = QUOTE.findall(text)
            self.assertEqual(len(quotes), len(re.findall(r"^```(?:cpp|cmake|python)$", text, re.MULTILINE)), page)
            for path, code in quotes:
                for part in re.split(r"^ *\.\.\.$", code, flags=re.MULTILINE):
                    with self.subTest(page=page, path=path):
                        self.assertIn(lines(part), lines((DOCS / path).read_text()))


if __name__ == "__main__":
    unittest.main()
