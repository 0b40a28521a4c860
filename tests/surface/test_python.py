"""The names of the Python package and of its build. ARCHPOLICY_DIR is the source tree."""

import importlib
import inspect
import os
import sys
import unittest
from pathlib import Path

FOLDER = Path(os.environ["ARCHPOLICY_DIR"], "python")
sys.path.insert(0, str(FOLDER))
archpolicy = importlib.import_module("archpolicy")


class Package(unittest.TestCase):
    def test_get_include(self):
        self.assertIsInstance(archpolicy.get_include(), str)

    def test_gencode(self):
        signature = inspect.signature(archpolicy.gencode)
        signature.bind("8.0")
        signature.bind(
            architectures=["8.0", "9.0a"],
            ptx="newest",
            compress="size",
            min_driver=580,
            cuda_version="13.0",
            dialect="pytorch",
            drop_unsupported=True,
            feature="cp_async_bulk",
            family="Hopper",
        )

    def test_it_runs_as_a_module(self):
        self.assertTrue((FOLDER / "archpolicy" / "__main__.py").is_file())

    def test_the_option_of_its_build(self):
        self.assertRegex((FOLDER / "CMakeLists.txt").read_text(), r"option\(\s*ARCHPOLICY_BUNDLE_LIBRARIES\s")


if __name__ == "__main__":
    unittest.main()
