"""Builds with clang, and reads the images back from the files. scripts/clang runs this."""

import tempfile
import unittest
from pathlib import Path

from test_builds import cmake, images_in

PROJECT = Path(__file__).resolve().parent / "clang"


class Clang(unittest.TestCase):
    def test_a_project(self):
        with tempfile.TemporaryDirectory() as build:
            code, log = cmake("-S", PROJECT, "-B", build)
            self.assertEqual(code, 0, log)
            self.assertIn("CUDA compiler identification is Clang", log)
            self.assertIn("added cubin 75: clang embeds PTX only beside its cubin", log)
            self.assertRegex(log, "dropped '[^']*86[^']*', which clang")
            code, log = cmake("--build", build)
            self.assertEqual(code, 0, log)

            self.assertEqual(images_in(build, "listed"), (["120", "80", "90a", "p120"], {"zstd"}))
            self.assertEqual(images_in(build, "ptx_only"), (["75", "90", "p75"], {"lz4"}))
            self.assertEqual(images_in(build, "narrowed"), (["80", "90a", "p80"], {"none"}))
            self.assertEqual(images_in(build, "narrowed", "hopper.cu.o"), (["90a"], {"none"}))

            for mistake, reason in (
                ('archpolicy_target_architectures(spare ARCHITECTURES "9.0(8.0)")', "only from the cubin's own target"),
                ("set_target_properties(narrowed PROPERTIES CUDA_SEPARABLE_COMPILATION ON)", "device link needs"),
            ):
                code, log = cmake("-S", PROJECT, "-B", build, f"-DMISTAKE={mistake}")
                self.assertNotEqual(code, 0)
                self.assertIn(reason, log)


if __name__ == "__main__":
    unittest.main()
